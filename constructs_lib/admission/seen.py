"""What a synth needs of admission before it knows whether the cluster has any judge."""

from dataclasses import dataclass, replace

from constructs_lib.errors import Finding
from constructs_lib.kinds.builtin.layers import CRD
from constructs_lib.objects.values import JsonObject, dig

SKIPPED = "skipped-rule"
ENFORCE = "pod-security.kubernetes.io/enforce"


@dataclass(frozen=True, eq=False)
class Seen:
    """An object that a cluster has, or is to get."""

    manifest: JsonObject
    exists: bool = False
    """It is known to be in force, and not only declared."""
    is_partial: bool = False
    """It is adopted, and may have more fields."""


def is_judge(manifest: JsonObject) -> bool:
    """Whether an object may refuse others."""
    if manifest.get("kind") == "Namespace":
        return dig(manifest, "metadata", "labels", ENFORCE) is not None
    return manifest.get("kind") in (CRD[1], "ValidatingAdmissionPolicy")


def as_warning(finding: Finding) -> Finding:
    """A refusal that may not come to pass."""
    return replace(finding, severity="warning", lowerable=False)
