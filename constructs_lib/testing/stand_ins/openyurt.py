"""A stand-in for OpenYurt's YurtAppSet controller, and for how ACK makes NodePool objects."""

from collections.abc import Hashable

from constructs_lib.kinds.openyurt.facts import APPS
from constructs_lib.objects.values import JsonObject, dig
from constructs_lib.testing.cluster import Cluster
from constructs_lib.testing.stand_ins.alicloud.cloud import Cloud
from constructs_lib.testing.stand_ins.alicloud.provider_facts import POOL
from constructs_lib.testing.stand_ins.controller import StandInController, condition

_MADE_FOR_ACK = "stand-in.constructs-lib/ack"


class OpenYurt(StandInController):
    """It reports one ready workload for each NodePool that a YurtAppSet chooses.

    Args:
        cloud: Each of its pools gets a NodePool object, named by the pool's id.
    """

    notice = (
        "OpenYurt is a stand-in here. It writes only the status of a YurtAppSet: it makes no "
        "workload or pod, and checks no taint, image or tweak."
    )

    def __init__(self, cluster: Cluster, cloud: Cloud | None = None) -> None:
        super().__init__(cluster)
        self._cloud = cloud

    def run_once(self) -> None:
        found = self._list(f"nodepools.{APPS},yurtappsets.v1beta1.{APPS}")
        pools = {
            each["metadata"]["name"]: each["metadata"].get("labels", {})
            for each in found
            if each["kind"] == "NodePool"
        }
        if self._follow_the_cloud(pools):
            return
        for each in (each for each in found if each["kind"] == "YurtAppSet"):
            if each.get("status") != (status := self._status(each, pools)):
                self._replace([{**each, "status": status}], "--subresource=status")

    def _revision(self) -> Hashable:
        return super()._revision(), self._cloud and len(self._cloud.journal())

    def _follow_the_cloud(self, pools: dict[str, JsonObject]) -> bool:
        """Whether that has changed anything, so that another pass follows."""
        wanted = (
            {each["node_pool_id"] for each in self._cloud.records(POOL)} if self._cloud else set()
        )
        made = {name for name, labels in pools.items() if _MADE_FOR_ACK in labels}
        for name in wanted - made:
            metadata = {"name": name, "labels": {_MADE_FOR_ACK: "true"}}
            pool = {"apiVersion": f"{APPS}/v1beta1", "kind": "NodePool", "metadata": metadata}
            self._cluster.apply(pool, manager="manager")
        for name in made - wanted:
            self._cluster.kubectl("delete", f"nodepools.{APPS}", name)
        return wanted != made

    def _status(self, app_set: JsonObject, pools: dict[str, JsonObject]) -> JsonObject:
        spec, metadata = app_set["spec"], app_set["metadata"]
        total = sum(
            name in spec.get("pools", ()) or _selects(spec.get("nodepoolSelector"), labels)
            for name, labels in pools.items()
        )
        failure = self._failures.get(metadata["name"], "")
        ready = total if not failure and self._is_due(app_set) else 0
        reason = "AllWorkloadsReady" if ready else "NotAllWorkloadsReady"
        return {
            "observedGeneration": metadata["generation"],
            "currentRevision": f"{metadata['name']}-{metadata['generation']}",
            "totalWorkloads": total,
            "readyWorkloads": ready,
            "updatedWorkloads": ready,
            "conditions": [
                condition("PoolFound", total > 0),
                condition("AppReady", ready > 0, reason if total else "NoWorkloadFound", failure),
            ],
        }


def _selects(selector: JsonObject | None, labels: JsonObject) -> bool:
    if selector is None:
        return False
    return (dig(selector, "matchLabels") or {}).items() <= labels.items() and all(
        (each["key"] in labels and labels[each["key"]] in (each.get("values") or labels.values()))
        == (each["operator"] in ("In", "Exists"))
        for each in selector.get("matchExpressions", ())
    )
