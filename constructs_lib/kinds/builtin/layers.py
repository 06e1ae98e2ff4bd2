"""The order in which a set of objects is applied."""

from collections.abc import Mapping
from enum import IntEnum
from typing import Any

from constructs_lib.kinds.builtin.catalog import NAMESPACED
from constructs_lib.objects import Identity
from constructs_lib.objects.values import dig

CRD = ("apiextensions.k8s.io", "CustomResourceDefinition")

_RUN_PODS = frozenset(
    {
        *("CronJob", "DaemonSet", "Deployment", "Job", "Pod"),
        *("ReplicaSet", "ReplicationController", "StatefulSet"),
    }
)


class Layer(IntEnum):
    """Each layer is applied once the one before it is done, and destroyed before it."""

    DEFINITIONS = 0
    CONFIGURATION = 1
    WORKLOADS = 2
    WEBHOOKS = 3
    """Last, because the server refuses requests while a webhook's backend is missing."""


def layer_of(manifest: Mapping[str, Any]) -> Layer:
    """The layer that an object belongs to. Custom resources count as configuration."""
    group, kind, _, _ = Identity.of(manifest)
    if (group, kind) in (CRD, ("", "Namespace")):
        return Layer.DEFINITIONS
    if (group, kind) not in NAMESPACED:
        return Layer.CONFIGURATION
    if group in ("admissionregistration.k8s.io", "apiregistration.k8s.io"):
        return Layer.WEBHOOKS
    # The token controller deletes such a Secret if its ServiceAccount is not there yet.
    is_token = kind == "Secret" and manifest.get("type") == "kubernetes.io/service-account-token"
    return Layer.WORKLOADS if kind in _RUN_PODS or is_token else Layer.CONFIGURATION


def defined_kind(crd: Mapping[str, Any]) -> tuple[str, str]:
    """The group and kind that a CRD defines."""
    return str(dig(crd, "spec", "group")), str(dig(crd, "spec", "names", "kind"))
