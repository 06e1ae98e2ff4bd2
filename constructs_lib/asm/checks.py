"""Check that the two ends meet where an app has both: routes and Services, meshes and clusters.

A mesh has an API server of its own, so the other end is usually in another stack.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from constructs_lib.ack import AckCluster
from constructs_lib.ack.cluster import is_same_cluster
from constructs_lib.ack.resource import AlibabaResource
from constructs_lib.errors import Finding
from constructs_lib.kinds.istio.analysis import analyze
from constructs_lib.kinds.istio.traits import MeshTraits
from constructs_lib.kubernetes import Manifest
from constructs_lib.kubernetes.declaration import Declaration
from constructs_lib.kubernetes.synth.clusters import Clusters
from constructs_lib.objects import Identity
from constructs_lib.objects.tokens import contains_token
from constructs_lib.objects.values import JsonObject, dig, select
from constructs_lib.terraform.model import AppModel, Extension, StackModel
from constructs_lib.terraform.state.guard import is_lifted
from constructs_lib.terraform.warnings import report

_ABOUT_PORTS = ("unknown-port", "ambiguous-port")


@dataclass(frozen=True)
class MeshFacts:
    """What a `ServiceMesh` was given."""

    construct: AlibabaResource
    clusters: Sequence[AckCluster | str] | None
    edition: object
    serves_through_clusters: object


@dataclass(frozen=True)
class Proxy:
    """An `Ingress`'s IstioGateway, and the clusters that are to run it."""

    gateway: Manifest
    clusters: Sequence[AckCluster | str]


@dataclass(frozen=True)
class Subsets:
    """A canary's DestinationRule, and its own VirtualService."""

    rule: Manifest
    routes: Manifest


class _Workloads:
    """The Services and pods of a whole app. Each cluster may have a Service of one name."""

    def __init__(self, app: AppModel) -> None:
        self.services: dict[str, list[JsonObject]] = defaultdict(list)
        self.pods: dict[str, list[Any]] = defaultdict(list)
        for each in app.of_class(Declaration):
            group, kind, namespace, name = Identity.of(body := each.edited_body())
            if (group, kind) == ("", "Service"):
                self.services[f"{name}.{namespace}.svc.cluster.local"].append(body)
            self.pods[namespace] += each.canonical.traits.pod_labels(body)


def _check(stack: StackModel) -> None:
    for facts in stack.of_class(MeshFacts):
        _check_deletion(facts.construct)
    own = [
        each
        for each in stack.of_class(Declaration)
        if isinstance(each.canonical.traits, MeshTraits) and not each.construct.released
    ]
    if not own:
        return
    workloads = stack.app.hooks.once(_Workloads, lambda: _Workloads(stack.app))
    services = [body for bodies in workloads.services.values() for body in bodies]
    routes = [each for each in own if each.identity.kind == "VirtualService"]
    # With the ServiceEntries, which may give a host more ports.
    entries = [each.edited_body() for each in own if each.identity.kind == "ServiceEntry"]
    bodies = [*(each.edited_body() for each in routes), *entries, *services]
    for index, finding in analyze(bodies) if services else ():
        if index < len(routes) and finding.code in _ABOUT_PORTS:
            _report(routes[index], finding)
    for canary in (each for each in stack.of_class(Subsets) if not each.rule.released):
        for service in workloads.services.get(canary.rule.body["spec"]["host"], [])[:1]:
            pods = workloads.pods[service["metadata"]["namespace"]]
            for finding in _without_workload(canary.rule.body, canary.routes.body, service, pods):
                canary.rule.report(finding)
    for mesh in stack.app.of_class(MeshFacts):
        _check_members(stack, mesh, own)


MESH_CHECKS = Extension(check=_check)


def _report(declared: Declaration, finding: Finding) -> None:
    report(declared.construct, [declared.canonical.place(finding)])


def _check_deletion(mesh: AlibabaResource) -> None:
    if mesh.protection == "unprotected" and not is_lifted(mesh):
        message = (
            "the plan that deletes or replaces a mesh prints its kubeconfig, and nothing can hide "
            "that. Deploy release() instead, and delete it in the console. Or lower this, and run "
            f"`terraform destroy -auto-approve -target={mesh.address} >/dev/null`."
        )
        report(mesh, [Finding.harm(("protect",), message, "printed-key")])


def _server_of(declared: Declaration) -> object:
    connection = Clusters.of_app(declared.stack.app).of(declared).connection
    return connection and connection.cluster


def _check_members(stack: StackModel, mesh: MeshFacts, own: list[Declaration]) -> None:
    def is_member(cluster: object) -> bool:
        return any(is_same_cluster(cluster, each) for each in mesh.clusters or ())

    path = mesh.construct.node.path
    if mesh.edition == "standard" or mesh.serves_through_clusters is False:
        why = "is the standard edition" if mesh.edition == "standard" else "is set not to"
        message = (
            f"goes to a cluster's API server, where its mesh does not read it: {path} {why}. "
            "Give the provider mesh.access()."
        )
        for each in (each for each in own if is_member(_server_of(each))):
            _report(each, Finding.harm((), message, "not-served-by-cluster"))
    for proxy in stack.of_class(Proxy) if mesh.clusters is not None else ():
        server = _server_of(proxy.gateway.declaration)
        if proxy.gateway.released or not (server is mesh.construct or is_member(server)):
            continue
        for index, cluster in enumerate(proxy.clusters):
            if all(is_same_cluster(cluster, each) is False for each in mesh.clusters or ()):
                message = f"{path} lacks this cluster, so no proxy runs there. Add it to clusters=."
                at = ("spec", "clusterIds", index)
                proxy.gateway.report(Finding.harm(at, message, "not-in-mesh"))


def _without_workload(
    rule: JsonObject, routes: JsonObject, service: JsonObject, pods: list[JsonObject]
) -> Iterator[Finding]:
    selector = dig(service, "spec", "selector")
    if not selector or contains_token([selector, pods]):
        return
    used = {name for _, name in select(routes, "spec.http.*.route.*.destination.subset")}
    for at, subset in select(rule, "spec.subsets.*"):
        wanted = [*selector.items(), *subset["labels"].items()]
        if subset["name"] in used and not any(all(p.get(k) == v for k, v in wanted) for p in pods):
            labels = ", ".join(f"{key}={value}" for key, value in wanted)
            message = f"no workload in the app has the labels {labels}, so its requests would fail."
            yield Finding.warning(at, message, "subset-without-workload")
