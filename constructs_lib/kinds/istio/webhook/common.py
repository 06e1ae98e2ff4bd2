"""The pieces that the webhook's rules are made of, and the rules that several kinds share."""

from collections.abc import Callable, Hashable, Iterable, Iterator

from constructs_lib.errors import Finding
from constructs_lib.kinds.istio.rules import is_port
from constructs_lib.kinds.istio.webhook import syntax
from constructs_lib.objects.constraints import listed
from constructs_lib.objects.cursor import Cursor
from constructs_lib.objects.durations import parse_duration
from constructs_lib.objects.rules import Keys, Must, ObjectRule, Rule, Rules, nested, rule

_BOOLEANS = ("1", "t", "T", "true", "TRUE", "True", "0", "f", "F", "false", "FALSE", "False")
_TARGETS = (
    *(("", "Service"), ("core", "Service"), ("networking.istio.io", "ServiceEntry")),
    *(("gateway.networking.k8s.io", kind) for kind in ("Gateway", "GatewayClass")),
)


def refuse(field: Cursor, message: str, code: str) -> Finding:
    """A finding at a field."""
    return Finding(field.path, message, code=code)


def is_set(field: Cursor) -> bool:
    """As protobuf sees it: an empty message is there, and an empty list or text is not."""
    return field.value not in (None, "", [], 0)


def needs(*names: str, code: str) -> ObjectRule:
    """One of these fields must be set."""

    def check(fields: Cursor) -> Iterator[Finding]:
        if not any(is_set(fields[name]) for name in names):
            yield refuse(fields, f"needs {listed(names, 'or')}.", code)

    return rule(check)


def forbid(fields: Cursor, names: Iterable[str], why: str, code: str) -> Iterator[Finding]:
    """A finding for each of these fields that is certainly set."""
    for field in (fields[name] for name in names):
        if is_set(field) and not field.unknown:
            yield refuse(field, f"{why} Remove it.", code)


def excludes(name: str, *others: str, code: str) -> ObjectRule:
    """The others cannot be set beside the first."""
    why = f"cannot be set beside {name}."
    return rule(lambda fields: forbid(fields, others, why, code) if is_set(fields[name]) else ())


def distinct(
    fields: Iterable[Cursor], code: str, key: Callable[[Cursor], Hashable] = lambda f: str(f.value)
) -> Iterator[Finding]:
    """A finding for each value that repeats an earlier one."""
    seen = set()
    for field in (each for each in fields if each.filled):
        if key(field) in seen:
            yield refuse(field, "repeats an earlier one. Change or remove it.", code)
        seen.add(key(field))


def within(low: float, high: float, code: str) -> Must:
    """A number in a range, with both ends."""
    return Must(
        object,
        lambda number: not isinstance(number, int | float) or low <= number <= high,
        f"must be from {low} to {high}.",
        code,
    )


def _is_whole_milliseconds(text: str) -> bool:
    seconds = parse_duration(text)
    return seconds is not None and seconds >= 0 and (seconds * 1000).denominator == 1


def check_exports(manifest: Cursor) -> Iterator[Finding]:
    """`exportTo`, in which `.` stands for the object's own namespace."""
    entries, own = manifest["spec"]["exportTo"], manifest["metadata"]["namespace"]
    alone = ("*", "~") if manifest["kind"].text == "ServiceEntry" else ("*",)
    is_selective = manifest["kind"].text == "DestinationRule" and (
        manifest["spec"]["workloadSelector"].present
    )
    for entry in (each for each in entries if not each.unknown):
        if entry.text not in (".", *alone) and not syntax.is_label(entry.text):
            yield refuse(entry, f"must be a namespace, {listed(('.', *alone), 'or')}.", "export-to")
        elif entry.text in alone and entries.size > 1:
            yield refuse(entry, "must be the only entry.", "export-to")
        elif (
            is_selective
            and entry.text != "."
            and (entry.text == "*" or own.text not in ("", entry.text))
        ):
            message = "with a workloadSelector, only the object's own namespace can be listed."
            yield refuse(entry, message, "export-to")
    yield from distinct(entries, "export-to", lambda e: "." if e.text == own.text else e.text)


