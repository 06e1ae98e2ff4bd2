"""Turn the output of `kubectl get` back into what someone declared."""

from collections.abc import Iterator, Mapping
from typing import Any

from constructs_lib.errors import Finding
from constructs_lib.objects import Identity, Traits
from constructs_lib.objects.metadata import LAST_APPLIED
from constructs_lib.objects.values import JsonObject, copied, dig, remove, select

_ANNOTATIONS = ("metadata", "annotations")


def is_export(document: Mapping[str, Any]) -> bool:
    """Whether a document was read from a cluster."""
    return any(dig(document, "metadata", field) for field in ("uid", "resourceVersion"))


def as_declared(export: Mapping[str, Any], traits: Traits | None) -> JsonObject:
    """A copy without what ties the object to the cluster that it was read from.

    There, finalizers and owners belong to controllers. Anywhere else, an owner's uid names
    nothing, and the garbage collector would delete the object.
    """
    document: JsonObject = copied(export)
    group, kind, _, _ = Identity.of(document)
    if traits:
        traits.strip_export(document)
    remove(document, "metadata", "finalizers")
    remove(document, "metadata", "ownerReferences")
    if not group and (strip := _BY_CORE_KIND.get(kind)):
        strip(document)
    return document


def owner_warnings(export: Mapping[str, Any]) -> Iterator[Finding]:
    """A warning if a controller makes this object from another."""
    for path, owner in select(export, "metadata.ownerReferences.*"):
        if dig(owner, "controller") is True:
            message = (
                f"a controller makes this object from {dig(owner, 'kind')} {dig(owner, 'name')}, "
                "and will undo changes to it. Manage that one instead."
            )
            yield Finding.warning(path, message, "owned-object")


def _namespace(document: JsonObject) -> None:
    remove(document, "metadata", "labels", "kubernetes.io/metadata.name")
    document.pop("spec", None)


def _service(document: JsonObject) -> None:
    was_chosen = '"clusterIP"' in str(dig(document, *_ANNOTATIONS, LAST_APPLIED))
    if not was_chosen and dig(document, "spec", "clusterIP") != "None":
        remove(document, "spec", "clusterIP")
        remove(document, "spec", "clusterIPs")


def _claim(document: JsonObject) -> None:
    if dig(document, *_ANNOTATIONS, "pv.kubernetes.io/bound-by-controller"):
        remove(document, "spec", "volumeName")
        remove(document, "spec", "claimRef")
    remove(document, *_ANNOTATIONS, "volume.kubernetes.io/selected-node")


def _secret(document: JsonObject) -> None:
    # Like kubectl, other tools keep a copy of the whole object, values included, in an annotation.
    for path, text in list(select(document, "metadata.annotations.*")):
        if '"data"' in str(text) or '"stringData"' in str(text):
            remove(document, *path)


_BY_CORE_KIND = {
    "Namespace": _namespace,
    "PersistentVolume": _claim,
    "PersistentVolumeClaim": _claim,
    "Secret": _secret,
    "Service": _service,
}
