"""Names that EKS Anywhere fixes, and the questions that many rules ask of a Cluster."""

from collections.abc import Iterator

from constructs_lib.kinds.eksa.node import Node

GROUP = "anywhere.eks.amazonaws.com"
API_VERSION = f"{GROUP}/v1alpha1"
PACKAGES_GROUP = "packages.eks.amazonaws.com"
PACKAGES_NAMESPACE = "eksa-packages"
"""It has each cluster's bundle controller. A cluster's Packages are in this, `-` and its name."""
SYSTEM_NAMESPACE = "eksa-system"
PROVIDERS = ("VSphere", "Tinkerbell", "Snow", "Nutanix", "CloudStack", "Docker")
WORKER_GROUPS = "workerNodeGroupConfigurations"


def annotation(manifest: Node, name: str) -> Node:
    """One of the annotations in EKS Anywhere's own prefix."""
    return manifest["metadata"]["annotations"][f"{GROUP}/{name}"]


def is_paused(manifest: Node) -> bool:
    """Whether the controller and some of the webhooks' rules leave the object alone."""
    return annotation(manifest, "paused").text == "true"


def provider_of(spec: Node) -> str | None:
    """`VSphere` for a Cluster on a VSphereDatacenterConfig, and so on. None for a token."""
    kind = spec["datacenterRef"]["kind"]
    return None if kind.unknown else kind.text.removesuffix("DatacenterConfig")


def is_self_managed(cluster: Node) -> bool | None:
    """Whether a Cluster is a management cluster. None when a token decides."""
    manager, name = cluster["spec"]["managementCluster"]["name"], cluster["metadata"]["name"]
    if manager.empty or manager.value == name.value:
        return True
    return None if manager.unknown or name.unknown else False


def node_groups(spec: Node) -> Iterator[Node]:
    """The control plane, external etcd if there is one, and each worker group."""
    yield spec["controlPlaneConfiguration"]
    if spec["externalEtcdConfiguration"].present:
        yield spec["externalEtcdConfiguration"]
    yield from spec[WORKER_GROUPS]


def version_of(group: Node, spec: Node) -> Node:
    """The Kubernetes version that a node group runs: its own, or else the cluster's."""
    own = group["kubernetesVersion"]
    return spec["kubernetesVersion"] if own.absent else own
