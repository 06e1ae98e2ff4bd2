"""vSphere."""

import re
from collections.abc import Iterator

from constructs_lib.errors import Finding
from constructs_lib.kinds.eksa.facts import WORKER_GROUPS, version_of
from constructs_lib.kinds.eksa.node import Node
from constructs_lib.kinds.eksa.references import ClusterView
from constructs_lib.kinds.eksa.rules.across import Located, check_one_os_family
from constructs_lib.kinds.eksa.rules.machines import check_first_user, check_host_os
from constructs_lib.kinds.eksa.rules.syntax import names_version

_VERSION = re.compile(r"(?<![\d.])1[-_.]?[2-4]\d(?!\d)")


def check_datacenter(config: Node) -> Iterator[Finding]:
    """A VSphereDatacenterConfig."""
    spec = config["spec"]
    yield from spec.require("server", "datacenter", "network")
    for domain in spec["failureDomains"]:
        yield from domain.require(
            "name", "computeCluster", "resourcePool", "datastore", "folder", "network"
        )
    prefix = f"/{spec['datacenter'].text}/network"
    for owner in (spec, *spec["failureDomains"]):
        network = owner["network"]
        if spec["datacenter"].text and network.text and not network.text.startswith(prefix):
            yield network.error("must start with /<datacenter>/network.", "vsphere-network")


def check_machine(config: Node) -> Iterator[Finding]:
    """A VSphereMachineConfig. Its template is required on create only."""
    spec = config["spec"]
    yield from spec.require("datastore", "resourcePool")
    yield from spec["osFamily"].one_of("bottlerocket", "ubuntu", "redhat")
    yield from check_first_user(spec)
    yield from check_host_os(spec)
    user = spec["users"][0]["name"]
    if spec["osFamily"].text == "bottlerocket" and user.text not in ("", "ec2-user"):
        message = "must be ec2-user on Bottlerocket, which is the default osFamily."
        yield user.error(message, "bottlerocket-user")


def check_together(view: ClusterView) -> Iterator[Located]:
    """What the vSphere controller checks."""
    if view.spec["externalEtcdConfiguration"].present:
        yield from check_one_os_family(view)
    for group, machine in view.machines():
        # The controller goes by the template's tags, so a name without any version says nothing.
        image, version = machine["spec"]["template"], version_of(group, view.spec).text
        if version and _VERSION.search(image.text) and not names_version(image.text, version):
            message = f"names another Kubernetes version than the {version} of its nodes."
            yield machine, image.warning(message, "image-version")
    names = [domain["name"] for domain in view.datacenter["spec"]["failureDomains"]]
    if not names or any(name.unknown for name in names):
        return
    for group in view.spec[WORKER_GROUPS]:
        chosen = group["failureDomains"]
        if chosen.size > 1 or chosen[0].text not in ("", *(name.text for name in names)):
            message = "must name at most one of the datacenter's failure domains."
            yield view.cluster, chosen.warning(message, "failure-domain")
