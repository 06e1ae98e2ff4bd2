"""ASMHashTagging: tag requests by the hash of a header, so that a user stays in one lane."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.asm.models.shared import GROUP, V1
from constructs_lib.kinds.asm.traits import AsmTraits
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import UInt32
from constructs_lib.objects.model import Model


class Match(Model):
    """The requests that a rule applies to."""

    host: str | None = None


class Partition(Model):
    """A range of hash values, and its tag."""

    partition_size: Annotated[UInt32 | None, Field(alias="partitionSize")] = None
    tag_value: Annotated[str | None, Field(alias="tagValue")] = None


class Rule(Model):
    """Hashes `header` into `modulo` values, and writes the partition's tag to `tag_header`."""

    name: str | None = None
    description: str | None = None
    match: Match | None = None
    header: str
    tag_header: Annotated[str, Field(alias="tagHeader")]
    modulo: UInt32
    partitions: list[Partition] | None = None


class ASMHashTaggingSpec(Model):
    """`workload_selector` holds labels directly."""

    workload_selector: Annotated[dict[str, str] | None, Field(alias="workloadSelector")] = None
    rules: list[Rule] | None = None


class ASMHashTagging(Kind):
    """Tags requests by a hash. Namespaced."""

    traits = AsmTraits(
        group=GROUP,
        kind="ASMHashTagging",
        namespaced=True,
        plural="asmhashtaggings",
        versions=("v1",),
    )

    api_version: V1 = "istio.alibabacloud.com/v1"
    kind: Literal["ASMHashTagging"] = "ASMHashTagging"
    spec: ASMHashTaggingSpec | None = None
