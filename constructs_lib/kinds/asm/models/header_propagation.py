"""ASMHeaderPropagation: carry request headers along a call chain, inside `baggage`."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.asm.models.shared import GROUP, Selector, V1Beta1
from constructs_lib.kinds.asm.traits import AsmTraits
from constructs_lib.objects import Kind
from constructs_lib.objects.constraints import AtLeastOne
from constructs_lib.objects.model import Model


class ASMHeaderPropagationSpec(Model):
    """Without `workload_selector`, it applies to the whole namespace."""

    workload_selector: Annotated[Selector | None, Field(alias="workloadSelector")] = None
    headers: list[str] | None = None
    header_prefix: Annotated[list[str] | None, Field(alias="headerPrefix")] = None

    __constraints__ = (AtLeastOne("headers", "headerPrefix"),)


class ASMHeaderPropagation(Kind):
    """Passes headers on to the next call. Namespaced."""

    traits = AsmTraits(
        group=GROUP,
        kind="ASMHeaderPropagation",
        namespaced=True,
        plural="asmheaderpropagations",
        versions=("v1beta1",),
    )

    api_version: V1Beta1 = "istio.alibabacloud.com/v1beta1"
    kind: Literal["ASMHeaderPropagation"] = "ASMHeaderPropagation"
    spec: ASMHeaderPropagationSpec
