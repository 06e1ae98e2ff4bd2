"""Which rules and defaults belong to which EKS Anywhere kind."""

from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.kinds.eksa.config import controller_warnings
from constructs_lib.kinds.eksa.facts import WORKER_GROUPS
from constructs_lib.kinds.eksa.node import Node
from constructs_lib.kinds.eksa.packages import BundleControllerTraits, PackageTraits
from constructs_lib.kinds.eksa.rules import cloudstack, identity, nutanix, snow, tinkerbell, vsphere
from constructs_lib.kinds.eksa.rules.cluster import check_cluster
from constructs_lib.kinds.eksa.stored.defaults import (
    apply_defaults,
    fill_worker_health_checks,
    with_defaults,
)
from constructs_lib.kinds.eksa.stored.go_form import respell, unknown_spellings, vanishing_zeros
from constructs_lib.kinds.eksa.stored.metadata import drop_controller_metadata
from constructs_lib.objects.tokens import contains_token
from constructs_lib.objects.traits import StackCheck, Traits
from constructs_lib.objects.values import JsonObject, dig

_RULES: dict[str, Callable[[Node], Iterable[Finding]]] = {
    "Cluster": check_cluster,
    "VSphereDatacenterConfig": vsphere.check_datacenter,
    "VSphereMachineConfig": vsphere.check_machine,
    "TinkerbellDatacenterConfig": tinkerbell.check_datacenter,
    "TinkerbellMachineConfig": tinkerbell.check_machine,
    "TinkerbellTemplateConfig": lambda _: (),
    "SnowDatacenterConfig": snow.check_datacenter,
    "SnowMachineConfig": snow.check_machine,
    "SnowIPPool": snow.check_ip_pool,
    "NutanixDatacenterConfig": nutanix.check_datacenter,
    "NutanixMachineConfig": nutanix.check_machine,
    "CloudStackDatacenterConfig": cloudstack.check_datacenter,
    "CloudStackMachineConfig": cloudstack.check_machine,
    "DockerDatacenterConfig": lambda _: (),
    "OIDCConfig": identity.check_oidc,
    "AWSIamConfig": identity.check_iam,
    "FluxConfig": identity.check_flux,
    "GitOpsConfig": lambda _: (),
}

# A field that a webhook rewrites, and the fields that decide how. With a token among the latter,
# the result cannot be worked out at synth.
_REWRITTEN: dict[str, dict[str, tuple[str, ...]]] = {
    "VSphereDatacenterConfig": {"network": ("network", "datacenter"), "thumbprint": ("insecure",)},
    "VSphereMachineConfig": {"memoryMiB": ("memoryMiB",), "numCPUs": ("numCPUs",)},
    "TinkerbellMachineConfig": {"users": ("users",)},
}


class AnywhereTraits(Traits):
    """Any kind of the group."""

    def strip_export(self, export: JsonObject) -> None:
        drop_controller_metadata(export, live_copy=True)


class ConfigTraits(AnywhereTraits):
    """A kind that can be part of a cluster's config."""

    def check(self, manifest: JsonObject) -> Iterable[Finding]:
        return _RULES[self.kind](with_defaults(manifest))

    def canonicalize(self, manifest: JsonObject) -> Iterable[Finding]:
        apply_defaults(manifest)
        drop_controller_metadata(manifest)
        spec = Node(manifest)["spec"]
        respell(spec)
        # Outside lists a zero is still sent: on an adopted object it may be what switches
        # something off.
        for owner, name in vanishing_zeros(self.kind, spec):
            if _in_list(owner.path):
                del owner.value[name]
        return ()

    def respelled_paths(self, manifest: JsonObject) -> Iterator[FieldPath]:
        spec = Node(manifest)["spec"]
        yield from (owner[name].path for owner, name in vanishing_zeros(self.kind, spec))
        yield from unknown_spellings(spec)
        for field, inputs in _REWRITTEN.get(self.kind, {}).items():
            if not spec.unknown and any(contains_token(spec[name].value) for name in inputs):
                yield spec[field].path

    def forces_conflicts(self, manifest: JsonObject) -> bool:
        # The controller and `eksctl anywhere upgrade` both write to the spec.
        return True


class ClusterTraits(ConfigTraits):
    """The Cluster itself."""

    protected = True
    # It goes when its last machine is gone.
    deletion_time = timedelta(hours=1)

    def protected_parts(self, manifest: JsonObject) -> Iterable[str]:
        names = (group["name"].text for group in Node(manifest)["spec"][WORKER_GROUPS])
        return map(worker_group_part, filter(None, names))

    def secret_paths(self, manifest: JsonObject) -> Iterable[FieldPath]:
        return [("spec", "licenseToken")] if dig(manifest, "spec", "licenseToken") else []

    def stack_check(self) -> StackCheck:
        return _stack_check

    def canonicalize(self, manifest: JsonObject) -> Iterable[Finding]:
        fill_worker_health_checks(Node(manifest)["spec"])
        return super().canonicalize(manifest)

    def completed_paths(self, manifest: JsonObject) -> Iterator[FieldPath]:
        if (groups := Node(manifest)["spec"][WORKER_GROUPS]).value:
            yield groups.path


def worker_group_part(name: str) -> str:
    """A worker group among a Cluster's `protected_parts`."""
    return f"worker group {name}"


def traits_class(kind: str) -> type[Traits]:
    """The traits of an EKS Anywhere kind."""
    special: dict[str, type[Traits]] = {
        "Cluster": ClusterTraits,
        "Package": PackageTraits,
        "PackageBundleController": BundleControllerTraits,
    }
    return special.get(kind) or (ConfigTraits if kind in _RULES else AnywhereTraits)


def _in_list(path: FieldPath) -> bool:
    return any(isinstance(step, int) for step in path)


def _stack_check(manifests: Iterable[JsonObject], _: object) -> Iterable[tuple[int, Finding]]:
    return controller_warnings(list(manifests))
