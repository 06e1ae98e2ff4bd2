"""Object metadata: what a user may set, and what belongs to the server."""

import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from pydantic import Field

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.objects.fields import Bool
from constructs_lib.objects.model import Model
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import JsonObject, dig

_SERVER_METADATA = frozenset(
    {
        "creationTimestamp",
        "deletionGracePeriodSeconds",
        "deletionTimestamp",
        "generation",
        "managedFields",
        "resourceVersion",
        "selfLink",
        "uid",
    }
)
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
_MAX_ANNOTATION_BYTES = 256 * 1024

_DNS_PART = r"[a-z0-9](?:[-a-z0-9]*[a-z0-9])?"
_LABEL_PART = r"[A-Za-z0-9](?:[-\w.]{0,61}[A-Za-z0-9])?"
_DNS_LABEL = re.compile(rf"(?=.{{1,63}}$){_DNS_PART}")
_DNS_SUBDOMAIN = re.compile(rf"(?=.{{1,253}}$){_DNS_PART}(?:\.{_DNS_PART})*")
_LABEL_VALUE = re.compile(f"(?:{_LABEL_PART})?", re.ASCII)
_LABEL_SYNTAX = "at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end"


class OwnerReference(Model):
    """An object whose deletion also deletes this one."""

    api_version: Annotated[str, Field(alias="apiVersion")]
    kind: str
    name: str
    uid: str
    controller: Bool | None = None
    block_owner_deletion: Annotated[Bool | None, Field(alias="blockOwnerDeletion")] = None


class ObjectMeta(Model):
    """The metadata that a user declares. Without a namespace, the default one is used."""

    name: Annotated[str, Field(min_length=1)]
    namespace: str | None = None
    labels: dict[str, str] | None = None
    annotations: dict[str, str] | None = None
    finalizers: list[str] | None = None
    owner_references: Annotated[list[OwnerReference] | None, Field(alias="ownerReferences")] = None


def without_server_fields(document: Mapping[str, Any]) -> JsonObject:
    """A shallow copy without `status` and the metadata that only the server writes."""
    declared = {key: value for key, value in document.items() if key != "status"}
    if isinstance(metadata := declared.get("metadata"), Mapping):
        metadata = {key: value for key, value in metadata.items() if key not in _SERVER_METADATA}
        if metadata.get("name"):
            # The server reads generateName only when there is no name.
            metadata.pop("generateName", None)
        if dig(metadata, "annotations", LAST_APPLIED) is not None:
            annotations = metadata.pop("annotations")
            if kept := {key: v for key, v in annotations.items() if key != LAST_APPLIED}:
                metadata["annotations"] = kept
        declared["metadata"] = metadata
    return declared


def written_by_server(path: FieldPath) -> bool:
    """Whether `path` leads into `status`, or into metadata that only the server writes."""
    return path[0] == "status" or (
        path[0] == "metadata" and not _SERVER_METADATA.isdisjoint(path[1:2])
    )


def is_dns_label(text: str) -> bool:
    """Whether `text` can name a namespace."""
    return _DNS_LABEL.fullmatch(text) is not None


def is_dns_subdomain(text: str) -> bool:
    """Whether `text` can name a custom resource, and most built-in objects."""
    return _DNS_SUBDOMAIN.fullmatch(text) is not None


def is_label_key(text: str) -> bool:
    """Whether `text` is a name with an optional `dns.prefix/`."""
    prefix, slash, name = text.rpartition("/")
    return bool(name and _LABEL_VALUE.fullmatch(name) and (not slash or is_dns_subdomain(prefix)))


def check_labels(labels: Any, at: FieldPath) -> Iterator[Finding]:
    """The keys and values of a label map that Kubernetes refuses."""
    if not isinstance(labels, dict) or is_token(labels):
        return
    for key, value in labels.items():
        if not is_token(key) and not is_label_key(key):
            yield Finding(
                (*at, key), f"a label key is an optional dns.prefix/ and {_LABEL_SYNTAX}."
            )
        if isinstance(value, str) and not is_token(value) and not _LABEL_VALUE.fullmatch(value):
            yield Finding((*at, key), f"a label value is empty or {_LABEL_SYNTAX}.")


def check_metadata(metadata: JsonObject) -> Iterator[Finding]:
    """What the API server refuses in any kind's namespace, labels and annotations."""
    namespace = metadata.get("namespace")
    if namespace and not is_token(namespace) and not is_dns_label(namespace):
        message = "must be at most 63 lower-case letters, digits and inner '-'."
        yield Finding(("metadata", "namespace"), message)
    yield from check_labels(metadata.get("labels"), ("metadata", "labels"))
    annotations = metadata.get("annotations")
    if not annotations or is_token(annotations):
        return
    for key in annotations:
        if not is_token(key) and not is_label_key(key.lower()):
            message = f"an annotation key is an optional dns.prefix/ and {_LABEL_SYNTAX}."
            yield Finding(("metadata", "annotations", key), message)
    size = sum(len(f"{key}{value}".encode(errors="replace")) for key, value in annotations.items())
    if size > _MAX_ANNOTATION_BYTES:
        message = "together they may hold 256 KiB. Move the large value to a ConfigMap."
        yield Finding(("metadata", "annotations"), message)
