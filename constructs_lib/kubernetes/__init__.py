"""Cluster access, the two providers, and objects as Terraform resources."""

from typing import TYPE_CHECKING

from constructs_lib.admission.patches import Patch
from constructs_lib.admission.rules import Rule
from constructs_lib.admission.selectors import Selector
from constructs_lib.kinds.pipeline import CanonicalObject
from constructs_lib.kubernetes.access import ClusterAccess, Connection, Endpoint, Kubeconfig, Text
from constructs_lib.kubernetes.kubectl_provider import KubectlProvider
from constructs_lib.kubernetes.kubernetes_provider import KubernetesProvider
from constructs_lib.kubernetes.manifest import Manifest
from constructs_lib.kubernetes.wait import Wait
from constructs_lib.objects.lazy import lazy_names
from constructs_lib.terraform import Timeouts, Warnings
from constructs_lib.terraform.dependencies import Dependencies
from constructs_lib.terraform.literals import Expression
from constructs_lib.terraform.state.guard import lift_protection

if TYPE_CHECKING:
    from constructs_lib.charts.values import Values
    from constructs_lib.kubernetes.bundles.bundle import Bundle, BundleOptions
    from constructs_lib.kubernetes.bundles.kustomize import Kustomization
    from constructs_lib.kubernetes.bundles.members import ObjectOptions, Part
    from constructs_lib.kubernetes.bundles.sources import BundleSource
    from constructs_lib.kubernetes.component import Component, ComponentOptions, forget_resources
    from constructs_lib.kubernetes.governance import (
        add_patches,
        add_rule,
        declare_existing,
        exempt_from_rule,
    )
    from constructs_lib.kubernetes.helm.chart import HelmChart
    from constructs_lib.kubernetes.helm.release import HelmRelease
    from constructs_lib.kubernetes.ignore import ignore_annotations, ignore_labels, ignore_path
    from constructs_lib.kubernetes.version import declare_kubernetes_version
else:
    __getattr__, __dir__ = lazy_names(
        __name__,
        {
            "Bundle": "bundles.bundle",
            "BundleOptions": "bundles.bundle",
            "Kustomization": "bundles.kustomize",
            "ObjectOptions": "bundles.members",
            "Part": "bundles.members",
            "BundleSource": "bundles.sources",
            "Component": "component",
            "ComponentOptions": "component",
            "forget_resources": "component",
            "add_patches": "governance",
            "add_rule": "governance",
            "declare_existing": "governance",
            "exempt_from_rule": "governance",
            "ignore_annotations": "ignore",
            "ignore_labels": "ignore",
            "ignore_path": "ignore",
            "declare_kubernetes_version": "version",
            "Values": ".charts.values",
            "HelmChart": "helm.chart",
            "HelmRelease": "helm.release",
        },
    )

__all__ = [
    "Bundle",
    "BundleOptions",
    "BundleSource",
    "CanonicalObject",
    "ClusterAccess",
    "Component",
    "ComponentOptions",
    "Connection",
    "Dependencies",
    "Endpoint",
    "Expression",
    "HelmChart",
    "HelmRelease",
    "Kubeconfig",
    "KubectlProvider",
    "KubernetesProvider",
    "Kustomization",
    "Manifest",
    "ObjectOptions",
    "Part",
    "Patch",
    "Rule",
    "Selector",
    "Text",
    "Timeouts",
    "Values",
    "Wait",
    "Warnings",
    "add_patches",
    "add_rule",
    "declare_existing",
    "declare_kubernetes_version",
    "exempt_from_rule",
    "forget_resources",
    "ignore_annotations",
    "ignore_labels",
    "ignore_path",
    "lift_protection",
]
