"""What Istio's kinds do beyond their field types."""

from collections.abc import Iterable, Mapping, Sequence

from constructs_lib.errors import Finding
from constructs_lib.kinds.istio.rules import SPEC_RULES
from constructs_lib.kinds.istio.webhook import refusals
from constructs_lib.objects.traits import StackCheck, Traits
from constructs_lib.objects.values import JsonObject


def _check_mesh(
    manifests: Sequence[JsonObject], facts: Mapping[str, str]
) -> Iterable[tuple[int, Finding]]:
    # Imported here so that a program that only builds objects does not pay for it.
    from constructs_lib.kinds.istio.analysis import analyze

    return analyze(manifests, facts.get("asm_version"))


class MeshTraits(Traits):
    """A kind that takes part in the checks across a mesh."""

    def stack_check(self) -> StackCheck:
        return _check_mesh


class IstioTraits(MeshTraits):
    """One of Istio's own kinds."""

    hides_metadata = True

    def check(self, manifest: JsonObject) -> Iterable[Finding]:
        found = SPEC_RULES[self.kind](manifest.get("spec"), ("spec",))
        # The webhook sees only what the CRD has let through.
        return found or refusals(self.kind, manifest)


def traits_class(kind: str) -> type[Traits]:
    """The traits that the generated class of `kind` instantiates."""
    return IstioTraits
