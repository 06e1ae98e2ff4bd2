# Generated from the API server's OpenAPI by `make generate`. Do not edit.
"""Parts of several kinds."""

from typing import Annotated

from pydantic import Field

from constructs_lib.objects.model import Model


class LocalObjectReference(Model):
    """`core.v1.LocalObjectReference`."""

    name: str | None = None


class ObjectReference(Model):
    """`core.v1.ObjectReference`."""

    api_version: Annotated[str | None, Field(alias="apiVersion")] = None
    field_path: Annotated[str | None, Field(alias="fieldPath")] = None
    kind: str | None = None
    name: str | None = None
    namespace: str | None = None
    resource_version: Annotated[str | None, Field(alias="resourceVersion")] = None
    uid: str | None = None


class TypedLocalObjectReference(Model):
    """`core.v1.TypedLocalObjectReference`."""

    api_group: Annotated[str | None, Field(alias="apiGroup")] = None
    kind: str
    name: str


class LabelSelectorRequirement(Model):
    """`meta.v1.LabelSelectorRequirement`."""

    key: str
    operator: str
    values: list[str] | None = None


class LabelSelector(Model):
    """`meta.v1.LabelSelector`."""

    match_expressions: Annotated[
        list[LabelSelectorRequirement] | None, Field(alias="matchExpressions")
    ] = None
    match_labels: Annotated[dict[str, str] | None, Field(alias="matchLabels")] = None


class TemplateMetadata(Model):
    """`meta.v1.ObjectMeta`."""

    annotations: dict[str, str] | None = None
    labels: dict[str, str] | None = None
    name: str | None = None
    namespace: str | None = None
