"""Checks of what one object says about another."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from typing import Any

from constructs_lib.errors import FieldPath, Finding, did_you_mean
from constructs_lib.kinds.istio.analysis.mesh import (
    EVERYWHERE,
    SIDECARS,
    Found,
    Member,
    Mesh,
    covering_wildcards,
)
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import dig

DESTINATIONS = (
    "*.*.route.*.destination",
    "http.*.route.*.fallback.target",
    "http.*.mirror",
    "http.*.mirrors.*.destination",
)
_ROUTE_POLICIES = ("ASMLocalRateLimiter", "ASMGlobalRateLimiter", "ASMCircuitBreaker")
_GROUP_LABEL = "swimlane-group"
# Suggesting a name costs a comparison with each choice.
_MAX_CHOICES = 50


def _hint(name: str, choices: Collection[str]) -> str:
    return did_you_mean(name, sorted(choices)) if len(choices) <= _MAX_CHOICES else ""


def _literal(value: Any) -> str | None:
    return value if value and isinstance(value, str) and not is_token(value) else None


def missing_subsets(mesh: Mesh) -> Found:
    """A route to a subset that the DestinationRule of its host lacks."""
    subsets: dict[str, set[str]] = defaultdict(set)
    audiences: dict[str, set[str]] = defaultdict(set)
    undecided_hosts: set[str] = set()
    of_unknown_hosts: set[str] = set()
    for rule in mesh.all("DestinationRule"):
        names = {name for _, name in rule.texts("subsets.*.name")}
        host = _literal(rule.spec.get("host"))
        if host is None or is_token(host := rule.full_host(host)):
            of_unknown_hosts |= names
            continue
        subsets[host] |= names
        audiences[host] |= rule.audience()
        if not rule.is_literal("subsets.*.name"):
            undecided_hosts.add(host)

    for service in mesh.all("VirtualService") if subsets else ():
        for at, destination in (pair for p in DESTINATIONS for pair in service.select(p)):
            host, subset = _literal(dig(destination, "host")), _literal(dig(destination, "subset"))
            if host is None or subset is None or subset in of_unknown_hosts:
                continue
            host = service.full_host(host)
            visible = not audiences[host].isdisjoint((EVERYWHERE, service.namespace))
            if visible and host not in undecided_hosts and subset not in subsets[host]:
                message = (
                    f'the DestinationRule for {host} has no subset "{subset}", so these requests '
                    f"would fail.{_hint(subset, subsets[host]) or ' Add it there.'}"
                )
                yield service, Finding.harm((*at, "subset"), message, "missing-subset")


class _ServedHosts:
    """The hosts of a Gateway, each for the VirtualServices of one namespace or of all."""

    def __init__(self, gateway: Member) -> None:
        self._hosts: set[tuple[str, str]] = set()
        self._wildcards_over_them: set[tuple[str, str]] = set()
        for _, entry in gateway.texts("servers.*.hosts.*"):
            namespace, _, host = entry.lower().rpartition("/")
            namespace = {"": EVERYWHERE, ".": gateway.namespace}.get(namespace, namespace)
            self._hosts.add((namespace, host))
            self._wildcards_over_them.update((namespace, w) for w in covering_wildcards(host))

    def serves(self, service: Member, host: str) -> bool:
        names = {host.lower(), service.full_host(host)}
        matching = names.union(*map(covering_wildcards, names))
        return any(
            (namespace, host.lower()) in self._wildcards_over_them
            or any((namespace, name) in self._hosts for name in matching)
            for namespace in (EVERYWHERE, service.namespace)
        )


def unserved_hosts(mesh: Mesh) -> Found:
    """A VirtualService bound to a Gateway that does not serve its hosts."""
    gateways = {
        gateway.key: _ServedHosts(gateway)
        for gateway in mesh.all("Gateway")
        if gateway.is_literal("servers.*.hosts") and not is_token(gateway.namespace)
    }
    for service in mesh.all("VirtualService") if gateways else ():
        if not service.is_literal("hosts") or is_token(service.namespace):
            continue
        hosts = dict(service.texts("hosts.*"))
        # A host may be meant for the sidecars, or for a gateway that is declared elsewhere.
        unserved = dict(hosts) if service.is_literal("gateways") else {}
        for at, name in service.gateways():
            gateway = None if name == SIDECARS else gateways.get(service.gateway_key(name))
            served = [path for path, h in hosts.items() if gateway and gateway.serves(service, h)]
            if gateway and hosts and not served:
                message = (
                    f"Gateway {name} serves none of this object's hosts for namespace "
                    f"{service.namespace}. Add {next(iter(hosts.values()))} to its servers."
                )
                yield service, Finding.harm(at, message, "host-not-served")
            unserved = {p: h for p, h in unserved.items() if served and p not in served}
        for at, host in unserved.items():
            message = f"none of this object's gateways serves {host}. Add it to one's servers."
            yield service, Finding.harm(at, message, "host-not-served")


def conflicting_hosts(mesh: Mesh) -> Found:
    """Two VirtualServices for one host on the sidecars, which do not merge them."""
    claims: dict[str, dict[str, Member]] = defaultdict(dict)
    for service in mesh.all("VirtualService"):
        if all(name != SIDECARS for _, name in service.gateways()):
            continue
        audience = sorted(service.audience())
        for at, host in service.texts("hosts.*"):
            earlier = claims[service.full_host(host)]
            overlap = earlier if EVERYWHERE in audience else (EVERYWHERE, *audience)
            rival = next((earlier[name] for name in overlap if name in earlier), None)
            if audience and rival and rival.key != service.key:
                message = (
                    f"{rival.subject} also routes {host} on the mesh, and sidecars use only one "
                    "of the two. Merge their routes, or keep them apart with exportTo."
                )
                yield service, Finding.warning(at, message, "host-conflict")
            for name in audience:
                earlier.setdefault(name, service)


def overlapping_wildcards(mesh: Mesh) -> Found:
    """A host for some namespaces that overlaps one for all. Equal hosts are found apart."""
    on_sidecars = [
        s for s in mesh.all("VirtualService") if any(n == SIDECARS for _, n in s.gateways())
    ]
    scoped = [each for each in on_sidecars if each.audience() - {EVERYWHERE}]
    public: dict[str, Member] = {}
    under: dict[str, Member] = {}
    for service in (each for each in on_sidecars if scoped and EVERYWHERE in each.audience()):
        for host in (service.full_host(name) for _, name in service.texts("hosts.*")):
            public.setdefault(host, service)
            under.update({w: service for w in covering_wildcards(host) if w != host})
    for service in scoped:
        for at, name in service.texts("hosts.*"):
            host = service.full_host(name)
            over = (public.get(w) for w in covering_wildcards(host) if w != host)
            if rival := under.get(host) or next(filter(None, over), None):
                message = (
                    f"overlaps a host of {rival.subject}, which every namespace sees. Narrow one."
                )
                yield service, Finding.warning(at, message, "host-conflict")


def _route_names(service: Member) -> set[str] | None:
    """What Envoy calls the HTTP routes, or None when not all of them can be known."""
    literal = service.is_literal("http.*.name") and service.is_literal("http.*.match.*.name")
    if not literal or any(service.select("http.*.delegate")):
        return None
    names = {name for _, name in service.texts("http.*.name")}
    for at, name in service.texts("http.*.match.*.name"):
        route = dig(service.manifest, *at[:3], "name")
        names.update((name, f"{route or ''}.{name}"))
    return names


def unknown_routes(mesh: Mesh) -> Found:
    """A rate limit or circuit breaker for a route that its host's VirtualServices lack."""
    services = {service.key: service for service in mesh.all("VirtualService")}
    by_host: dict[tuple[str, bool], list[Member]] = defaultdict(list)
    for service in services.values():
        for at_gateway in {name != SIDECARS for _, name in service.gateways()}:
            for _, host in service.texts("hosts.*"):
                by_host[service.full_host(host), at_gateway].append(service)
    route_names = cache(_route_names)

    @cache
    def routes_of_host(host: str, at_gateway: bool) -> set[str] | None:
        found = [route_names(service) for service in by_host.get((host, at_gateway), ())]
        return None if not found or None in found else set().union(*filter(None, found))

    def references(policy: Member) -> Iterator[tuple[FieldPath, str, str, set[str] | None]]:
        at_gateway = policy.spec.get("isGateway", False)
        for at, name in policy.texts("configs.*.match.vhost.route.name_match"):
            host = _literal(dig(policy.manifest, *at[:-2], "name"))
            if host and isinstance(at_gateway, bool):
                yield at, name, host, routes_of_host(policy.full_host(host), at_gateway)
        for at, name in policy.texts("configs.*.target_services.*.section_name"):
            target = dig(policy.manifest, *at[:-1])
            key = str(target.get("namespace") or policy.namespace), str(target.get("name"))
            if target.get("kind") == "VirtualService" and key in services:
                yield at, name, services[key].subject, route_names(services[key])

    for policy in mesh.all(*_ROUTE_POLICIES):
        for at, name, owner, known in references(policy):
            if name and known is not None and name not in known:
                message = (
                    f'{owner} has no route named "{name}", so this does nothing.'
                    f"{_hint(name, known) or ' Give the route that name.'}"
                )
                yield policy, Finding.warning(at, message, "unknown-route")


def lanes_without_group(mesh: Mesh) -> Found:
    """A lane that names no group. One that names a group declared elsewhere is fine."""
    for lane in mesh.all("ASMSwimLane"):
        labels = dig(lane.manifest, "metadata", "labels") or {}
        undecided = is_token(labels) or (isinstance(labels, dict) and any(map(is_token, labels)))
        if not undecided and not dig(labels, _GROUP_LABEL):
            message = f"the lane is in no group. Label it {_GROUP_LABEL}: <an ASMSwimLaneGroup>."
            yield lane, Finding.warning(("metadata", "labels"), message, "lane-without-group")
