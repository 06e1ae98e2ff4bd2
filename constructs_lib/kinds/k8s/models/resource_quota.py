# Generated from the API server's OpenAPI by `make generate`. Do not edit.
"""A built-in kind and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.builtin.typed import BuiltinKind, traits_of
from constructs_lib.objects.fields import Choice
from constructs_lib.objects.model import Model


class ScopedResourceSelectorRequirement(Model):
    """`core.v1.ScopedResourceSelectorRequirement`."""

    operator: Choice[Literal["DoesNotExist", "Exists", "In", "NotIn"]]
    scope_name: Annotated[
        Choice[
            Literal[
                "BestEffort",
                "CrossNamespacePodAffinity",
                "NotBestEffort",
                "NotTerminating",
                "PriorityClass",
                "Terminating",
                "VolumeAttributesClass",
            ]
        ],
        Field(alias="scopeName"),
    ]
    values: list[str] | None = None


class ScopeSelector(Model):
    """`core.v1.ScopeSelector`."""

    match_expressions: Annotated[
        list[ScopedResourceSelectorRequirement] | None, Field(alias="matchExpressions")
    ] = None


class ResourceQuotaSpec(Model):
    """`core.v1.ResourceQuotaSpec`."""

    hard: dict[str, str | int | float] | None = None
    scope_selector: Annotated[ScopeSelector | None, Field(alias="scopeSelector")] = None
    scopes: (
        list[
            Choice[
                Literal[
                    "BestEffort",
                    "CrossNamespacePodAffinity",
                    "NotBestEffort",
                    "NotTerminating",
                    "PriorityClass",
                    "Terminating",
                    "VolumeAttributesClass",
                ]
            ]
        ]
        | None
    ) = None


class ResourceQuota(BuiltinKind):
    """A ResourceQuota of `v1`."""

    traits = traits_of("v1", "ResourceQuota")

    api_version: Annotated[Literal["v1"], Field(alias="apiVersion")] = "v1"
    kind: Literal["ResourceQuota"] = "ResourceQuota"
    spec: ResourceQuotaSpec | None = None
