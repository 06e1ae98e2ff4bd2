"""ASMReconcileNSLabels: which clusters get the mesh's namespace labels copied to them."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.asm.models.shared import GROUP, V1Beta1
from constructs_lib.kinds.asm.traits import SingletonTraits
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Bool
from constructs_lib.objects.model import PartialModel


class SyncPolicy(PartialModel):
    """`clusters` are the ids that are synchronized when `enabled`, and left out otherwise."""

    enabled: Bool | None = None
    clusters: list[str] | None = None


class ASMReconcileNSLabelsSpec(PartialModel):
    """The policy for the whole mesh."""

    sync_policy: Annotated[SyncPolicy | None, Field(alias="syncPolicy")] = None


class ASMReconcileNSLabels(Kind):
    """Cluster-scoped, and named `default`. Unknown fields are kept, with a warning."""

    traits = SingletonTraits(
        group=GROUP,
        kind="ASMReconcileNSLabels",
        namespaced=False,
        plural="asmreconcilenslabels",
        versions=("v1beta1",),
    )

    api_version: V1Beta1 = "istio.alibabacloud.com/v1beta1"
    kind: Literal["ASMReconcileNSLabels"] = "ASMReconcileNSLabels"
    spec: ASMReconcileNSLabelsSpec | None = None
