"""Curated packages, which live on the management cluster and can only follow their cluster."""

import json
import re
from collections.abc import Mapping
from typing import Any

from constructs_lib.errors import Finding
from constructs_lib.kinds.eksa.facts import PACKAGES_GROUP, PACKAGES_NAMESPACE
from constructs_lib.kubernetes.intent import Prerequisite
from constructs_lib.kubernetes.manifest import Manifest
from constructs_lib.kubernetes.wait import Wait
from constructs_lib.objects.tokens import contains_token, is_token
from constructs_lib.objects.values import JsonObject, dig, exact_json
from constructs_lib.terraform.literals import Expression, hcl

_API_VERSION = f"{PACKAGES_GROUP}/v1alpha1"
WORKLOAD_ONLY = ("cert-manager",)


def namespace_of(cluster: str) -> str:
    """The namespace that alone says which cluster a Package is for."""
    return f"{PACKAGES_NAMESPACE}-{cluster}"


def package(
    cluster: str,
    name: str,
    package_name: str,
    *,
    version: str | None = None,
    config: Mapping[str, Any] | None = None,
    target_namespace: str | None = None,
) -> JsonObject:
    """A Package for a cluster."""
    if not isinstance(config, Mapping | None):
        raise Finding(("config",), "must be a dict of the chart's values.").as_error()
    return {
        "apiVersion": _API_VERSION,
        "kind": "Package",
        "metadata": {"name": name, "namespace": namespace_of(cluster)},
        "spec": {
            "packageName": package_name,
            "packageVersion": version,
            "targetNamespace": target_namespace,
            "config": _as_text(exact_json(config)[0]) if config else None,
        },
    }


def autoscaler(cluster: str, manager: str) -> JsonObject:
    """A cluster's autoscaler, which runs on its management cluster."""
    config: JsonObject = {"cloudProvider": "clusterapi", "autoDiscovery": {"clusterName": cluster}}
    if cluster != manager:
        config["clusterAPIMode"] = "kubeconfig-incluster"
        config["clusterAPIKubeconfigSecret"] = f"{cluster}-kubeconfig"
    name = f"autoscaler-{cluster}"
    return package(
        manager, name, "cluster-autoscaler", config=config, target_namespace="eksa-system"
    )


def autoscales(manifest: JsonObject, cluster: str) -> bool:
    """Whether an object may be the Package of this cluster's autoscaler."""
    config = dig(manifest, "spec", "config")
    is_autoscaler = dig(manifest, "spec", "packageName") == "cluster-autoscaler"
    return is_autoscaler and (is_token(config) or cluster in re.split(r"[^\w.-]+", str(config)))


def await_bundle_and_installation(
    manifest: Manifest, manager: str, *, compare_config: bool
) -> None:
    """The webhook refuses a Package until its cluster has a bundle, which comes after `Ready`.

    Args:
        compare_config: `installed` is stale until the controller has copied the new values. It
            copies none that only differ in spelling, so this is for text that the library writes.
    """
    namespace = manifest.identity.namespace
    cluster = (
        manager if namespace == PACKAGES_NAMESPACE else namespace.removeprefix(namespace_of(""))
    )
    controller = {
        "apiVersion": _API_VERSION,
        "kind": "PackageBundleController",
        "metadata": {"name": cluster, "namespace": PACKAGES_NAMESPACE},
    }
    manifest.amend(
        prerequisite=Prerequisite(
            manifest=controller, wait=Wait.for_fields({"spec.activeBundle": "."})
        ),
        wait=Wait(
            patterns={"status.state": "^installed$"},
            copies={"status.spec.config": "spec.config"} if compare_config else {},
        ),
    )


def _as_text(values: JsonObject) -> str:
    """JSON, which is YAML. With sorted keys, the text changes only when the values do."""
    if not contains_token(values):
        return json.dumps(values, sort_keys=True, ensure_ascii=False)
    return Expression(f"jsonencode({hcl(values)})").as_token()
