"""Checks of the routes within one VirtualService."""

import json
from collections.abc import Iterator
from typing import Any

from constructs_lib.errors import Finding
from constructs_lib.kinds.istio.analysis.mesh import Found, Mesh
from constructs_lib.objects.tokens import contains_token, is_token
from constructs_lib.objects.values import JsonObject, dig

_NOT_CONDITIONS = ("name", "statPrefix")
_ENCODER = json.JSONEncoder(sort_keys=True, default=str)
_ANY_URI = ({"prefix": "/"}, {"prefix": ""}, {"regex": ".*"}, {"regex": "/.*"})


def _conditions(match: JsonObject) -> JsonObject:
    conditions = {k: v for k, v in match.items() if v and k not in _NOT_CONDITIONS}
    if "uri" not in conditions or conditions["uri"] in _ANY_URI:
        conditions.pop("uri", None)
        conditions.pop("ignoreUriCase", None)
    return conditions


def _key(conditions: JsonObject) -> str:
    return _ENCODER.encode(conditions) if conditions else ""


def _as_broad_or_broader(conditions: JsonObject) -> Iterator[JsonObject]:
    """Some of the matches that take every request that `conditions` takes."""
    others = {k: v for k, v in conditions.items() if k not in ("uri", "ignoreUriCase")}
    yield from ({}, others, conditions)
    if "uri" not in conditions:
        return
    case = {"ignoreUriCase": True} if "ignoreUriCase" in conditions else {}
    yield {"uri": conditions["uri"], **case}
    path = dig(conditions, "uri", "prefix") or dig(conditions, "uri", "exact")
    for length in range(1, len(path) + 1) if isinstance(path, str) else ():
        shorter = {"uri": {"prefix": path[:length]}, **case}
        yield from (shorter, {**others, **shorter}) if others else (shorter,)


def _matches(route: Any) -> list[JsonObject | None]:
    """A route's alternatives. One that depends on a token is None."""
    matches = (route.get("match") or [{}]) if isinstance(route, dict) else None
    if not isinstance(matches, list) or is_token(matches):
        return [None]
    return [
        _conditions(match) if isinstance(match, dict) and not contains_token(match) else None
        for match in matches
    ]


def shadowed_routes(mesh: Mesh) -> Found:
    """A route, or one of its matches, whose requests are all taken by earlier routes."""
    for service in mesh.all("VirtualService"):
        for protocol in ("http", "tcp", "tls"):
            if dig(service.spec, protocol, 1) is None:
                continue
            taken_by: dict[str, str | int] = {}
            for at, route in service.select(f"{protocol}.*"):
                matches = _matches(route)
                takers = [_taker(match or {}, taken_by) for match in matches]
                if None not in takers and not _under_fault(route, service.spec[protocol], takers):
                    earlier = f"{protocol}[{takers[0]}]"
                    message = (
                        f"is never reached: routes are tried in order, and {earlier} takes its "
                        f"requests. Move it in front of {earlier}."
                    )
                    yield service, Finding.warning(at, message, "shadowed-route")
                elif len(takers) > 1 and None in takers:
                    for index, taker in enumerate(takers):
                        if taker is not None:
                            message = f"never applies: {protocol}[{taker}] takes its requests."
                            where = (*at, "match", index)
                            yield service, Finding.warning(where, message, "shadowed-match")
                # What a delegate does not match goes on to the next route.
                if dig(route, "delegate") is None:
                    for match in matches:
                        if match is not None:
                            taken_by.setdefault(_key(match), at[-1])


def _under_fault(route: Any, routes: list[Any], takers: list[Any]) -> bool:
    """A copy of a route with a fault added is put in front of it for the length of a test."""
    earlier = routes[takers[0]]
    if "fault" not in earlier or not isinstance(route, dict):
        return False
    return bool({**route, "fault": earlier["fault"]} == earlier)


def _taker(conditions: JsonObject, taken_by: dict[str, str | int]) -> str | int | None:
    keys = map(_key, _as_broad_or_broader(conditions)) if taken_by else ()
    return next((taken_by[key] for key in keys if key in taken_by), None)
