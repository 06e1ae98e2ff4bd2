"""A stand-in for EKS Anywhere's controller and mutating webhooks."""

from collections import defaultdict
from collections.abc import Mapping
from copy import deepcopy

from constructs_lib.kinds.eksa.facts import GROUP, PROVIDERS, SYSTEM_NAMESPACE
from constructs_lib.objects.values import JsonObject
from constructs_lib.testing.stand_ins.controller import StandInController, condition
from constructs_lib.testing.stand_ins.eksa_writes import Objects, referenced, rewrite

_KINDS = [
    "Cluster",
    *(f"{each}DatacenterConfig" for each in PROVIDERS),
    *(f"{each}MachineConfig" for each in PROVIDERS if each != "Docker"),
    *("TinkerbellTemplateConfig", "SnowIPPool", "OIDCConfig", "AWSIamConfig", "FluxConfig"),
]


class EksAnywhere(StandInController):
    """It fills in defaults, reports each Cluster as ready, and lets a deleted one go.

    Each cluster's kubeconfig Secret leads back to the sandbox.
    """

    notice = (
        "EKS Anywhere is a stand-in here. It makes no machine and installs no package, refuses no "
        "update, and checks no image, address, hardware or credentials."
    )

    def run_once(self) -> None:
        self.write_defaults()
        for objects in self._by_namespace().values():
            clusters = [each for (kind, _), each in objects.items() if kind == "Cluster"]
            for cluster in clusters:
                self._answer(cluster, objects)

    def objects(self, namespace: str = "default") -> Mapping[tuple[str, str], JsonObject]:
        """EKS Anywhere's live objects, by kind and name."""
        return self._by_namespace().get(namespace, {})

    def write_defaults(self) -> None:
        """The first half of a pass: what goes into the objects' specs and metadata."""
        for objects in self._by_namespace().values():
            before = deepcopy(objects)
            rewrite({k: v for k, v in objects.items() if "deletionTimestamp" not in v["metadata"]})
            self._replace(each for key, each in objects.items() if each != before[key])

    def write_status(self, name: str, *, ready: bool = True, failure: str | None = None) -> None:
        """The second half, for one Cluster as it is now."""
        for objects in self._by_namespace().values():
            if cluster := objects.get(("Cluster", name)):
                self._report(cluster, _status(cluster, objects, ready, failure))

    def _by_namespace(self) -> Mapping[str, Objects]:
        found: dict[str, dict[tuple[str, str], JsonObject]] = defaultdict(dict)
        for each in self._list(",".join(f"{kind}.v1alpha1.{GROUP}" for kind in _KINDS)):
            found[each["metadata"]["namespace"]][each["kind"], each["metadata"]["name"]] = each
        return found

    def _answer(self, cluster: JsonObject, objects: Objects) -> None:
        metadata = cluster["metadata"]
        secret = {"name": f"{metadata['name']}-kubeconfig", "namespace": SYSTEM_NAMESPACE}
        failure = self._failures.get(metadata["name"])
        if "deletionTimestamp" in metadata:
            if not failure and self._is_due(cluster):
                where = f"--namespace={SYSTEM_NAMESPACE}"
                self._cluster.kubectl(
                    "delete", "secret", secret["name"], where, "--ignore-not-found"
                )
                self._replace([{**cluster, "metadata": {**metadata, "finalizers": []}}])
            return
        if "status" not in cluster:
            access = {"value": self._cluster.kubeconfig.read_text()}
            self._cluster.apply(
                {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": SYSTEM_NAMESPACE}},
                {"apiVersion": "v1", "kind": "Secret", "metadata": secret, "stringData": access},
                manager="manager",
            )
        is_ready = not failure and self._is_due(cluster, *referenced(cluster, objects))
        self._report(cluster, _status(cluster, objects, is_ready, failure))

    def _report(self, cluster: JsonObject, status: JsonObject) -> None:
        if cluster.get("status") != status:
            self._replace([{**cluster, "status": status}], "--subresource=status")


def _status(cluster: JsonObject, objects: Objects, ready: bool, failure: str | None) -> JsonObject:
    generation, configs = cluster["metadata"]["generation"], referenced(cluster, objects)
    why = () if ready else ("ScalingUp", "1 of 3 nodes")
    return {
        "observedGeneration": generation,
        "reconciledGeneration": generation,
        "childrenReconciledGeneration": sum(each["metadata"]["generation"] for each in configs),
        "conditions": [condition("Ready", ready, *why)],
        **({"failureReason": "ClusterInvalid", "failureMessage": failure} if failure else {}),
    }
