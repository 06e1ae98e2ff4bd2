"""Cluster access, the kubernetes provider, and objects as Terraform resources."""

from constructs_lib.kubernetes.access import ClusterAccess, Connection, Endpoint, Kubeconfig
from constructs_lib.kubernetes.bundle import Bundle
from constructs_lib.kubernetes.bundle_plan import ObjectOptions
from constructs_lib.kubernetes.ignore import ignore_annotations, ignore_labels, ignore_path
from constructs_lib.kubernetes.manifest import Manifest
from constructs_lib.kubernetes.provider import KubernetesProvider
from constructs_lib.kubernetes.wait import Wait
from constructs_lib.terraform import Timeouts, Warnings

__all__ = [
    "Bundle",
    "ClusterAccess",
    "Connection",
    "Endpoint",
    "Kubeconfig",
    "KubernetesProvider",
    "Manifest",
    "ObjectOptions",
    "Timeouts",
    "Wait",
    "Warnings",
    "ignore_annotations",
    "ignore_labels",
    "ignore_path",
]
