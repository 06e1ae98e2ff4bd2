# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The TinkerbellTemplateConfig kind of anywhere.eks.amazonaws.com, and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.eksa.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Int
from constructs_lib.objects.model import Model


class Action(Model):
    """At `spec.template.tasks[].actions[]`."""

    command: list[str] | None = None
    environment: dict[str, str] | None = None
    image: str
    name: str
    on_failure: Annotated[list[str] | None, Field(alias="on-failure")] = None
    on_timeout: Annotated[list[str] | None, Field(alias="on-timeout")] = None
    pid: str | None = None
    timeout: Int
    volumes: list[str] | None = None


class Task(Model):
    """At `spec.template.tasks[]`."""

    actions: list[Action]
    environment: dict[str, str] | None = None
    name: str
    volumes: list[str] | None = None
    worker: str


class Template(Model):
    """At `spec.template`."""

    global_timeout: Int
    id: str
    name: str
    tasks: list[Task]
    version: str


class TinkerbellTemplateConfigSpec(Model):
    """At `spec`."""

    template: Template


class TinkerbellTemplateConfig(Kind):
    """Namespaced. Without `api_version`, it is `anywhere.eks.amazonaws.com/v1alpha1`."""

    traits = traits_class("TinkerbellTemplateConfig")(
        group="anywhere.eks.amazonaws.com",
        kind="TinkerbellTemplateConfig",
        namespaced=True,
        plural="tinkerbelltemplateconfigs",
        versions=("v1alpha1",),
    )

    api_version: Annotated[
        Literal["anywhere.eks.amazonaws.com/v1alpha1"], Field(alias="apiVersion")
    ] = "anywhere.eks.amazonaws.com/v1alpha1"
    kind: Literal["TinkerbellTemplateConfig"] = "TinkerbellTemplateConfig"
    spec: TinkerbellTemplateConfigSpec | None = None
