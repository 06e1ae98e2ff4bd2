"""What ASM's kinds do beyond their field types: names, namespaces and ownership."""

from collections.abc import Iterable

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.kinds.asm.rules import OBJECT_RULES, SPEC_RULES
from constructs_lib.kinds.istio.traits import MeshTraits
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import JsonObject, dig, select

_OIDC = ("clientSecret", "cookieSecret")
_SECRETS: dict[str, dict[str, tuple[str, ...]]] = {
    "ASMCredential": {"spec": ("key",)},
    "ASMExtensionProvider": {"spec.*.oidc": _OIDC, "spec.*": ("accessToken",)},
    "ASMSecurityPolicy": {"spec.oidcConfig": _OIDC, "spec.*.*.oidc": _OIDC},
}


class AsmTraits(MeshTraits):
    """One of the kinds of `istio.alibabacloud.com`."""

    def check(self, manifest: JsonObject) -> Iterable[Finding]:
        namespace = dig(manifest, "metadata", "namespace")
        only = self.default_namespace
        if only and namespace and not is_token(namespace) and namespace != only:
            message = f"must be {only}, the only namespace in which ASM reads this kind."
            yield Finding(("metadata", "namespace"), message)
        yield from SPEC_RULES[self.kind](manifest.get("spec"), ("spec",))
        yield from OBJECT_RULES[self.kind](manifest)

    def secret_paths(self, manifest: JsonObject) -> Iterable[FieldPath]:
        return [
            (*at, name)
            for pattern, names in _SECRETS.get(self.kind, {}).items()
            for at, holder in select(manifest, pattern)
            for name in names
            if dig(holder, name) is not None
        ]


class SingletonTraits(AsmTraits):
    """A kind of which a mesh has one object."""

    def check_name(self, name: str) -> Iterable[Finding]:
        if name != "default" and not is_token(name):
            yield Finding(("metadata", "name"), 'must be "default". ASM ignores any other.')


class MeshConfigTraits(SingletonTraits):
    """ASM creates the mesh's settings, and deleting them would reset every one."""

    adopt_only = True
    protected = True


class GatewayTraits(AsmTraits):
    """A gateway deployment."""

    default_namespace = "istio-system"


class EgressPolicyTraits(AsmTraits):
    """The policy of one egress gateway."""

    default_namespace = "istio-egress"

    def check(self, manifest: JsonObject) -> Iterable[Finding]:
        yield from super().check(manifest)
        name = manifest["metadata"]["name"]
        for _, gateway in select(manifest, "spec.byEgressGateway.name"):
            if name != f"egress-by-{gateway}" and not is_token(name):
                message = f'ASM names the policy of this gateway "egress-by-{gateway}".'
                yield Finding.warning(("metadata", "name"), message, "egress-policy-name")


def traits_class(kind: str) -> type[AsmTraits]:
    """The traits for a class that `import-crd` generates from a mesh's own CRD."""
    special = {
        "ASMEgressTrafficPolicy": EgressPolicyTraits,
        "ASMMeshConfig": MeshConfigTraits,
        "ASMReconcileNSLabels": SingletonTraits,
        "IstioGateway": GatewayTraits,
    }
    return special.get(kind, AsmTraits)
