"""What Istio 1.30's validating webhook refuses, though the CRDs let it through.

Each rule has a code, by which a team whose mesh lacks the webhook can lower it.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from importlib import import_module

from constructs_lib.errors import Finding
from constructs_lib.objects.rules import Table
from constructs_lib.objects.values import JsonObject, dig

_MODULES = {
    "AuthorizationPolicy": "security",
    "DestinationRule": "destination_rule",
    "EnvoyFilter": "extensions",
    "Gateway": "listeners",
    "RequestAuthentication": "security",
    "ServiceEntry": "services",
    "Sidecar": "listeners",
    "Telemetry": "extensions",
    "TrafficExtension": "extensions",
    "VirtualService": "virtual_service",
    "WasmPlugin": "extensions",
    "WorkloadEntry": "services",
    "WorkloadGroup": "services",
}
# Istio's own Gateway API controller marks its objects so, and they get looser rules.
_GENERATED = ("internal.istio.io/route-semantics", "internal.istio.io/gateway-semantics")


def refusals(kind: str, manifest: JsonObject) -> Iterator[Finding]:
    """The webhook's errors about an object."""
    if not any(dig(manifest, "metadata", "annotations", key) for key in _GENERATED):
        for table in _tables(kind):
            for finding in table({"spec": {}, **manifest}):
                yield replace(finding, severity="error", lowerable=True)


@cache
def _tables(kind: str) -> list[Table]:
    """Imported on first use, so that a program pays only for the kinds that it has."""
    own = [import_module(f"{__name__}.{_MODULES[kind]}").RULES[kind]] if kind in _MODULES else []
    return list(map(Table, [import_module(f"{__name__}.common").ANY_KIND, *own]))
