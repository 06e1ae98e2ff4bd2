"""The objects of a stack, and the checks that need all of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from constructs_lib.errors import Finding
from constructs_lib.kubernetes.secret import is_secret
from constructs_lib.objects import Identity
from constructs_lib.objects.tokens import contains_token
from constructs_lib.objects.values import JsonObject, dig
from constructs_lib.terraform.dependencies import nested_at
from constructs_lib.terraform.engine import framework
from constructs_lib.terraform.ledger import Ledger, StackPart
from constructs_lib.terraform.references import resources_behind
from constructs_lib.terraform.resources import providers_by_key

if TYPE_CHECKING:
    from constructs_lib.kubernetes.manifest import Manifest

_CRD = ("apiextensions.k8s.io", "CustomResourceDefinition")
_APP_SCOPES = "_constructs_lib_scopes"


class Inventory(StackPart):
    """Every `Manifest` in a stack."""

    def __init__(self, ledger: Ledger) -> None:
        super().__init__(ledger)
        self._manifests: list[Manifest] = []
        self.facts: dict[str, str] = {}
        """What the user has declared about the stack's clusters, for the kinds' stack checks."""
        self.scopes: dict[tuple[str, str], bool] = vars(ledger.stack.node.root).setdefault(
            _APP_SCOPES, {}
        )
        """Whether a group and kind is namespaced, from the CRDs declared so far in the app."""

    def add(self, manifest: "Manifest") -> None:
        """Record a new manifest."""
        self._manifests.append(manifest)
        if defined := _defined_kind(manifest):
            self.scopes[defined] = dig(manifest.body, "spec", "scope") == "Namespaced"

    def blocks(self) -> Iterator[JsonObject]:
        # An object cannot be made before its namespace, so the user need not say so.
        for cluster in self._clusters():
            namespaces = {
                each.identity.name: each.address
                for each in cluster.manifests
                if each.identity[:2] == ("", "Namespace")
            }
            for each in cluster.manifests if namespaces else ():
                if address := namespaces.get(each.identity.namespace):
                    yield nested_at(each.address, {"depends_on": [address]})

    def check(self) -> None:
        providers = providers_by_key(self.ledger)
        for cluster in self._clusters():
            cluster.refuse_duplicates()
            cluster.refuse_crds_beside_their_objects()
            if provider := providers.get(cluster.provider_key):
                cluster.refuse_cluster_in_same_stack(self.ledger.stack, provider)
            cluster.run_checks_of_kinds(self.facts)

    def _clusters(self) -> list["_Cluster"]:
        by_provider: dict[str, list[Manifest]] = {}
        for manifest in self._manifests:
            if not manifest.released:
                by_provider.setdefault(manifest.provider_key, []).append(manifest)
        return [_Cluster(key, manifests) for key, manifests in by_provider.items()]


@dataclass
class _Cluster:
    """The manifests that go through one provider."""

    provider_key: str
    manifests: list["Manifest"]

    def refuse_duplicates(self) -> None:
        owners: dict[Identity, Manifest] = {}
        for manifest in self.manifests:
            owner = owners.setdefault(manifest.identity, manifest)
            if owner is not manifest:
                _refuse(manifest, f"is also declared by {owner.node.path}. Keep one of the two.")

    def refuse_crds_beside_their_objects(self) -> None:
        crds = {_defined_kind(each): each for each in self.manifests if not each.adopted}
        for manifest in self.manifests:
            if crd := crds.pop(manifest.identity[:2], None):
                _refuse(
                    manifest,
                    f"its CRD is made by {crd.node.path} in the same stack, but Terraform needs "
                    "the CRD to exist when it plans the object. Use two stacks:\n"
                    '    crds = Bundle(first, "crds", source, part="crds")\n'
                    '    Bundle(second, "objects", source, part="objects", depends_on=[crds])',
                )

    def refuse_cluster_in_same_stack(
        self, stack: framework.TerraformStack, provider: framework.TerraformProvider
    ) -> None:
        # A Secret is a typed resource, which can be planned without a server.
        planned_live = next((m for m in self.manifests if not is_secret(m.identity)), None)
        settings = provider.to_terraform()["provider"]
        if planned_live is None or not contains_token(settings):
            return
        if sources := resources_behind(stack, settings):
            _refuse(
                planned_live,
                f"its provider gets its settings from {sources[0].node.path}, which this same "
                "stack creates, but Terraform must reach the cluster to plan a manifest. Move "
                "the manifests and their provider to a second stack.",
            )

    def run_checks_of_kinds(self, facts: dict[str, str]) -> None:
        checks = dict.fromkeys(each.traits.stack_check() for each in self.manifests)
        bodies = [each.body for each in self.manifests]
        for check in filter(None, checks):
            for index, finding in check(bodies, facts):
                self.manifests[index].report(finding)


def _defined_kind(manifest: "Manifest") -> tuple[str, str] | None:
    if manifest.identity[:2] != _CRD:
        return None
    return dig(manifest.body, "spec", "group"), dig(manifest.body, "spec", "names", "kind")


def _refuse(manifest: "Manifest", message: str) -> None:
    manifest.report(Finding((), message))
