"""Check the shape of a cluster's arguments, before any rule reads them."""

from collections.abc import Iterator
from typing import Any

from constructs_lib.ack.network import Network
from constructs_lib.ack.nodes import NodePool, Workers
from constructs_lib.errors import FieldPath, Finding, raise_errors
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.timeouts import Timeouts

_TYPES: dict[str, tuple[Any, str]] = {
    "network": (Network, "an EdgeNetwork"),
    "workers": (Workers, "a Workers"),
    "node_pools": (NodePool, "a list of NodePool"),
    "adopt": (str | None, "the id of the cluster"),
    "timeouts": (Timeouts | None, "a Timeouts"),
}
# Terraform writes these as nested blocks, so their number and shape must be known at synth.
_BLOCKS = (
    "addons",
    "maintenance_window",
    "runtime",
    "system_disk",
    "data_disks",
    "autoscaling",
    "labels",
    "taints",
)


def check_types(**arguments: object) -> None:
    """Refuse arguments of the wrong type."""
    raise_errors(
        Finding((name,), f"must be {_TYPES[name][1]}, not a {type(value).__name__}.")
        for name, value in arguments.items()
        if not isinstance(value, _TYPES[name][0])
    )


def check_blocks(fields: JsonObject, at: FieldPath = ()) -> Iterator[Finding]:
    """Findings for tokens that stand where Terraform needs nested blocks."""
    for name in _BLOCKS:
        value = fields.get(name)
        if is_token(value) or (isinstance(value, list) and any(map(is_token, value))):
            yield Finding((*at, name), "cannot be a token as a whole. Its fields can be tokens.")
