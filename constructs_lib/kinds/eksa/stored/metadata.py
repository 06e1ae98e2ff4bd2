"""The metadata that EKS Anywhere's controller and CLI write, which is left to them."""

from collections.abc import Mapping
from typing import Any

from constructs_lib.kinds.eksa.facts import GROUP
from constructs_lib.kinds.eksa.node import Node
from constructs_lib.objects.values import JsonObject, dig

_FINALIZER = f"clusters.{GROUP}/finalizer"
_STATE = ("eksa-cilium", "management-components-version", "tinkerbell-bootstrap-ip")
# A user may set these on purpose, so they are dropped only from a copy of a live object.
_SWITCHES = (
    "managed-by-cli",
    "paused",
    "allow-delete-when-paused",
    "skip-ip-check",
    "skip-eksa-version-skew-check",
    "control-plane",
    "etcd",
    "managed-by",
)


def is_live_copy(manifest: Mapping[str, Any]) -> bool:
    """Whether the object is the output of `kubectl get`."""
    return any(dig(manifest, "metadata", field) for field in ("uid", "resourceVersion"))


def drop_controller_metadata(manifest: JsonObject, *, live_copy: bool = False) -> None:
    """Remove, in place, the finalizer, the owning Clusters and the annotations that hold state."""
    metadata = Node(manifest)["metadata"]
    names = {f"{GROUP}/{name}" for name in (*_STATE, *(_SWITCHES if live_copy else ()))}
    annotations = metadata["annotations"]
    kept: dict[str, Any] = {
        "finalizers": [f.value for f in metadata["finalizers"] if f.text != _FINALIZER],
        "ownerReferences": [
            owner.value
            for owner in metadata["ownerReferences"]
            if not owner["apiVersion"].text.startswith(f"{GROUP}/")
        ],
    }
    if isinstance(annotations.value, dict) and not annotations.unknown:
        kept["annotations"] = {k: v for k, v in annotations.value.items() if k not in names}
    for field, value in kept.items():
        if len(value) < metadata[field].size and type(value) is type(metadata[field].value):
            metadata.value[field] = value
            if not value:
                del metadata.value[field]
