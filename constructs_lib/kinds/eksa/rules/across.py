"""What the providers' controller rules share. They judge a Cluster together with its configs."""

from collections.abc import Iterator
from typing import TypeAlias

from constructs_lib.errors import Finding
from constructs_lib.kinds.eksa.facts import version_of
from constructs_lib.kinds.eksa.node import Node
from constructs_lib.kinds.eksa.references import ClusterView
from constructs_lib.kinds.eksa.rules.syntax import names_version

Located: TypeAlias = tuple[Node, Finding]
"""An object, and a finding about it."""


def check_one_os_family(view: ClusterView) -> Iterator[Located]:
    """A warning for each machine config whose operating system differs from the first one's."""
    known = [machine for _, machine in view.machines() if machine["spec"]["osFamily"].text]
    for machine in known[1:]:
        family = machine["spec"]["osFamily"]
        if family.text != known[0]["spec"]["osFamily"].text:
            message = "all machines of this cluster must have the same osFamily."
            yield machine, family.warning(message, "os-family")


def check_image_version(image: Node, group: Node, spec: Node) -> Iterator[Finding]:
    """A warning when the image's name lacks the Kubernetes version of the group that boots it."""
    version = version_of(group, spec).text
    if version and not image.unknown and not names_version(image.text, version):
        message = f"must contain the Kubernetes version {version}, or the controller stalls."
        yield image.warning(message, "image-version")
