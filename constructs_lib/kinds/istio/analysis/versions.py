"""Which ASM version first had a kind, an apiVersion or a field."""

import re
from collections.abc import Iterator

from constructs_lib.errors import ConfigError, FieldPath, Finding
from constructs_lib.kinds.istio.analysis.mesh import Found, Member, Mesh
from constructs_lib.objects.values import dig

_VERSION = re.compile(r"v?([0-9]{1,6}(?:\.[0-9]{1,6}){1,3})(?:-[\w.-]+)?")

_TERRAFORM = "1.22.6.109"
_KINDS = {
    "ASMCircuitBreaker": "1.13.4",
    "ASMEgressTrafficPolicy": "1.16.4",
    "ASMGlobalRateLimiter": "1.18.0.131",
    "ASMHeaderPropagation": "1.21.6.54",
    "ASMLocalRateLimiter": "1.11.5.30",
    "ASMReconcileNSLabels": "1.28",
    "ASMSwimLane": "1.18.2.111",
    "ASMSwimLaneGroup": "1.18.2.111",
}
# When `v1` came, and what to use before. For 1.22 this follows upstream Istio.
_V1 = {
    **dict.fromkeys(("ASMCircuitBreaker", "ASMLocalRateLimiter"), ("1.15.3.105", "v1beta1")),
    **dict.fromkeys(("AuthorizationPolicy", "RequestAuthentication"), ("1.17", "v1beta1")),
    **dict.fromkeys(("DestinationRule", "Gateway", "PeerAuthentication"), ("1.22", "v1beta1")),
    **dict.fromkeys(("ServiceEntry", "Sidecar", "VirtualService"), ("1.22", "v1beta1")),
    **dict.fromkeys(("WorkloadEntry", "WorkloadGroup"), ("1.22", "v1beta1")),
    "TrafficLabel": ("1.17", "v1beta1"),
    "Telemetry": ("1.22", "v1alpha1"),
}
_TARGETING = {"applyToTraffic": "1.25", "configs.*.target_services": "1.25"}
_FIELDS = {
    "ASMCircuitBreaker": {**_TARGETING, "configs.*.match.vhost.route.header_match": "1.16"},
    "ASMCompressor": {"per_route_configs": "1.21"},
    "ASMGlobalRateLimiter": {**_TARGETING, "configs.*.limit_overrides": "1.19.0"},
    "ASMLocalRateLimiter": {
        **_TARGETING,
        "configs.*.limit_overrides": "1.19.0",
        "configs.*.limit.status": "1.24.6.64",
        "configs.*.limit.per_downstream_connection": "1.13.4",
        "configs.*.limit.custom_response_body": "1.13.4",
        "configs.*.limit.response_header_to_add": "1.13.4",
    },
    "ASMMeshConfig": {"rateLimitService": "1.25.6.84"},
    "ASMSwimLaneGroup": {"permissiveModeConfiguration.serviceLevelFallbackTarget": "1.21"},
}
# The webhook's rules that came later than the oldest version that Terraform works with.
_RULES = {
    "header-name": "1.23",
    "service-account": "1.25",
    "configmap-credential": "1.26",
    "parent-annotation": "1.27",
    "certificate-sources": "1.27",
    "cookie-attribute": "1.28",
    "trust-domain": "1.30.1",
}


def parse_version(text: str) -> tuple[int, ...]:
    """The numbers in `1.24`, or in `v1.24.6.64-g1a2b3c4d-aliyun` as the console shows it."""
    match = _VERSION.fullmatch(text) if isinstance(text, str) else None
    if match is None:
        raise ConfigError(f'{text!r} is not an ASM version. Give a string such as "1.24.6.64".')
    return tuple(map(int, match[1].split(".")))


def _is_before(version: tuple[int, ...], minimum: str) -> bool:
    """`1.22` may be any 1.22 release, so it is not before `1.22.6.109`."""
    needed = parse_version(minimum)
    length = min(len(version), len(needed))
    return version[:length] < needed[:length]


def rules_not_yet_in(version: str) -> list[str]:
    """The codes of the webhook's rules that this version does not enforce."""
    declared = parse_version(version)
    return [code for code, since in _RULES.items() if _is_before(declared, since)]


def _refused_before(member: Member) -> Iterator[tuple[FieldPath, str]]:
    """What older webhooks refuse, with the version that first takes it."""
    kind = member.identity.kind
    if kind == "VirtualService":
        for pattern in ("hosts.*", "tls.*.match.*.sniHosts.*"):
            yield from ((at, "1.24") for at, h in member.texts(pattern) if "outbound_." in h)
    elif kind == "RequestAuthentication":
        yield from ((at, "1.27") for at, r in member.select("jwtRules.*") if not dig(r, "issuer"))
    elif kind == "ServiceEntry" and member.spec.get("resolution") == "DYNAMIC_DNS":
        protocols = {name.upper() for _, name in member.texts("ports.*.protocol")}
        if protocols - {"HTTP", "TLS"} or member.spec.get("location") == "MESH_INTERNAL":
            yield ("spec", "resolution"), "1.30"
        else:
            yield ("spec", "resolution"), "1.29" if "TLS" in protocols else "1.28"


def _needs(member: Member) -> Iterator[tuple[FieldPath, str, str]]:
    kind = member.identity.kind
    if kind in _KINDS:
        yield ("kind",), _KINDS[kind], ""
    if kind in _V1 and member.manifest["apiVersion"].endswith("/v1"):
        minimum, older = _V1[kind]
        yield ("apiVersion",), minimum, f", or use {member.identity.group}/{older}"
    for pattern, minimum in _FIELDS.get(kind, {}).items():
        for at, _ in member.select(pattern):
            yield at, minimum, ", or leave it out"


def too_new(mesh: Mesh, declared: str) -> Found:
    """What a mesh of the declared version does not have."""
    version = parse_version(declared)
    if mesh.members and _is_before(version, _TERRAFORM):
        message = f"Terraform needs ASM {_TERRAFORM} or later, and this is {declared}. Upgrade it."
        yield mesh.members[0], Finding.warning((), message, "asm-too-old")
    for member in mesh.members:
        for at, minimum in _refused_before(member):
            if _is_before(version, minimum):
                message = f"the webhook refuses this before ASM {minimum}, and this is {declared}."
                yield member, Finding(at, message, code="older-webhook", lowerable=True)
        for at, minimum, otherwise in _needs(member):
            if _is_before(version, minimum):
                message = f"needs ASM {minimum}, and this is {declared}. Upgrade it{otherwise}."
                yield member, Finding.warning(at, message, "too-new-for-asm")
