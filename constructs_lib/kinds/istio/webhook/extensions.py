"""EnvoyFilter, Telemetry and the plugins."""

import re
from collections.abc import Iterator

from constructs_lib.errors import Finding
from constructs_lib.kinds.istio.webhook.common import TARGETS
from constructs_lib.objects.cursor import Cursor
from constructs_lib.objects.regexes import compiles
from constructs_lib.objects.rules import Keys, Must, Rules, rule
from constructs_lib.objects.values import leaves
from constructs_lib.schemas.cel import is_cel

_MATCHED_BY = {
    **dict.fromkeys(("LISTENER", "FILTER_CHAIN", "NETWORK_FILTER", "HTTP_FILTER"), "listener"),
    **dict.fromkeys(("ROUTE_CONFIGURATION", "VIRTUAL_HOST", "HTTP_ROUTE"), "routeConfiguration"),
    "CLUSTER": "cluster",
}
_CONNECTION_MANAGERS = (
    "envoy.filters.network.http_connection_manager",
    "envoy.http_connection_manager",
)
_V2_TYPE = re.compile(
    r"type\.googleapis\.com/envoy\.(?:api|config\.filter\.[\w.]+)\.v2(?:alpha1?)?\..+"
)


@rule
def _patch(entry: Cursor) -> Iterator[Finding]:
    match, patch = entry["match"], entry["patch"]
    if match["context"].unknown or match["context"].text == "WAYPOINT":
        return
    for field in (entry["applyTo"], patch["operation"]):
        if field.empty or field.text == "INVALID":
            yield field.error("is required, and cannot be INVALID.", "envoy-patch")
    if patch["value"].absent and patch["operation"].text not in ("", "REMOVE"):
        yield patch["value"].error("is required unless the operation is REMOVE.", "envoy-patch")
    if (version := match["proxy"]["proxyVersion"]).text and not compiles(version.text):
        yield version.error("must be RE2, which has no look-around.", "invalid-regex")
    for path, name in leaves(patch["value"].value, patch["value"].path):
        is_type = path[-2:] in (("typed_config", "@type"), ("typedConfig", "@type"))
        if is_type and _V2_TYPE.fullmatch(str(name)):
            yield Finding(
                path, "Envoy no longer has its v2 types. Use the v3 one.", code="envoy-patch"
            )
    if wanted := _MATCHED_BY.get(target := entry["applyTo"].text):
        others = sorted(set(_MATCHED_BY.values()) - {wanted})
        yield from match.forbid(others, f"{target} is matched by {wanted}.", "envoy-match")
    if wanted == "listener" and (outer := match["listener"]["filterChain"]["filter"]).present:
        inner = outer["subFilter"]
        for each in (each for each in (outer, inner) if each.present and each["name"].empty):
            yield each.error("needs a name.", "envoy-match")
        is_inside = outer["name"].text in ("", *_CONNECTION_MANAGERS)
        if inner.present and (target != "HTTP_FILTER" or not is_inside):
            message = f"needs applyTo HTTP_FILTER, and the filter {_CONNECTION_MANAGERS[0]}."
            yield inner.error(message, "envoy-match")


@rule
def _upsert_has_a_value(override: Cursor) -> Iterator[Finding]:
    if override["operation"].absent and override["value"].empty:
        yield override["value"].error(
            "is required unless the operation is REMOVE.", "telemetry-tag"
        )


RULES: dict[str, Rules] = {
    "EnvoyFilter": {"spec.configPatches.*": [_patch]},
    "Telemetry": {
        **TARGETS,
        "spec.accessLogging.*.filter.expression": [
            Must(
                str,
                is_cel,
                "is not CEL. Check its quotes, brackets and operators.",
                "invalid-cel",
            )
        ],
        "spec.metrics.*.overrides.*.tagOverrides.*": [_upsert_has_a_value],
        "spec.tracing.*.customTags": [
            Keys(Must(str, bool, "a tag needs a name.", "telemetry-tag"))
        ],
    },
    "TrafficExtension": TARGETS,
    "WasmPlugin": TARGETS,
}
