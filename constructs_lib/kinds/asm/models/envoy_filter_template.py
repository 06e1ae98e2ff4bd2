"""EnvoyFilterTemplate: an EnvoyFilter for each Istio version, and its binding to workloads."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.asm.models.shared import GROUP, V1
from constructs_lib.kinds.asm.traits import AsmTraits
from constructs_lib.objects import Kind
from constructs_lib.objects.model import PartialModel


class Template(PartialModel):
    """`value` is an EnvoyFilter's spec, as text."""

    istio_version: Annotated[str | None, Field(alias="istioVersion")] = None
    value: str | None = None


class EnvoyFilterTemplateSpec(PartialModel):
    """One template for each version."""

    templates: list[Template] | None = None


class EnvoyFilterTemplate(Kind):
    """A template. Namespaced. Unknown fields are kept, with a warning."""

    traits = AsmTraits(
        group=GROUP,
        kind="EnvoyFilterTemplate",
        namespaced=True,
        plural="envoyfiltertemplates",
        versions=("v1",),
    )

    api_version: V1 = "istio.alibabacloud.com/v1"
    kind: Literal["EnvoyFilterTemplate"] = "EnvoyFilterTemplate"
    spec: EnvoyFilterTemplateSpec | None = None


class TemplateRef(PartialModel):
    """One version of a template."""

    name: str | None = None
    istio_version: Annotated[str | None, Field(alias="istioVersion")] = None


class Workload(PartialModel):
    """The pods that get the filter."""

    namespace: str | None = None
    name: str | None = None
    kind: str | None = None
    selector: dict[str, str] | None = None


class EnvoyFilterTemplateBindingSpec(PartialModel):
    """A template, and where it applies."""

    template_ref: Annotated[TemplateRef | None, Field(alias="templateRef")] = None
    workloads: list[Workload] | None = None


class EnvoyFilterTemplateBinding(Kind):
    """A binding. Namespaced. Unknown fields are kept, with a warning."""

    traits = AsmTraits(
        group=GROUP,
        kind="EnvoyFilterTemplateBinding",
        namespaced=True,
        plural="envoyfiltertemplatebindings",
        versions=("v1",),
    )

    api_version: V1 = "istio.alibabacloud.com/v1"
    kind: Literal["EnvoyFilterTemplateBinding"] = "EnvoyFilterTemplateBinding"
    spec: EnvoyFilterTemplateBindingSpec | None = None
