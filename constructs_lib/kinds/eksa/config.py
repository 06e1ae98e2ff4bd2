"""Checks across the objects of one or more cluster configs."""

from collections import ChainMap
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from constructs_lib.errors import Finding, did_you_mean
from constructs_lib.kinds.eksa.facts import GROUP, is_paused, is_self_managed, provider_of
from constructs_lib.kinds.eksa.node import Node
from constructs_lib.kinds.eksa.references import ClusterView, identity_of, is_cluster
from constructs_lib.kinds.eksa.rules import cloudstack, nutanix, tinkerbell, vsphere
from constructs_lib.kinds.eksa.rules.across import Located
from constructs_lib.kinds.eksa.rules.cluster import check_worker_skew
from constructs_lib.kinds.eksa.rules.fleet import check_fleet
from constructs_lib.kinds.eksa.rules.machines import FILLED_BY_CLI
from constructs_lib.kinds.eksa.stored.defaults import with_defaults
from constructs_lib.kinds.eksa.stored.metadata import is_live_copy
from constructs_lib.objects.documents import Document
from constructs_lib.objects.identity import Identity
from constructs_lib.objects.tokens import is_token

_CONTROLLER_RULES = {
    "VSphere": vsphere.check_together,
    "Tinkerbell": tinkerbell.check_together,
    "Nutanix": nutanix.check_together,
    "CloudStack": cloudstack.check_together,
}


def check_config(manifests: Sequence[Mapping[str, Any]]) -> Iterable[tuple[int, Finding]]:
    """What no object can decide alone, as findings with the index of the object concerned.

    A reference to an object that is not among `manifests` is an error, unless the Cluster is
    `kubectl get` output. Objects of other API groups are passed over.
    """
    objects = ConfigObjects(manifests)
    found = list(objects.conflicts())
    for view in objects.clusters:
        if not is_live_copy(view.cluster.value):
            found += missing_objects(view)
            if is_self_managed(view.cluster) is False:
                found += create_only_rules(view)
    return objects.indexed([*found, *objects.controller_warnings()])


def controller_warnings(manifests: Sequence[Mapping[str, Any]]) -> list[tuple[int, Finding]]:
    """What the API accepts in these objects together, and the controller then stalls on."""
    objects = ConfigObjects(manifests)
    return objects.indexed(objects.controller_warnings())


class ConfigObjects:
    """The EKS Anywhere objects among some manifests, after their defaults."""

    def __init__(self, manifests: Sequence[Mapping[str, Any]]) -> None:
        self._nodes = {
            index: with_defaults(manifest)
            for index, manifest in enumerate(manifests)
            if Identity.of(manifest).group == GROUP
        }
        self._files = [each.file if isinstance(each, Document) else "" for each in manifests]
        self._all: dict[Identity, Node] = {}
        self._by_file: dict[str, dict[Identity, Node]] = {}
        for index, node in self._nodes.items():
            for known in (self._all, self._by_file.setdefault(self._files[index], {})):
                known.setdefault(identity_of(node.value), node)
        self.clusters = [
            ClusterView(node, ChainMap(self._by_file[self._files[index]], self._all))
            for index, node in self._nodes.items()
            if is_cluster(node.value)
        ]

    def conflicts(self) -> Iterator[Located]:
        """Objects that are declared twice, differently. Two files may be for two sites."""
        for index, node in self._nodes.items():
            identity, name = identity_of(node.value), node["metadata"]["name"]
            if self._by_file[self._files[index]][identity]["spec"] != node["spec"]:
                message = "is declared twice with different specs. Keep one, or rename one."
                yield node, name.error(message, "duplicate")
            elif self._all[identity]["spec"] != node["spec"]:
                message = "another file has this object with a different spec. Rename one."
                yield node, name.warning(message, "duplicate")

    def controller_warnings(self) -> Iterator[Located]:
        """The providers' rules for each cluster, and the rules between clusters."""
        for view in self.clusters:
            yield from ((view.cluster, finding) for finding in check_worker_skew(view.spec))
            if rules := _CONTROLLER_RULES.get(provider_of(view.spec) or ""):
                yield from rules(view)
        yield from check_fleet(self.clusters)

    def indexed(self, found: Iterable[Located]) -> list[tuple[int, Finding]]:
        """Each finding once, with the position that its object had among the manifests."""
        positions = {id(node): index for index, node in self._nodes.items()}
        return list(dict.fromkeys((positions[id(node)], finding) for node, finding in found))


def missing_objects(view: ClusterView, elsewhere: Collection[Identity] = ()) -> Iterator[Located]:
    """An error for each reference to an object that is neither in the config nor `elsewhere`."""
    for holder, field, target in view.references():
        if target in view.objects or target in elsewhere:
            continue
        peers = [other for other in view.objects if other.kind == target.kind]
        if any(is_token(text) for each in (target, *peers) for text in each):
            continue
        if strays := [other for other in peers if other.name == target.name]:
            hint = f" There is one in {strays[0].namespace}: both need the same namespace."
        else:
            hint = did_you_mean(target.name, (other.name for other in peers)) or " Add it."
        yield holder, field["name"].error(f"the config has no {target}.{hint}", "missing-object")


def create_only_rules(view: ClusterView) -> Iterator[Located]:
    """What the webhooks refuse in a new object and accept in an update."""
    for _, machine in view.machines():
        if machine["kind"].text == "VSphereMachineConfig":
            yield from (
                (machine, f) for f in machine["spec"].require("template", hint=FILLED_BY_CLI)
            )
    if (datacenter := view.datacenter)["kind"].text == "NutanixDatacenterConfig":
        found = datacenter["spec"].require("credentialRef", hint=FILLED_BY_CLI)
        yield from ((datacenter, each) for each in found if not is_paused(datacenter))
    encryption = view.spec["etcdEncryption"]
    if encryption.present and not is_paused(view.cluster):
        message = "is refused in a new cluster. Create the cluster first, then add it."
        yield view.cluster, encryption.warning(message, "etcd-encryption")
