"""Which objects a Cluster refers to, and finding them in a config."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from constructs_lib.kinds.eksa.facts import GROUP, PROVIDERS, node_groups, provider_of
from constructs_lib.kinds.eksa.node import Node
from constructs_lib.objects.identity import Identity

_IMPLIED_KINDS = {"templateRef": "TinkerbellTemplateConfig", "ipPoolRef": "SnowIPPool"}


class Reference(NamedTuple):
    """A `{kind, name}` field, the object that holds it, and the object that it names."""

    holder: Node
    field: Node
    target: Identity


def identity_of(manifest: Mapping[str, Any]) -> Identity:
    """An object's identity, in `default` if it names no namespace."""
    identity = Identity.of(manifest)
    return identity._replace(namespace=identity.namespace or "default")


def is_cluster(manifest: Mapping[str, Any]) -> bool:
    """Whether this is EKS Anywhere's Cluster. Cluster API has a kind of the same name."""
    return Identity.of(manifest)[:2] == (GROUP, "Cluster")


@dataclass(frozen=True)
class ClusterView:
    """One Cluster, among the objects that it may refer to."""

    cluster: Node
    objects: Mapping[Identity, Node]

    @property
    def spec(self) -> Node:
        """The Cluster's spec."""
        return self.cluster["spec"]

    @property
    def datacenter(self) -> Node:
        """The datacenter config. What is not in the config is an absent node."""
        return self.follow(self.spec["datacenterRef"])

    def follow(self, reference: Node) -> Node:
        """The object that a `{kind, name}` field names."""
        return self.objects.get(self._target(reference), Node(None))

    def machines(self) -> Iterator[tuple[Node, Node]]:
        """Each node group whose machine config is at hand, with that config."""
        for group in node_groups(self.spec):
            if (machine := self.follow(group["machineGroupRef"])).present:
                yield group, machine

    def references(self) -> Iterator[Reference]:
        """Every reference that the controller follows, those of the machine configs included."""
        for holder, field in self._fields():
            if _kind_of(field) and isinstance(field["name"].value, str) and field["name"].value:
                yield Reference(holder, field, self._target(field))

    def _fields(self) -> Iterator[tuple[Node, Node]]:
        spec = self.spec
        for field in (spec["datacenterRef"], *spec["identityProviderRefs"], spec["gitOpsRef"]):
            yield self.cluster, field
        provider = provider_of(spec)
        if provider == "Docker" or provider not in PROVIDERS:
            return
        yield from ((self.cluster, group["machineGroupRef"]) for group in node_groups(spec))
        for _, machine in self.machines():
            yield machine, machine["spec"]["templateRef"]
            for interface in machine["spec"]["network"]["directNetworkInterfaces"]:
                yield machine, interface["ipPoolRef"]

    def _target(self, reference: Node) -> Identity:
        namespace = identity_of(self.cluster.value).namespace
        return Identity(GROUP, _kind_of(reference), namespace, str(reference["name"].value))


def _kind_of(reference: Node) -> str:
    """The controller reads only the name in the fields that can refer to one kind."""
    return reference["kind"].text or _IMPLIED_KINDS.get(str(reference.path[-1]), "")
