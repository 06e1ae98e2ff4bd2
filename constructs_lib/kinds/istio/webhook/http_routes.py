"""One HTTP route of a VirtualService."""

import re
from collections.abc import Iterator
from http import HTTPStatus

from constructs_lib.errors import Finding
from constructs_lib.kinds.istio.webhook import syntax
from constructs_lib.kinds.istio.webhook.common import (
    DURATION,
    HOST,
    LABELS,
    OPTIONAL_PORT,
    PERCENT,
    PORT,
    SUBSET,
)
from constructs_lib.objects.constraints import listed
from constructs_lib.objects.cursor import Cursor
from constructs_lib.objects.durations import parse_duration
from constructs_lib.objects.rules import (
    Keys,
    Must,
    Rule,
    Rules,
    Table,
    between,
    excludes,
    needs,
    rule,
)

_PSEUDO_HEADERS = (":method", ":scheme", ":authority", ":path", ":status")
_AUTHORITY = ("host", ":authority")
_METHODS = ("*", "GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "CONNECT", "OPTIONS", "TRACE")
_RETRY_CONDITIONS = """5xx gateway-error reset reset-before-request connect-failure retriable-4xx
    refused-stream retriable-status-codes retriable-headers envoy-ratelimited
    http3-post-connect-failure cancelled deadline-exceeded internal resource-exhausted
    unavailable"""
_GRPC_CODES = """OK CANCELLED UNKNOWN INVALID_ARGUMENT DEADLINE_EXCEEDED NOT_FOUND ALREADY_EXISTS
    PERMISSION_DENIED RESOURCE_EXHAUSTED FAILED_PRECONDITION ABORTED OUT_OF_RANGE UNIMPLEMENTED
    INTERNAL UNAVAILABLE DATA_LOSS UNAUTHENTICATED"""
_RETRY_ON = frozenset((*_RETRY_CONDITIONS.split(), *(str(each.value) for each in HTTPStatus)))
_MAX_BODY_BYTES = 1 << 20

is_claim = re.compile(r"@request\.auth\.claims(?:\..+|\[.+\])", re.IGNORECASE).fullmatch


@rule
def _one_answer(route: Cursor) -> Iterator[Finding]:
    if not route["delegate"].absent:
        yield from route.forbid(
            ("route", "redirect"), "cannot be set beside delegate.", "route-action"
        )
        return
    answers = [name for name in ("route", "redirect", "directResponse") if route[name].is_set]
    if not answers:
        message = "does nothing with a request. Add route, redirect, directResponse or delegate."
        yield route.error(message, "route-action")
        return
    others = answers[1:] if answers[0] == "route" else [*answers[1:], "fault", "rewrite"]
    yield from route.forbid(others, f"cannot be set beside {answers[0]}.", "route-action")
    if not route["mirror"].absent:
        yield from route.forbid(["mirrors"], "cannot be set beside mirror.", "route-action")


@rule
def _one_authority(route: Cursor) -> Iterator[Finding]:
    if not (request := route["headers"]["request"]).present:
        return
    written = [
        field
        for operation in ("set", "add")
        for name, field in request[operation].entries()
        if name.lower() in _AUTHORITY
    ]
    for field in [each for each in (route["rewrite"]["authority"], *written) if each.filled][1:]:
        yield field.error("the route sets the authority already. Keep one.", "header-operation")


@rule
def _weights(route: Cursor) -> Iterator[Finding]:
    targets = route["route"]
    if targets.size > 1 and all(each["weight"].empty for each in targets):
        message = "every weight is 0 or left out, so no destination gets traffic. Set them."
        yield targets.error(message, "zero-weights")


@rule
def _retries_need_attempts(retries: Cursor) -> Iterator[Finding]:
    if retries["attempts"].empty:
        for name in ("perTryTimeout", "retryOn", "retryRemoteLocalities"):
            if retries[name].present and retries[name].value != "":
                yield retries[name].error("needs attempts above 0 beside it.", "retries")


@rule
def _redirects_somewhere(redirect: Cursor) -> Iterator[Finding]:
    names = ("uri", "authority", "scheme", "port", "derivePort")
    if redirect["port"].absent and not any(redirect[name].is_set for name in names):
        yield redirect.error(f"needs {listed(names, 'or')}.", "redirect")


def _operations(*allowed: str) -> list[Rule]:
    return [
        Keys(_operation_name(*allowed)),
        Table(
            {
                "*": [
                    Must(
                        str,
                        syntax.is_header_value,
                        "has a control character, or a % that is neither doubled nor around one "
                        "of Envoy's variables.",
                        "header-value",
                    )
                ]
            }
        ),
    ]


def _operation_name(*allowed: str) -> Must:
    return Must(
        str,
        lambda n: n.lower() in allowed or (n.lower() not in ("", "host") and n[0] != ":"),
        "cannot be empty, host, or start with a colon. Only a request's authority can be set.",
        "header-operation",
    )


def _not_supported(code: str) -> Must:
    return Must(object, lambda _: False, "Istio does not support it. Remove it.", code)


_RE2 = "must be RE2 of 1 to 1,024 bytes, which has no look-around and no back-references."
_REGEX = Must(str, syntax.is_match_regex, _RE2, "invalid-regex")
_PREFIX = Must(str, bool, "cannot be empty.", "empty-match")
_TEXT_MATCH = Table({"regex": [_REGEX], "prefix": [_PREFIX]})
_HEADER_NAMES = Keys(
    Must(
        str,
        lambda name: syntax.is_header_name(name) or name in _PSEUDO_HEADERS or is_claim(name),
        "is not the name of a header or of a JWT claim.",
        "header-name",
    )
)
_STATUS = between(200, 600, "http-status")
_NAMESPACE = Must(
    str, lambda n: not n or syntax.is_label(n), "must be a namespace.", "invalid-label"
)
_HEADERS = Table(
    {
        "request.set": _operations(*_AUTHORITY),
        "request.add": _operations(*_AUTHORITY),
        "response.set": _operations(),
        "response.add": _operations(),
        "*.remove.*": [_operation_name()],
    }
)
_MATCH: Rules = {
    "uri.regex": [_REGEX],
    **{
        name: [_TEXT_MATCH]
        for name in ("scheme", "method", "authority", "headers.*", "queryParams.*")
    },
    "headers": [_HEADER_NAMES],
    "withoutHeaders": [_HEADER_NAMES],
    "withoutHeaders.*.prefix": [_PREFIX],
    "withoutHeaders.*.regex": [Must(str, lambda r: r == "*" or _REGEX.test(r), _RE2, _REGEX.code)],
    "port": [OPTIONAL_PORT],
    "sourceLabels": LABELS,
    "sourceNamespace": [_NAMESPACE],
}
_CORS_HEADER = Must(str, syntax.is_header_name, "must be the name of one header.", "header-name")
_CORS: Rules = {
    "allowOrigins.*": [needs("exact", "prefix", "regex", code="empty-match")],
    "allowOrigins.*.regex": [Must(str, lambda r: not r or _REGEX.test(r), _RE2, _REGEX.code)],
    "allowMethods.*": [
        Must(str, _METHODS.__contains__, f"must be {listed(_METHODS, 'or')}.", "cors")
    ],
    "allowHeaders.*": [_CORS_HEADER],
    "exposeHeaders.*": [_CORS_HEADER],
    "maxAge": [
        Must(str, lambda t: (parse_duration(t) or 0) % 1 == 0, "must be whole seconds.", "cors")
    ],
}
_FAULT: Rules = {
    "": [needs("abort", "delay", code="fault")],
    "abort.http2Error": [_not_supported("fault")],
    "abort.grpcStatus": [
        Must(str, _GRPC_CODES.split().__contains__, "must be a name such as UNAVAILABLE.", "fault")
    ],
    "abort.httpStatus": [_STATUS],
    "delay.exponentialDelay": [_not_supported("fault")],
    "delay.fixedDelay": [DURATION],
    "*.percentage.value": [
        PERCENT,
        Must(float, lambda n: not 0 < n < 0.0001, "must be 0, or at least 0.0001.", PERCENT.code),
    ],
}
_RETRIES: Rules = {
    "": [_retries_need_attempts],
    "attempts": [Must(int, (0).__le__, "cannot be negative.", "retries")],
    "backoff": [DURATION],
    "perTryTimeout": [DURATION],
    "retryOn": [
        Must(
            str,
            lambda text: not text or _RETRY_ON.issuperset(text.split(",")),
            'must be conditions or status codes, with commas and no spaces: "5xx,reset,429".',
            "retries",
        )
    ],
}
_REDIRECT: Rules = {
    "": [_redirects_somewhere],
    "port": [OPTIONAL_PORT],
    "redirectCode": [
        Must(int, lambda n: n // 100 == 3 or not n, "must be 300 to 399.", "redirect")
    ],
    "scheme": [Must(str, ("", "http", "https").__contains__, "must be http or https.", "redirect")],
}
_REWRITE: Rules = {
    "": [
        needs("uri", "uriRegexRewrite", "authority", code="rewrite"),
        excludes("uri", "uriRegexRewrite", code="rewrite"),
    ],
    "uriRegexRewrite": [needs("match", code="rewrite"), needs("rewrite", code="rewrite")],
    "uriRegexRewrite.match": _CORS["allowOrigins.*.regex"],
}
_TOO_LARGE = "must be at most 1 MiB."
_DIRECT_RESPONSE: Rules = {
    "status": [_STATUS],
    "body.string": [
        Must(
            str,
            lambda t: len(t.encode(errors="replace")) <= _MAX_BODY_BYTES,
            _TOO_LARGE,
            "response-body",
        )
    ],
    "body.bytes": [
        Must(
            str,
            lambda t: len(t.rstrip("=")) * 3 // 4 <= _MAX_BODY_BYTES,
            _TOO_LARGE,
            "response-body",
        )
    ],
}
_DESTINATION = Table(
    {
        "host": [HOST, Must(str, "*".__ne__, "must name a service.", HOST.code)],
        "subset": [
            Must(str, lambda name: not name or SUBSET.test(name), SUBSET.message, SUBSET.code)
        ],
        "port": [rule(lambda p: PORT.check(p["number"].number, p["number"].path))],
    }
)

DESTINATIONS: Rules = {
    "": [_weights],
    "route.*": [
        Table(
            {
                "destination": [_DESTINATION],
                "weight": [Must(int, (0).__le__, "cannot be negative.", "invalid-weight")],
                "headers": [_HEADERS],
            }
        )
    ],
}
"""For a route of any protocol."""

HTTP_ROUTE: Rules = {
    **DESTINATIONS,
    "": [_one_answer, _one_authority, _weights],
    "corsPolicy": [Table(_CORS)],
    "directResponse": [Table(_DIRECT_RESPONSE)],
    "fault": [Table(_FAULT)],
    "headers": [_HEADERS],
    "match.*": [Table(_MATCH)],
    "mirror": [_DESTINATION],
    "mirror_percent": [PERCENT],
    "mirrorPercent": [PERCENT],
    "mirrorPercentage.value": [PERCENT],
    "mirrors.*": [Table({"destination": [_DESTINATION], "percentage.value": [PERCENT]})],
    "redirect": [Table(_REDIRECT)],
    "retries": [Table(_RETRIES)],
    "rewrite": [Table(_REWRITE)],
    "timeout": [DURATION],
}
