"""Checks of objects that claim the same proxies."""

from collections import defaultdict

from constructs_lib.errors import Finding
from constructs_lib.kinds.istio.analysis.mesh import Found, Member, Mesh
from constructs_lib.objects.cursor import Cursor
from constructs_lib.objects.tokens import contains_token

_SELECTORS = {"Sidecar": ("workloadSelector", "labels"), "Telemetry": ("selector", "matchLabels")}


def conflicting_gateways(mesh: Mesh) -> Found:
    """Two Gateways with one host on one port of the same proxies."""
    owners: dict[tuple[str, ...], Member] = {}
    for gateway in mesh.all("Gateway"):
        spec = Cursor(gateway.spec, ("spec",))
        if contains_token(spec["selector"].value):
            continue
        selector = repr([(key, label.text) for key, label in sorted(spec["selector"].entries())])
        for server in spec["servers"]:
            listener = (
                selector,
                str(server["port"]["number"].value),
                str(server["bind"].value or ""),
            )
            for host in (each for each in server["hosts"] if each.text):
                owner = owners.setdefault((*listener, host.text), gateway)
                if owner.key != gateway.key:
                    message = f"{owner.subject} serves it on the same port and proxies. Keep one."
                    yield gateway, Finding.warning(host.path, message, "gateway-conflict")


def overlapping_selectors(mesh: Mesh) -> Found:
    """Two Sidecars, or two Telemetry objects, for one pod. Istio uses only one of them."""
    for kind, (field, inner) in _SELECTORS.items():
        # By namespace and one label, so that only selectors that share one are compared.
        earlier: dict[tuple[str, object], list[tuple[Member, set[object]]]] = defaultdict(list)
        for member in mesh.all(kind):
            labels = Cursor(member.spec)[field][inner]
            if contains_token(labels.value) or {"targetRef", "targetRefs"} & set(member.spec):
                continue
            pairs: set[object] = {(key, label.text) for key, label in labels.entries()}
            rivals = (
                other
                for pair in pairs or [None]
                for other, theirs in earlier[member.namespace, pair]
                if (pairs <= theirs or theirs <= pairs) and other.key != member.key
            )
            if rival := next(rivals, None):
                whom = "some of the same pods" if pairs else "the whole namespace too"
                message = f"{rival.subject} is for {whom}, and Istio uses only one. Merge them."
                yield member, Finding.warning(("spec",), message, "selector-conflict")
            for pair in pairs or [None]:
                earlier[member.namespace, pair].append((member, pairs))
