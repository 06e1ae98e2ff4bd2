"""CloudStack."""

import re
from collections.abc import Iterator

from constructs_lib.errors import Finding
from constructs_lib.kinds.eksa.node import Node
from constructs_lib.kinds.eksa.references import ClusterView
from constructs_lib.kinds.eksa.rules.across import Located, check_image_version
from constructs_lib.kinds.eksa.rules.machines import check_first_user
from constructs_lib.kinds.eksa.rules.syntax import parse_semver

# The webhook's list is longer. These are the keys known to be on it.
_RESERVED_DETAILS = ("memory", "cpuNumber", "rootdisksize", "password", "network", "disk")
_DISK_FIELDS = ("mountPath", "device", "filesystem", "label")
_LINK_PATH = re.compile(r"/[A-Za-z0-9._/-]*(?<!/)")


def check_datacenter(config: Node) -> Iterator[Finding]:
    """A CloudStackDatacenterConfig. Its webhook checks nothing on create."""
    spec = config["spec"]
    if spec["availabilityZones"].empty and spec["zones"].empty:
        yield spec["availabilityZones"].warning("needs at least one zone.", "cloudstack-zones")


def check_machine(config: Node) -> Iterator[Finding]:
    """A CloudStackMachineConfig."""
    spec = config["spec"]
    for field in ("template", "computeOffering"):
        if spec[field]["id"].empty and spec[field]["name"].empty:
            yield spec[field].error("needs an id or a name.", "required")
    yield from spec["affinity"].one_of("pro", "anti", "no", optional=True)
    if spec["affinity"].filled and spec["affinityGroupIds"].filled:
        message = "does not go with affinityGroupIds. Keep one."
        yield spec["affinity"].error(message, "cloudstack-affinity")
    for key, detail in spec["userCustomDetails"].entries():
        if key in _RESERVED_DETAILS:
            yield detail.error("CloudStack reserves this key. Remove it.", "cloudstack-details")
    yield from _disk(spec["diskOffering"])
    for link, target in spec["symlinks"].entries():
        paths = (link,) if target.unknown else (link, target.text)
        if not all(map(_LINK_PATH.fullmatch, paths)):
            message = "both paths start but do not end with /, and use letters, digits and ._-/."
            yield target.error(message, "cloudstack-symlink")
    yield from check_first_user(spec)


def _disk(disk: Node) -> Iterator[Finding]:
    if disk["id"].filled or disk["name"].filled:
        yield from disk.require(*_DISK_FIELDS)
        path = disk["mountPath"]
        if path.text and (path.text == "/" or not path.text.startswith("/")):
            yield path.error("must be an absolute path below /.", "cloudstack-disk")
    elif disk["id"].empty and disk["name"].empty and any(disk[f].filled for f in _DISK_FIELDS):
        yield disk.error("needs an id or a name.", "cloudstack-disk")


def check_together(view: ClusterView) -> Iterator[Located]:
    """What the CloudStack controller checks."""
    version = view.spec["eksaVersion"]
    if (parse_semver(version.text) or (0, 0, 0)) >= (0, 26, 0):
        message = "EKS Anywhere has no CloudStack provider from v0.26.0 on."
        yield view.cluster, version.warning(message, "cloudstack-removed")
    for group, machine in view.machines():
        image = machine["spec"]["template"]["name"]
        yield from ((machine, f) for f in check_image_version(image, group, view.spec))
