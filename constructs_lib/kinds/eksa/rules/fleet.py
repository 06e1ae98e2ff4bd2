"""What the controller checks between the Clusters of one management cluster."""

from collections.abc import Iterator, Sequence

from constructs_lib.errors import Finding
from constructs_lib.kinds.eksa.facts import is_self_managed
from constructs_lib.kinds.eksa.references import ClusterView, identity_of
from constructs_lib.kinds.eksa.rules.across import Located
from constructs_lib.kinds.eksa.rules.syntax import parse_semver


def check_fleet(views: Sequence[ClusterView]) -> Iterator[Located]:
    """Warnings about each cluster, given the ones before it and its management cluster."""
    by_name: dict[str, list[ClusterView]] = {}
    for view in views:
        by_name.setdefault(view.cluster["metadata"]["name"].text, []).append(view)
    first_users: dict[tuple[str, str], ClusterView] = {}
    for view in views:
        yield from ((view.cluster, finding) for finding in _unique(view, first_users))
        manager = view.spec["managementCluster"]["name"].text
        if manager and is_self_managed(view.cluster) is False and manager in by_name:
            yield from _against_manager(view, by_name[manager])


def _unique(
    view: ClusterView, first_users: dict[tuple[str, str], ClusterView]
) -> Iterator[Finding]:
    for code, field in (
        ("cluster-name", view.cluster["metadata"]["name"]),
        ("endpoint", view.spec["controlPlaneConfiguration"]["endpoint"]["host"]),
        ("license", view.spec["licenseToken"]),
    ):
        if isinstance(field.value, str) and field.value:
            first = identity_of(first_users.setdefault((code, field.value), view).cluster.value)
            if first != identity_of(view.cluster.value):
                yield field.warning(f"{first} has the same one. Each needs its own.", code)


def _against_manager(view: ClusterView, candidates: list[ClusterView]) -> Iterator[Located]:
    namespace = identity_of(view.cluster.value).namespace
    near = (each for each in candidates if identity_of(each.cluster.value).namespace == namespace)
    manager = next(near, candidates[0])
    if is_self_managed(manager.cluster) is False:
        field = view.spec["managementCluster"]["name"]
        yield view.cluster, field.warning("names a workload cluster.", "management-cluster")
        return
    version = view.spec["eksaVersion"]
    own, limit = parse_semver(version.text), parse_semver(manager.spec["eksaVersion"].text)
    if own and limit and own > limit:
        yield view.cluster, version.warning("cannot be above the management cluster's.", "version")
    address, expected = (each.datacenter["spec"]["tinkerbellIP"] for each in (view, manager))
    if address.text and expected.text and address.text != expected.text:
        message = "must be the same as the management cluster's."
        yield view.datacenter, address.warning(message, "tinkerbell-ip")