def _check_annotations(manifest: Cursor) -> Iterator[Finding]:
    annotations = manifest["metadata"]["annotations"]
    if not annotations.filled:
        return
    if (dry_run := annotations["istio.io/dry-run"]).present:
        action = manifest["spec"]["action"].text
        if manifest["kind"].text != "AuthorizationPolicy" or action in ("AUDIT", "CUSTOM"):
            yield refuse(
                dry_run, "is only for an AuthorizationPolicy that allows or denies.", "dry-run"
            )
        elif dry_run.text not in _BOOLEANS:
            yield refuse(dry_run, 'must be "true" or "false".', "dry-run")
    for name, code in (
        ("parents", "parent-annotation"),
        ("parent-namespace", "parent-annotation"),
        ("webhook-always-reject", "reserved-annotation"),
    ):
        if (reserved := annotations[f"internal.istio.io/{name}"]).present:
            yield refuse(reserved, "is for Istio's own objects. Remove it.", code)


@rule
def _check_target(target: Cursor) -> Iterator[Finding]:
    group, kind = target["group"], target["kind"]
    if not (group.unknown or kind.unknown or (group.text, kind.text) in _TARGETS):
        message = (
            "must be a Service, a ServiceEntry of networking.istio.io, or a Gateway or "
            "GatewayClass of gateway.networking.k8s.io."
        )
        yield refuse(target, message, "policy-target")


DURATION = Must(
    str,
    _is_whole_milliseconds,
    'must be a duration in whole milliseconds, such as "30s" or a timedelta.',
    "invalid-duration",
)
PORT = Must(int, is_port, "must be a port number from 1 to 65535.", "invalid-port")
OPTIONAL_PORT = within(0, 65535, "invalid-port")
PERCENT = within(0, 100, "invalid-percentage")
HOST = Must(
    str,
    syntax.is_wildcard_host,
    "must be a DNS name, which may start with *. It has no scheme, port or path, and is no IP "
    "address: declare one in a ServiceEntry.",
    "invalid-host",
)
IP_BLOCK = Must(
    str, syntax.is_ip_block, "must be an IP address or a CIDR block.", "invalid-address"
)
PROTOCOL = Must(
    str,
    lambda text: text.upper() in ("", *syntax.PROTOCOLS),
    f"must be {listed(syntax.PROTOCOLS, 'or')}.",
    "invalid-protocol",
)
_LABEL = "at most 63 letters, digits and inner '-'"
PORT_NAME = Must(str, syntax.is_label, f"a port's name is {_LABEL}.", "port-name")
SUBSET = Must(str, syntax.is_label, f"a subset's name is {_LABEL}.", "invalid-subset")
LABELS: list[Rule] = [
    Keys(Must(str, syntax.is_label_key, "is not the key of a label.", "invalid-label")),
    nested(
        {"*": [Must(str, syntax.is_label_value, "is not the value of a label.", "invalid-label")]}
    ),
]
TARGETS: Rules = {"spec.targetRef": [_check_target], "spec.targetRefs.*": [_check_target]}
CONNECTION_POOL = nested(
    {
        "": [needs("http", "tcp", code="traffic-policy")],
        "http": [
            rule(
                lambda http: forbid(
                    http,
                    ["useClientProtocol"] if http["h2UpgradePolicy"].text == "UPGRADE" else [],
                    "cannot be true where h2UpgradePolicy is UPGRADE.",
                    "connection-pool",
                )
            )
        ],
        "*.*": [Must(int, (0).__le__, "cannot be negative.", "connection-pool")],
        "*.idleTimeout": [DURATION],
        "tcp.connectTimeout": [DURATION],
        "tcp.maxConnectionDuration": [DURATION],
        "tcp.tcpKeepalive.interval": [DURATION],
        "tcp.tcpKeepalive.time": [DURATION],
    }
)
_SELECTOR_KEY = Must(
    str, lambda key: key and "*" not in key, "a key is not empty, and has no *.", "invalid-label"
)
ANY_KIND: Rules = {
    "": [rule(_check_annotations)],
    "spec.workloadSelector.labels": [Keys(_SELECTOR_KEY)],
}
