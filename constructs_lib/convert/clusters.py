"""Find EKS Anywhere's clusters among the objects to convert, each with its configs."""

from collections.abc import Sequence
from dataclasses import dataclass

from constructs_lib.errors import Finding, raise_errors
from constructs_lib.kinds.eksa.config import ConfigObjects, check_config
from constructs_lib.kinds.eksa.facts import PACKAGES_GROUP, PACKAGES_NAMESPACE, is_self_managed
from constructs_lib.kinds.eksa.references import ClusterView, identity_of
from constructs_lib.kinds.pipeline import CanonicalObject
from constructs_lib.objects import Document, Identity


@dataclass(frozen=True)
class ClusterCall:
    """One `ManagementCluster` or `WorkloadCluster`."""

    cluster: Identity
    configs: list[Identity]
    external: list[str]
    """What it refers to, and the input lacks."""
    manager: str | None
    """None for a management cluster."""


def find_clusters(
    documents: Sequence[Document], objects: Sequence[CanonicalObject], *, adopt: bool
) -> tuple[list[ClusterCall], list[Finding]]:
    """The clusters, management clusters first, and the warnings. Errors are raised together."""
    views = ConfigObjects([each.manifest for each in objects]).clusters
    if not views:
        return [], []
    warnings = raise_errors(
        objects[index].place(finding)
        for index, finding in check_config(documents)
        if not adopt or finding.code == "eksa-missing-object" or finding.severity == "warning"
    )
    present = [each.identity for each in objects]
    calls: list[ClusterCall] = []
    for view in sorted(views, key=lambda view: not is_self_managed(view.cluster)):
        calls.append(call := _call(view, present, calls))
        if call.manager is None and not adopt:
            message = "only eksctl can create a management cluster, so the program adopts it."
            warnings.append(Finding.warning((), message, "not-adopted").about(str(call.cluster)))
    return calls, warnings


def _call(view: ClusterView, present: list[Identity], earlier: list[ClusterCall]) -> ClusterCall:
    cluster = identity_of(view.cluster.value)
    manager = None if is_self_managed(view.cluster) else view.spec["managementCluster"]["name"].text
    borrowed = {each for call in earlier if call.cluster.name == manager for each in call.configs}
    targets = [t for t in dict.fromkeys(r.target for r in view.references()) if t not in borrowed]
    secret = view.datacenter["spec"]["identityRef"]["name"].text
    beside = [
        each
        for each in present
        if each == ("", "Secret", cluster.namespace, secret)
        or each[:3] == (PACKAGES_GROUP, "Package", f"{PACKAGES_NAMESPACE}-{cluster.name}")
    ]
    configs = [each for each in (*targets, *beside) if each in present and each not in borrowed]
    lacking = dict.fromkeys(each.name for each in targets if each not in present)
    return ClusterCall(cluster, configs, list(lacking), manager)
