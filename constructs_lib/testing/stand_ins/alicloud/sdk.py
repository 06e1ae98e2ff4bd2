"""How Terraform's plugin SDK, which the alicloud provider is built on, makes a plan.

It does not tell null from an empty value. An argument that is left out gets its default, or keeps
its value if it is computed, or else is emptied.
"""

import json
from typing import Any

from constructs_lib.objects.values import JsonObject
from constructs_lib.testing.stand_ins.alicloud.schema import UNKNOWN, is_unknown


def without_zeros(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: kept for key, item in value.items() if (kept := without_zeros(item))}
    return [without_zeros(item) for item in value] if isinstance(value, list) else value


def differs(old: Any, new: Any, limits: JsonObject | None = None) -> bool:
    old, new = (without_zeros(each) or None for each in (old, new))
    if (limits or {}).get("type") == "set" and isinstance(old, list) and isinstance(new, list):
        old, new = (
            sorted(json.dumps(i, sort_keys=True, default=str) for i in s) for s in (old, new)
        )
    return bool(old != new)


def planned(
    block: JsonObject, fields: JsonObject, prior: JsonObject | None, config: JsonObject
) -> JsonObject:
    """The planned state of a resource, or of one of its nested blocks."""
    result = dict(config)
    for name, attribute in block.get("attributes", {}).items():
        limits, old = fields.get(name, {}), (prior or {}).get(name)
        new = limits.get("default") if config[name] is None else config[name]
        if new is None and attribute.get("computed"):
            new = old if prior else UNKNOWN
        result[name] = new if not prior or differs(old, new, limits) else old
    for name, nested in block.get("block_types", {}).items():
        if name not in fields or is_unknown(config[name]):
            continue
        limits, old = fields[name], (prior or {}).get(name) or []
        new = [
            planned(nested["block"], limits["fields"], old[i] if i < len(old) else None, item)
            for i, item in enumerate(config[name])
        ]
        is_kept = (limits.get("computed") and not new) or not differs(old, new, limits)
        result[name] = old if is_kept else new
    return result


def replaces(limits: JsonObject, old: Any, new: Any) -> bool:
    """Whether this change to one argument needs a new resource."""
    if not differs(old, new, limits):
        return False
    if "fields" not in limits or limits["type"] == "map" or is_unknown(new):
        return bool(limits.get("force_new"))
    old, new = old or [], new or []
    if limits.get("force_new") and len(old) != len(new):
        return True
    return any(
        replaces(inner, before.get(name), after.get(name))
        for before, after in zip(old, new, strict=False)
        for name, inner in limits["fields"].items()
    )
