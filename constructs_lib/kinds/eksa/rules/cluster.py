"""The Cluster webhook's rules that are not about node groups or the network."""

import re
from collections.abc import Iterator

from constructs_lib.errors import Finding
from constructs_lib.kinds.eksa.facts import PROVIDERS, WORKER_GROUPS, is_self_managed, provider_of
from constructs_lib.kinds.eksa.node import Node
from constructs_lib.kinds.eksa.rules.network import check_network
from constructs_lib.kinds.eksa.rules.node_groups import check_duration, check_node_groups
from constructs_lib.kinds.eksa.rules.syntax import (
    parse_kubernetes_version,
    parse_request_url,
    parse_semver,
)


def check_cluster(cluster: Node) -> Iterator[Finding]:
    """Everything that one Cluster decides by itself."""
    spec = cluster["spec"]
    yield from _name(cluster["metadata"]["name"])
    yield from _datacenter(spec)
    yield from check_node_groups(cluster)
    yield from check_network(spec)
    yield from _identity_and_gitops(spec)
    yield from _packages(cluster)
    yield from _eksa_version(spec)
    yield from _kubernetes_versions(spec)
    yield from _etcd_encryption(spec)


def _name(name: Node) -> Iterator[Finding]:
    if name.text and not re.fullmatch("[a-zA-Z][a-zA-Z0-9-]{1,34}", name.text):
        message = "a cluster's name is 2 to 35 letters, digits and '-', starting with a letter."
        yield name.error(message, "cluster-name")


def _datacenter(spec: Node) -> Iterator[Finding]:
    kinds = [f"{provider}DatacenterConfig" for provider in PROVIDERS]
    yield from spec["datacenterRef"]["kind"].one_of(*kinds)
    yield from spec["datacenterRef"].require("name")


def _identity_and_gitops(spec: Node) -> Iterator[Finding]:
    for reference in spec["identityProviderRefs"]:
        yield from reference["kind"].one_of("OIDCConfig", "AWSIamConfig")
        yield from reference.require("name")
    if spec["gitOpsRef"].present:
        yield from spec["gitOpsRef"]["kind"].one_of("FluxConfig", "GitOpsConfig")
        yield from spec["gitOpsRef"].require("name")
    if spec["podIamConfig"].present:
        yield from spec["podIamConfig"].require("serviceAccountIssuer")


def _packages(cluster: Node) -> Iterator[Finding]:
    if is_self_managed(cluster) is False:
        for field in ("controller", "cronjob"):
            if (setting := cluster["spec"]["packages"][field]).present:
                message = "only a management cluster can set this. Remove it."
                yield setting.error(message, "packages")


def _eksa_version(spec: Node) -> Iterator[Finding]:
    version = spec["eksaVersion"]
    if not version.present:
        return
    if spec["bundlesRef"].present:
        yield version.error("cannot be set together with bundlesRef. Keep one.", "version")
    if not parse_semver(version.text):
        yield version.error('must have three parts, such as "v0.26.1".', "version")
    elif not version.text.startswith("v"):
        message = 'the controller finds a release by this text. Add the leading "v".'
        yield version.warning(message, "version")


def _kubernetes_versions(spec: Node) -> Iterator[Finding]:
    own_versions = [group["kubernetesVersion"] for group in spec[WORKER_GROUPS]]
    for version in (spec["kubernetesVersion"], *filter(lambda v: v.present, own_versions)):
        if not version.unknown and not re.fullmatch(r"1\.[1-9][0-9]+", version.text):
            message = 'no release has this version. Write major.minor in quotes, such as "1.33".'
            yield version.warning(message, "kubernetes-version")


def check_worker_skew(spec: Node) -> Iterator[Finding]:
    """A rule for updates, which a new cluster gets past."""
    for version in skewed_worker_versions(spec):
        message = (
            "must be 0 to 2 minor versions below the cluster's. "
            "The cluster can be created, but every update to it is then refused."
        )
        yield version.warning(message, "worker-skew")


def skewed_worker_versions(spec: Node) -> Iterator[Node]:
    """The worker versions that are above the cluster's, or more than two minors below it."""
    cluster = parse_kubernetes_version(spec["kubernetesVersion"].text)
    for group in spec[WORKER_GROUPS]:
        own = parse_kubernetes_version(group["kubernetesVersion"].text)
        if cluster and own and (own[0] != cluster[0] or not 0 <= cluster[1] - own[1] <= 2):
            yield group["kubernetesVersion"]


def _etcd_encryption(spec: Node) -> Iterator[Finding]:
    encryption = spec["etcdEncryption"]
    if not encryption.present:
        return
    if provider_of(spec) in ("Tinkerbell", "Snow", "Docker"):
        yield encryption.error("works on vSphere, Nutanix and CloudStack only.", "etcd-encryption")
    if encryption.size != 1:
        yield encryption.error("must have exactly one entry.", "etcd-encryption")
    for entry in encryption:
        yield from entry.require("resources", "providers")
        if entry["providers"].size > 1:
            yield entry["providers"].error("must have exactly one entry.", "etcd-encryption")
        for provider in entry["providers"]:
            kms = provider["kms"]
            yield from kms.require("name", "socketListenAddress")
            yield from check_duration(kms["timeout"])
            address = kms["socketListenAddress"]
            if address.text and not ((u := parse_request_url(address.text)) and u.scheme == "unix"):
                yield address.error("must start with unix://.", "etcd-encryption")
