"""What a `Canary`'s subsets need beyond its two objects: workloads, and an orderly removal."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence

from constructs_lib.errors import Finding
from constructs_lib.kinds.istio.analysis import analyze
from constructs_lib.kubernetes import Manifest
from constructs_lib.kubernetes.intent import PatchAhead
from constructs_lib.kubernetes.inventory import Inventory
from constructs_lib.objects.tokens import contains_token
from constructs_lib.objects.values import JsonObject, dig, select
from constructs_lib.terraform.stack_parts import StackPart, StackParts


def retire_subsets_first(rule: Manifest, routes: Sequence[Manifest], successor: str) -> None:
    """Before a subset goes, point the live routes that still use it at `successor`.

    Subsets are written before routes, which suits a new one. This makes it safe for a removal too.
    """
    spec = rule.body["spec"]
    names = [subset["name"] for subset in spec["subsets"]]
    (subset,) = (each for each in spec["subsets"] if each["name"] == successor)
    # A DestinationRule that is adopted may have no list to add to.
    addition = json.dumps({"op": "add", "path": "/spec/subsets/-", "value": subset})
    add_successor = (
        "{{$has := not .spec.subsets}}{{range .spec.subsets}}"
        f'{{{{if eq .name "{successor}"}}}}{{{{$has = true}}}}{{{{end}}}}{{{{end}}}}'
        f"{{{{if not $has}}}},{addition} {{{{end}}}}"
    )
    path = '"path":"/spec/http/{{$i}}/route/{{$j}}/destination/subset"'
    kept = " ".join(f'"{name}"' for name in ("", *names))
    redirect = (
        "{{range $i, $route := .spec.http}}{{range $j, $to := $route.route}}"
        '{{$subset := or $to.destination.subset ""}}'
        f'{{{{if and (eq $to.destination.host "{spec["host"]}") (not (eq $subset {kept}))}}}}'
        f',{{"op":"test",{path},"value":{{{{printf "%q" $subset}}}} }}'
        f',{{"op":"replace",{path},"value":"{successor}"}}'
        "{{end}}{{end}}{{end}}"
    )
    templates = ((rule.body, add_successor), *((each.body, redirect) for each in routes))
    rule.amend(patch_ahead=PatchAhead(on_change_of=names, templates=templates))


class CanaryChecks(StackPart):
    """Compares each canary with its Service, which may be in another stack of the app."""

    def __init__(self, parts: StackParts) -> None:
        super().__init__(parts)
        self.canaries: list[tuple[Manifest, Manifest]] = []
        """The DestinationRule and the VirtualService of each."""

    def check(self) -> None:
        services: dict[str, JsonObject] = {}
        pods: dict[str, list[JsonObject]] = defaultdict(list)
        for each in Inventory.of(self.parts).in_app():
            _, _, namespace, name = each.identity
            if each.identity[:2] == ("", "Service"):
                services[f"{name}.{namespace}.svc.cluster.local"] = each.body
            elif template := each.traits.pod_template_path(each.body):
                pods[namespace].append(dig(each.body, *template, "metadata", "labels") or {})
            elif each.identity[:2] == ("", "Pod"):
                pods[namespace].append(each.body["metadata"].get("labels", {}))
        for rule, routes in self.canaries:
            if not rule.released and (service := services.get(rule.body["spec"]["host"])):
                for _, finding in analyze([routes.body, service]):
                    routes.report(finding)
                labels = pods[service["metadata"]["namespace"]]
                for finding in _without_workload(rule.body, routes.body, service, labels):
                    rule.report(finding)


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
