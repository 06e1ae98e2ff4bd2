"""What an API server with Istio's CRDs refuses, beyond field types. These are errors."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.kinds.istio.urls import url_scheme
from constructs_lib.objects.constraints import AtLeastOne, AtMostOne, Unique
from constructs_lib.objects.durations import parse_duration
from constructs_lib.objects.rules import ByKind, Keys, Must, Rule, Rules, Table
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import JsonObject, dig, select

_SOCKET = "unix://"
_PORT_NAME = re.compile(r"(?!-)[A-Za-z0-9-]{1,62}(?<!-)")
_DECIMAL = re.compile(r"\+?0*([0-9]{1,5})")
_MODULE_SCHEMES = ("", "http", "https", "oci", "file")


def is_port(number: int) -> bool:
    """Whether a TCP or UDP port can have this number."""
    return 1 <= number <= 65535


def _is_port_text(text: str) -> bool:
    match = _DECIMAL.fullmatch(text)
    return match is not None and is_port(int(match[1]))


def _is_module_url(text: str) -> bool:
    scheme = url_scheme(text)
    return (url_scheme(f"http://{text}") if scheme is None else scheme) in _MODULE_SCHEMES


@lru_cache
def _is_a_millisecond_or_more(text: str) -> bool:
    return (parse_duration(text) or 0) >= Fraction(1, 1000)


def _is_address(text: str) -> bool:
    if not text.startswith(_SOCKET):
        return True
    return text.removeprefix(_SOCKET).startswith(("/", "@")) and not text.endswith("/")


_DURATION = Must(
    str,
    _is_a_millisecond_or_more,
    'must be a duration of 1ms or more, such as "250ms", "5s", "1h30m" or a timedelta.',
)
_PORT = Must(int, is_port, "must be a port number, from 1 to 65535.")
BASE64 = Must(
    str,
    re.compile(r"(?=.)(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?").fullmatch,
    "must be base64, on one line and with its padding.",
)
_NO_WILDCARD = Must(str, lambda text: "*" not in text, "a selector has no wildcards. Remove the *.")
_MODULE_URL = Must(
    str,
    _is_module_url,
    "must be a well-formed oci://, http://, https:// or file:// URL, or an image name. "
    "A registry with a port needs the oci:// in front.",
)
_KEY_SET_URL = Must(
    str,
    lambda text: url_scheme(text) in ("http", "https"),
    "must be a well-formed http:// or https:// URL.",
)
_LOCAL_TARGET = Must(
    str, lambda text: not text, "a target must be in the object's own namespace. Leave this out."
)


def _socket_has_no_ports(workload: JsonObject, at: FieldPath) -> Iterator[Finding]:
    if str(workload.get("address")).startswith(_SOCKET) and "ports" in workload:
        yield Finding((*at, "ports"), f"a {_SOCKET} address has no ports. Remove them.")


def _resolution_fits(spec: JsonObject, at: FieldPath) -> Iterator[Finding]:
    resolution = spec.get("resolution", "NONE")
    if is_token(resolution):
        return
    if resolution not in ("NONE", "STATIC"):
        for path, address in select(spec, "addresses.*", at):
            if "/" in str(address):
                yield Finding(path, "a CIDR block needs resolution NONE or STATIC.")
    if resolution == "NONE" and "endpoints" in spec:
        message = "resolution is NONE, the default, which uses none. Set it to STATIC or DNS."
        yield Finding((*at, "endpoints"), message)
    if resolution == "DNS_ROUND_ROBIN" and dig(spec, "endpoints", 1) is not None:
        message = "resolution DNS_ROUND_ROBIN takes one endpoint. Use DNS for several."
        yield Finding((*at, "endpoints"), message)


def _waypoint_goes_with_its_context(match: JsonObject, at: FieldPath) -> Iterator[Finding]:
    context = match.get("context")
    if context == "WAYPOINT" and "waypoint" not in match:
        yield Finding((*at, "waypoint"), "is required when context is WAYPOINT.")
    elif context != "WAYPOINT" and not is_token(context) and "waypoint" in match:
        yield Finding((*at, "waypoint"), "needs context WAYPOINT beside it.")


def _host_variable_has_no_value(variable: JsonObject, at: FieldPath) -> Iterator[Finding]:
    if variable.get("valueFrom") == "HOST" and "value" in variable:
        yield Finding((*at, "value"), "valueFrom is HOST. Remove the value, or use INLINE.")


def _service_accounts_stand_alone(source: JsonObject, at: FieldPath) -> Iterator[Finding]:
    accounts = [name for name in ("serviceAccounts", "notServiceAccounts") if name in source]
    for name in ("principals", "notPrincipals", "namespaces", "notNamespaces"):
        if accounts and name in source:
            message = f"cannot be set beside {accounts[0]}. Move it to a source of its own."
            yield Finding((*at, name), message)


def _port_settings_have_a_selector(spec: JsonObject, at: FieldPath) -> Iterator[Finding]:
    selects = is_token(spec.get("selector")) or dig(spec, "selector", "matchLabels")
    if "portLevelMtls" in spec and not selects:
        message = "ports belong to a workload. Add a selector with at least one of matchLabels."
        yield Finding((*at, "portLevelMtls"), message)


def _value_fits_operation(override: JsonObject, at: FieldPath) -> Iterator[Finding]:
    operation = override.get("operation")
    if operation == "UPSERT" and not override.get("value"):
        yield Finding((*at, "value"), "is required, and not empty, when operation is UPSERT.")
    elif operation == "REMOVE" and "value" in override:
        yield Finding((*at, "value"), "operation is REMOVE, which takes no value. Leave it out.")


_MATCH_LABELS = Table(
    {
        "matchLabels": [Keys(_NO_WILDCARD), Keys(Must(str, bool, "a label key cannot be empty."))],
        "matchLabels.*": [_NO_WILDCARD],
    }
)
_WORKLOAD_LABELS: Rules = {"workloadSelector.labels.*": [_NO_WILDCARD]}
_POLICY_TARGET: Rules = {
    "": [AtMostOne("selector", "targetRef", "targetRefs")],
    "selector": [_MATCH_LABELS],
    "targetRef.namespace": [_LOCAL_TARGET],
    "targetRefs.*.namespace": [_LOCAL_TARGET],
}
_CONNECTION_POOL = Table(
    {
        "http.idleTimeout": [_DURATION],
        "tcp.connectTimeout": [_DURATION],
        "tcp.maxConnectionDuration": [_DURATION],
        "tcp.tcpKeepalive.interval": [_DURATION],
        "tcp.tcpKeepalive.time": [_DURATION],
    }
)
_PORT_POLICY: Rules = {
    "connectionPool": [_CONNECTION_POOL],
    "loadBalancer.warmup.duration": [_DURATION],
    "loadBalancer.warmupDurationSecs": [_DURATION],
    "outlierDetection.baseEjectionTime": [_DURATION],
    "outlierDetection.interval": [_DURATION],
}
_TRAFFIC_POLICY = Table({**_PORT_POLICY, "portLevelSettings.*": [Table(_PORT_POLICY)]})
_SERVER_TLS = [
    AtMostOne("credentialName", "credentialNames"),
    AtMostOne("credentialNames", "tlsCertificates"),
]
_WORKLOAD = Table(
    {
        "": [_socket_has_no_ports],
        "address": [
            Must(str, _is_address, f"a socket is {_SOCKET}/path/to/file or {_SOCKET}@name.")
        ],
        "ports": [
            Keys(
                Must(
                    str,
                    _PORT_NAME.fullmatch,
                    "a port name is at most 62 letters, digits and inner '-'.",
                )
            )
        ],
        "ports.*": [_PORT],
    }
)
_REACHABLE_WORKLOAD: list[Rule] = [AtLeastOne("address", "network"), _WORKLOAD]
_WASM: Rules = {"url": [_MODULE_URL], "vmConfig.env.*": [_host_variable_has_no_value]}

SPEC_RULES = ByKind(
    {
        "AuthorizationPolicy": {
            **_POLICY_TARGET,
            "rules.*.from.*.source": [_service_accounts_stand_alone],
        },
        "DestinationRule": {
            "workloadSelector": [_MATCH_LABELS],
            "trafficPolicy": [_TRAFFIC_POLICY],
            "subsets.*.trafficPolicy": [_TRAFFIC_POLICY],
        },
        "EnvoyFilter": {
            "": [AtMostOne("workloadSelector", "targetRefs")],
            **_WORKLOAD_LABELS,
            "targetRefs.*.namespace": [_LOCAL_TARGET],
            "configPatches.*.match": [_waypoint_goes_with_its_context],
            "configPatches.*.match.waypoint.portNumber": [_PORT],
        },
        "Gateway": {"servers.*.tls": _SERVER_TLS},
        "PeerAuthentication": {
            "": [_port_settings_have_a_selector],
            "selector": [_MATCH_LABELS],
            "portLevelMtls": [Keys(Must(str, _is_port_text, _PORT.message))],
        },
        "ProxyConfig": {"selector": [_MATCH_LABELS]},
        "RequestAuthentication": {
            **_POLICY_TARGET,
            "jwtRules.*": [AtMostOne("jwksUri", "jwks_uri", "jwks")],
            "jwtRules.*.jwksUri": [_KEY_SET_URL],
            "jwtRules.*.jwks_uri": [_KEY_SET_URL],
            "jwtRules.*.timeout": [_DURATION],
        },
        "ServiceEntry": {
            "": [
                AtMostOne("workloadSelector", "endpoints"),
                Unique("ports", by=["number"]),
                _resolution_fits,
            ],
            **_WORKLOAD_LABELS,
            "hosts.*": [Must(str, "*".__ne__, "a wildcard needs a suffix, as in *.example.com.")],
            "ports.*.number": [_PORT],
            "ports.*.targetPort": [_PORT],
            "endpoints.*": _REACHABLE_WORKLOAD,
        },
        "Sidecar": {
            **_WORKLOAD_LABELS,
            "inboundConnectionPool": [_CONNECTION_POOL],
            "ingress.*.connectionPool": [_CONNECTION_POOL],
            "ingress.*.tls": _SERVER_TLS,
        },
        "Telemetry": {
            **_POLICY_TARGET,
            "metrics.*.reportingInterval": [_DURATION],
            "metrics.*.overrides.*.tagOverrides.*": [_value_fits_operation],
        },
        "TrafficExtension": {
            **_POLICY_TARGET,
            "": [AtMostOne("selector", "targetRefs"), AtLeastOne("wasm", "lua")],
            "wasm": [Table(_WASM)],
        },
        "VirtualService": {
            "http.*.corsPolicy.maxAge": [_DURATION],
            "http.*.fault.delay.exponentialDelay": [_DURATION],
            "http.*.fault.delay.fixedDelay": [_DURATION],
            "http.*.retries.backoff": [_DURATION],
            "http.*.retries.perTryTimeout": [_DURATION],
            "http.*.timeout": [_DURATION],
            "http.*.directResponse.body.bytes": [BASE64],
        },
        "WasmPlugin": {**_POLICY_TARGET, **_WASM},
        "WorkloadEntry": {"": _REACHABLE_WORKLOAD},
        "WorkloadGroup": {
            "template": [_WORKLOAD],
            "probe.grpc.port": [_PORT],
            "probe.httpGet.port": [_PORT],
            "probe.tcpSocket.port": [_PORT],
            "probe.httpGet.scheme": [
                Must(str, ("", "HTTP", "HTTPS").__contains__, "must be HTTP or HTTPS.")
            ],
        },
    }
)
"""By kind, and by path under `spec`."""
