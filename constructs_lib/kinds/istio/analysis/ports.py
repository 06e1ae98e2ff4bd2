"""Checks of a route's ports against the Service or ServiceEntry that it leads to."""

from collections import defaultdict

from constructs_lib.errors import Finding
from constructs_lib.kinds.istio.analysis.mesh import EVERYWHERE, Found, Mesh
from constructs_lib.kinds.istio.analysis.references import DESTINATIONS
from constructs_lib.objects import Identity
from constructs_lib.objects.cursor import Cursor


def destination_ports(mesh: Mesh) -> Found:
    """A destination that names a port that its host lacks, or none where it has several."""
    numbers: dict[str, list[int | None]] = defaultdict(list)
    audiences: dict[str, set[str]] = defaultdict(set)

    def add(host: str, ports: Cursor, field: str, audience: set[str]) -> None:
        numbers[host] += [None] if ports.unknown else [port[field].number for port in ports]
        audiences[host] |= audience

    for service in mesh.services:
        _, _, namespace, name = Identity.of(service)
        host = f"{name}.{namespace or 'default'}.svc.cluster.local"
        add(host, Cursor(service)["spec"]["ports"], "port", {EVERYWHERE})
    for entry in mesh.all("ServiceEntry"):
        for _, host in entry.texts("hosts.*"):
            add(entry.full_host(host), Cursor(entry.spec)["ports"], "number", entry.audience())

    for routes in mesh.all("VirtualService") if numbers else ():
        for at, value in (pair for pattern in DESTINATIONS for pair in routes.select(pattern)):
            destination = Cursor(value, at)
            host, port = routes.full_host(destination["host"].text), destination["port"]["number"]
            known = set(numbers.get(host, ()))
            if not known or None in known or not audiences[host] & {EVERYWHERE, routes.namespace}:
                continue
            choices = ", ".join(map(str, sorted(filter(None, known))))
            if port.absent and len(known) > 1:
                message = f"{host} has several ports, so name one of {choices}."
                yield routes, Finding.harm(at, message, "ambiguous-port")
            elif port.number and port.number not in known:
                message = f"{host} has no such port, only {choices}."
                yield routes, Finding.harm(port.path, message, "unknown-port")
