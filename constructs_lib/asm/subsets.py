"""Check that a `Canary`'s subsets have a Service and workloads."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from constructs_lib.errors import Finding
from constructs_lib.kinds.istio.analysis import analyze
from constructs_lib.kubernetes import Manifest
from constructs_lib.kubernetes.declaration import Declaration
from constructs_lib.objects import Identity
from constructs_lib.objects.tokens import contains_token
from constructs_lib.objects.values import JsonObject, dig, select
from constructs_lib.terraform.model import Extension, StackModel


@dataclass(frozen=True)
class Subsets:
    """A canary's DestinationRule, and its own VirtualService."""

    rule: Manifest
    routes: Manifest


def _check_canaries(stack: StackModel) -> None:
    """Compare each canary with its Service, which may be in another stack of the app."""
    services: dict[str, JsonObject] = {}
    pods: dict[str, list[JsonObject]] = defaultdict(list)
    for each in stack.app.of_class(Declaration):
        body = each.edited_body()
        group, kind, namespace, name = Identity.of(body)
        if (group, kind) == ("", "Service"):
            services[f"{name}.{namespace}.svc.cluster.local"] = body
        elif template := each.canonical.traits.pod_template_path(body):
            pods[namespace].append(dig(body, *template, "metadata", "labels") or {})
        elif (group, kind) == ("", "Pod"):
            pods[namespace].append(body["metadata"].get("labels", {}))
    for canary in (each for each in stack.of_class(Subsets) if not each.rule.released):
        rule, routes = canary.rule, canary.routes
        if service := services.get(rule.body["spec"]["host"]):
            for _, finding in analyze([routes.body, service]):
                routes.report(finding)
            labels = pods[service["metadata"]["namespace"]]
            for finding in _without_workload(rule.body, routes.body, service, labels):
                rule.report(finding)


CANARIES = Extension(check=_check_canaries)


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
