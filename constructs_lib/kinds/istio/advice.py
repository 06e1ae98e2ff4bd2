"""What the CRDs let through but Istio itself cannot use. These are warnings.

A mesh with Istio's validating webhook refuses such an object; one without it stores the object
and ignores it. Which of the two a cluster has is not known at synth.
"""

import re
from collections.abc import Iterator
from ipaddress import ip_address

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.kinds.istio.rules import is_port
from constructs_lib.objects.durations import parse_duration
from constructs_lib.objects.metadata import is_dns_label
from constructs_lib.objects.rules import Must, Rules, nested
from constructs_lib.objects.values import JsonObject, select

_LABEL = r"[A-Za-z0-9](?:[-A-Za-z0-9]{0,61}[A-Za-z0-9])?"
_HOST_NAME = re.compile(rf"(?:\*|\*?-?{_LABEL})(?:\.{_LABEL})*\.?")
_ANSWERS = ("route", "redirect", "directResponse", "delegate")


def _is_host(text: str) -> bool:
    if _HOST_NAME.fullmatch(text):
        return True
    try:
        ip_address(text)
    except ValueError:
        return False
    return True


def _answers_one_way(route: JsonObject, at: FieldPath) -> Iterator[Finding]:
    given = [name for name in _ANSWERS if route.get(name) not in (None, [])]
    if not given:
        message = "does nothing with a request. Add route, redirect, directResponse or delegate."
        yield Finding.warning(at, message, "route-action")
    for name in given[1:]:
        message = f"Istio does not take it beside {given[0]}. Keep one."
        yield Finding.warning((*at, name), message, "route-action")


def _subset_names_differ(spec: JsonObject, at: FieldPath) -> Iterator[Finding]:
    seen = set()
    for path, name in select(spec, "subsets.*.name", at):
        if str(name) in seen:
            yield Finding.warning(path, "an earlier subset has this name.", "invalid-subset")
        seen.add(str(name))


_HOST_SYNTAX = "a DNS name, which may start with *, and has no scheme, port or path"
_HOST = Must(str, _is_host, f"Istio needs {_HOST_SYNTAX}.", "invalid-host")
_SCOPED_HOST = Must(
    str,
    lambda text: _is_host(text.split("/", 1)[-1]),
    f"Istio needs an optional namespace/ and {_HOST_SYNTAX}.",
    "invalid-host",
)
_PORT = Must(int, is_port, "Istio needs a port number from 1 to 65535.", "invalid-port")
_DURATION = Must(
    str,
    lambda text: parse_duration(text) is not None,
    'Istio needs a duration, such as "30s" or a timedelta.',
    "invalid-duration",
)
_PERCENT = Must(
    object,
    lambda value: not isinstance(value, int | float) or 0 <= value <= 100,
    "Istio needs a percentage from 0 to 100.",
    "invalid-percentage",
)
_SUBSET = Must(
    str,
    lambda text: not text or is_dns_label(text.lower()),
    "Istio needs a subset name of at most 63 letters, digits and inner '-'.",
    "invalid-subset",
)
_DESTINATIONS = nested(
    {
        "route.*.destination.host": [_HOST],
        "route.*.destination.port.number": [_PORT],
        "route.*.weight": [
            Must(int, (0).__le__, "Istio needs a weight of 0 or more.", "invalid-weight")
        ],
    }
)
_TRAFFIC_POLICY = nested(
    {
        "connectionPool.tcp.idleTimeout": [_DURATION],
        "loadBalancer.consistentHash.httpCookie.ttl": [_DURATION],
        "portLevelSettings.*.port.number": [_PORT],
    }
)

SPEC_ADVICE: dict[str, Rules] = {
    "DestinationRule": {
        "": [_subset_names_differ],
        "host": [_HOST],
        "subsets.*.name": [_SUBSET],
        "trafficPolicy": [_TRAFFIC_POLICY],
        "subsets.*.trafficPolicy": [_TRAFFIC_POLICY],
    },
    "Gateway": {
        "servers.*.hosts.*": [_SCOPED_HOST],
        # A server on a Unix socket has port 0.
        "servers.*.port.number": [Must(int, (65535).__ge__, _PORT.message, _PORT.code)],
    },
    "ServiceEntry": {"hosts.*": [_HOST]},
    "Sidecar": {"egress.*.hosts.*": [_SCOPED_HOST]},
    "VirtualService": {
        "hosts.*": [_HOST],
        "http.*": [_answers_one_way, _DESTINATIONS],
        "http.*.fault.*.percentage.value": [_PERCENT],
        "http.*.mirrorPercentage.value": [_PERCENT],
        "http.*.mirrors.*.percentage.value": [_PERCENT],
        "tcp.*": [_DESTINATIONS],
        "tls.*": [_DESTINATIONS],
    },
}
"""By kind, and by path under `spec`."""
