"""Bare metal, which EKS Anywhere provisions with Tinkerbell."""

from collections.abc import Iterator

from constructs_lib.errors import Finding
from constructs_lib.kinds.eksa.facts import WORKER_GROUPS, version_of
from constructs_lib.kinds.eksa.node import Node
from constructs_lib.kinds.eksa.references import ClusterView
from constructs_lib.kinds.eksa.rules.across import (
    Located,
    check_image_version,
    check_one_os_family,
)
from constructs_lib.kinds.eksa.rules.machines import check_first_user, check_host_os
from constructs_lib.kinds.eksa.rules.syntax import (
    parse_ip,
    parse_kubernetes_version,
    parse_request_url,
)


def check_datacenter(config: Node) -> Iterator[Finding]:
    """A TinkerbellDatacenterConfig."""
    spec = config["spec"]
    address, iso = spec["tinkerbellIP"], spec["hookIsoURL"]
    if not address.unknown and not parse_ip(address.text):
        yield address.error("must be an IP address.", "tinkerbell-ip")
    for url in (spec["osImageURL"], spec["hookImagesURLPath"], iso):
        yield from _url(url)
    if iso.filled and spec["isoBoot"].empty:
        yield iso.error("needs isoBoot: true.", "iso-boot")
    elif iso.text and not iso.text.endswith(".iso"):
        yield iso.warning("must end in .iso.", "iso-boot")


def check_machine(config: Node) -> Iterator[Finding]:
    """A TinkerbellMachineConfig."""
    spec = config["spec"]
    selector, affinity = spec["hardwareSelector"], spec["hardwareAffinity"]
    if (selector.empty and affinity.absent) or (selector.filled and affinity.present):
        yield spec.error("needs exactly one of hardwareSelector and hardwareAffinity.", "hardware")
    if selector.size > 1:
        yield selector.error("takes one label. For several, use hardwareAffinity.", "hardware")
    if affinity.present:
        yield from _affinity(affinity)
    yield from spec["osFamily"].one_of("ubuntu", "redhat", "bottlerocket")
    yield from _url(spec["osImageURL"])
    yield from check_first_user(spec, needs_name=False)
    yield from check_host_os(spec)


def _url(url: Node) -> Iterator[Finding]:
    if url.text and not parse_request_url(url.text):
        yield url.error("must be an absolute URL or an absolute path.", "url")


def _affinity(affinity: Node) -> Iterator[Finding]:
    yield from affinity.require("required")
    preferred = (entry["hardwareAffinityTerm"] for entry in affinity["preferred"])
    for term in (*affinity["required"], *preferred):
        for expression in term["labelSelector"]["matchExpressions"]:
            operator, values = expression["operator"], expression["values"]
            yield from operator.one_of("In", "NotIn", "Exists", "DoesNotExist")
            if operator.text in ("In", "NotIn"):
                yield from expression.require("values")
            elif operator.text in ("Exists", "DoesNotExist") and values.filled:
                yield values.error(f"{operator.text} takes no values.", "hardware")


def check_together(view: ClusterView) -> Iterator[Located]:
    """What the Tinkerbell controller checks."""
    yield from check_one_os_family(view)
    yield from _images(view)
    yield from ((view.cluster, finding) for finding in _rollouts(view))
    spec, datacenter = view.spec, view.datacenter
    if spec["kubernetesVersion"].text == "1.20":
        message = "bare metal does not support this version."
        yield view.cluster, spec["kubernetesVersion"].warning(message, "kubernetes-version")
    host = spec["controlPlaneConfiguration"]["endpoint"]["host"]
    if host.text and host.text == datacenter["spec"]["tinkerbellIP"].text:
        yield view.cluster, host.warning("must differ from the tinkerbellIP.", "tinkerbell-ip")
    hook = datacenter["spec"]["hookImagesURLPath"]
    if datacenter.present and spec["proxyConfiguration"].present and hook.empty:
        yield datacenter, hook.warning("is needed when the cluster has a proxy.", "proxy")


def _images(view: ClusterView) -> Iterator[Located]:
    shared = view.datacenter["spec"]["osImageURL"]
    for group, machine in view.machines():
        own, family = machine["spec"]["osImageURL"], machine["spec"]["osFamily"]
        version = parse_kubernetes_version(version_of(group, view.spec).text)
        if family.text == "bottlerocket" and version and version > (1, 28):
            message = "Bottlerocket, the default, ends at Kubernetes 1.28. Use ubuntu or redhat."
            yield machine, family.warning(message, "os-family")
        if own.filled and shared.filled:
            yield machine, own.warning("the datacenter sets it too. Keep one.", "os-image")
        elif own.filled or shared.filled:
            holder, image = (machine, own) if own.filled else (view.datacenter, shared)
            yield from ((holder, f) for f in check_image_version(image, group, view.spec))
        elif view.datacenter.present and own.empty and shared.empty and _needs_image(family):
            yield machine, own.warning("set it on every machine or on the datacenter.", "os-image")


def _needs_image(family: Node) -> bool:
    return family.text in ("ubuntu", "redhat")


def _rollouts(view: ClusterView) -> Iterator[Finding]:
    def type_of(group: Node) -> Node:
        return group["upgradeRolloutStrategy"]["type"]

    plane = type_of(view.spec["controlPlaneConfiguration"])
    for group in view.spec[WORKER_GROUPS]:
        own = type_of(group)
        if own.unknown or plane.unknown:
            continue
        if (own.text == "InPlace") != (plane.text == "InPlace"):
            yield own.warning("must be the same as the control plane's.", "rollout")
        if own.text == "InPlace" and group["autoscalingConfiguration"].present:
            yield own.warning("InPlace does not work with autoscaling.", "rollout")
    for group, machine in view.machines():
        if type_of(group).text == "InPlace" and machine["spec"]["osFamily"].text == "bottlerocket":
            yield type_of(group).warning("InPlace does not work with Bottlerocket.", "rollout")
