"""Curated packages: what their webhooks refuse, and what their controller stalls on."""

import re
from collections.abc import Iterable, Iterator

import yaml

from constructs_lib.errors import FieldPath, Finding, did_you_mean
from constructs_lib.kinds.eksa.facts import PACKAGES_NAMESPACE
from constructs_lib.kinds.eksa.node import Node
from constructs_lib.objects.traits import Traits
from constructs_lib.objects.values import JsonObject

# Those in the bundle for Kubernetes 1.34. Bundles are published apart from releases.
_KNOWN = (
    *("adot", "cert-manager", "cluster-autoscaler", "credential-provider-package", "emissary"),
    *("emissary-crds", "harbor", "hello-eks-anywhere", "metallb", "metallb-crds"),
    *("metrics-server", "prometheus"),
)
_MAX_RELEASE_NAME = 53


class PackageTraits(Traits):
    """A Helm release on the cluster that the namespace is named after."""

    def check(self, manifest: JsonObject) -> Iterator[Finding]:
        metadata, spec = Node(manifest)["metadata"], Node(manifest)["spec"]
        if len(metadata["name"].text) > _MAX_RELEASE_NAME:
            message = f"names the Helm release, which takes {_MAX_RELEASE_NAME} characters at most."
            yield metadata["name"].warning(message, "package")
        if not re.fullmatch(rf"|{PACKAGES_NAMESPACE}(-.+)?", metadata["namespace"].text):
            message = f"nothing is installed from here. Use {PACKAGES_NAMESPACE}-<the cluster>."
            yield metadata["namespace"].warning(message, "package")
        name = spec["packageName"].text.lower()
        if name and name not in _KNOWN and not name.startswith("eks-anywhere-packages"):
            message = f"the bundle may not have this package.{did_you_mean(name, _KNOWN)}"
            yield spec["packageName"].warning(message, "unknown-package")
        if not _is_values(spec["config"].text):
            yield spec["config"].error("must be a YAML map of the chart's values.", "package")

    def refused_changes(self, old: JsonObject, new: JsonObject) -> Iterable[FieldPath]:
        before, after = (Node(each)["spec"]["targetNamespace"] for each in (old, new))
        is_changed = before.text and not after.unknown and after.text != before.text
        return [after.path] if is_changed else []


class BundleControllerTraits(Traits):
    """A cluster's choice of bundle. EKS Anywhere makes it, so it is for adopting."""

    default_namespace = PACKAGES_NAMESPACE

    def check(self, manifest: JsonObject) -> Iterator[Finding]:
        namespace, bundle = (
            Node(manifest)["metadata"]["namespace"],
            Node(manifest)["spec"]["activeBundle"],
        )
        if namespace.text not in ("", PACKAGES_NAMESPACE):
            yield namespace.warning(f"is ignored outside {PACKAGES_NAMESPACE}.", "package")
        if not re.fullmatch(r"|v\d+-\d+-.+", bundle.text):
            yield bundle.error("must name a bundle, such as v1-34-12.", "package")

    def respelled_paths(self, manifest: JsonObject) -> Iterable[FieldPath]:
        spec = Node(manifest)["spec"]
        return [field.path for name, field in spec.entries() if name.endswith("Interval")]


def _is_values(text: str) -> bool:
    try:
        return isinstance(yaml.compose(text, yaml.SafeLoader), yaml.MappingNode | None)
    except (yaml.YAMLError, RecursionError):
        return False
