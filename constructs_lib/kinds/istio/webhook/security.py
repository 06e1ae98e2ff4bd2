"""AuthorizationPolicy and RequestAuthentication."""

import json
import re
from collections.abc import Iterator

from constructs_lib.errors import Finding
from constructs_lib.kinds.istio.webhook.common import DURATION, IP_BLOCK, TARGETS
from constructs_lib.objects.cursor import Cursor
from constructs_lib.objects.rules import Must, Rule, Rules, Table, needs, rule

_IP_LISTS = ("ipBlocks", "notIpBlocks", "remoteIpBlocks", "notRemoteIpBlocks")
_PEER_KEYS = ("source.namespace", "source.serviceAccount", "source.trustDomain", "source.principal")
_KEYS = (
    *(
        "source.ip",
        "remote.ip",
        "destination.ip",
        "destination.port",
        "connection.sni",
        *_PEER_KEYS,
    ),
    *(f"request.auth.{name}" for name in ("principal", "audiences", "presenter")),
)
_INDEXED_KEY = re.compile(
    r"(?:request\.headers|request\.auth\.claims|experimental\.envoy\.filters\.).*\[.+\]"
)
_SEGMENT = re.compile(r"[\w.~%!$&'()+,;:@=-]+", re.ASCII)
_OPERATORS = ("{*}", "{**}")
_MAX_ACCOUNTS = 16


def _is_path_template(path: str) -> bool:
    if "{" not in path and "}" not in path:
        return True
    segments = path.strip("/").split("/")
    operators = [each for each in segments if each in _OPERATORS]
    is_plain = all(each in _OPERATORS or _SEGMENT.fullmatch(each) for each in segments)
    return is_plain and "{**}" not in operators[:-1]


def _is_key_set(text: str) -> bool:
    """Its outline only. Whether the numbers in a key make one is left to the webhook."""
    try:
        parsed = json.loads(text)
    except (ValueError, RecursionError):
        return not text
    keys = parsed.get("keys", [parsed]) if isinstance(parsed, dict) else None
    return isinstance(keys, list) and all(isinstance(key, dict) and "kty" in key for key in keys)


@rule
def _action(spec: Cursor) -> Iterator[Finding]:
    action = spec["action"].text
    if action in ("DENY", "CUSTOM") and spec["rules"].empty:
        message = f"{action} without rules matches nothing. Use [{{}}] for every request."
        yield spec["rules"].error(message, "policy-action")
    if action != "CUSTOM":
        if not spec["action"].unknown:
            yield from spec.forbid(["provider"], "is only for the action CUSTOM.", "policy-action")
        return
    if spec["provider"]["name"].empty:
        yield spec["provider"].error("CUSTOM needs a provider with a name.", "policy-action")
    for each in spec["rules"]:
        for source in (entry["source"] for entry in each["from"]):
            others = [name for name, _ in source.entries() if name not in _IP_LISTS]
            yield from source.forbid(others, "CUSTOM takes only IP blocks.", "policy-action")
        for key in (condition["key"] for condition in each["when"]):
            if key.text in _PEER_KEYS or key.text.startswith("request.auth."):
                yield key.error("CUSTOM runs before this is known.", "policy-action")


def _has_lists(name: str) -> Rule:
    def check(entry: Cursor) -> Iterator[Finding]:
        if not entry[name].unknown and not any(each.is_set for _, each in entry[name].entries()):
            yield entry.error(f"needs a {name} with a list that is not empty.", "policy-rule")

    return rule(check)


@rule
def _condition_values(condition: Cursor) -> Iterator[Finding]:
    if must := _BY_KEY.get(condition["key"].text):
        for value in (*condition["values"], *condition["notValues"]):
            yield from must.check(value.text or None, value.path)
        if must is _ACCOUNT:
            for values in (condition["values"], condition["notValues"]):
                if values.size > _MAX_ACCOUNTS:
                    yield values.error(f"takes at most {_MAX_ACCOUNTS}.", must.code)


_NOT_EMPTY = Must(str, bool, "cannot be empty.", "policy-rule")
_ACCOUNT = Must(
    str,
    re.compile(r"(?=.{1,320}$)[^*/]+(?:/[^*/]+)?").fullmatch,
    "must be name or namespace/name, without *.",
    "service-account",
)
_ONE_STAR = Must(
    str,
    re.compile(r"\*?[^*]*|[^*]*\*").fullmatch,
    "can have one *, at its start or its end.",
    "trust-domain",
)
_NO_SLASH = Must(str, lambda text: "/" not in text, "a trust domain has no /.", "trust-domain")
_PORT_TEXT = Must(
    str,
    lambda text: re.fullmatch(r"0*[0-9]{1,5}", text) and int(text[-5:]) <= 65535,
    "must be one port number. There are no ranges, names or wildcards.",
    "invalid-port",
)
_PATH = Must(
    str,
    _is_path_template,
    "braces must be a whole segment {*} or {**}, of which the second comes last. The other "
    "segments then have no *.",
    "path-template",
)
_BY_KEY = {
    **dict.fromkeys(("source.ip", "remote.ip", "destination.ip"), IP_BLOCK),
    "destination.port": _PORT_TEXT,
    "source.serviceAccount": _ACCOUNT,
    "source.trustDomain": _ONE_STAR,
}
_POLICY_RULE: Rules = {
    "from.*": [_has_lists("source")],
    "from.*.source.*.*": [_NOT_EMPTY],
    **{f"from.*.source.{name}.*": [IP_BLOCK] for name in _IP_LISTS},
    "from.*.source.serviceAccounts.*": [_ACCOUNT],
    "from.*.source.notServiceAccounts.*": [_ACCOUNT],
    "from.*.source.trustDomains.*": [_ONE_STAR, _NO_SLASH],
    "from.*.source.notTrustDomains.*": [_ONE_STAR, _NO_SLASH],
    "to.*": [_has_lists("operation")],
    "to.*.operation.*.*": [_NOT_EMPTY],
    "to.*.operation.ports.*": [_PORT_TEXT],
    "to.*.operation.notPorts.*": [_PORT_TEXT],
    "to.*.operation.paths.*": [_PATH],
    "to.*.operation.notPaths.*": [_PATH],
    "when.*": [needs("values", "notValues", code="policy-rule"), _condition_values],
    "when.*.*.*": [_NOT_EMPTY],
    "when.*.key": [
        Must(
            str,
            lambda key: key in _KEYS or _INDEXED_KEY.fullmatch(key),
            "is no attribute that Istio knows, such as source.ip or request.headers[name].",
            "condition-key",
        )
    ],
}

RULES: dict[str, Rules] = {
    "AuthorizationPolicy": {**TARGETS, "spec": [_action], "spec.rules.*": [Table(_POLICY_RULE)]},
    "RequestAuthentication": {
        **TARGETS,
        "spec.jwtRules.*": [needs("issuer", "jwksUri", "jwks_uri", code="jwt-rule")],
        "spec.jwtRules.*.jwks": [
            Must(str, _is_key_set, "must be a JSON Web Key or key set.", "jwt-rule")
        ],
        "spec.jwtRules.*.timeout": [DURATION],
    },
}
