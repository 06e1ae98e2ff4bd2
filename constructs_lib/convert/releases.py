"""The arguments of a `HelmRelease` that adopts what a `helm_release` in a state stands for."""

import json
from dataclasses import dataclass
from typing import Any

from constructs_lib.convert.values import Call
from constructs_lib.deploy.state import Instance
from constructs_lib.documents.streams import parse_yaml
from constructs_lib.errors import FieldPath
from constructs_lib.objects.values import JsonObject, dig, leaves, select
from constructs_lib.review.fields.comparison import Hidden
from constructs_lib.review.fields.secrecy import concealed

# What the provider puts in place of a `set_sensitive` value, where it understands the name.
_CLOAKED = "(sensitive value)"


@dataclass(frozen=True)
class ReleaseArguments:
    """Everything but the provider."""

    name: str
    namespace: str
    options: JsonObject
    values: JsonObject
    secret_paths: list[FieldPath]
    """The texts in `values` that become variables."""
    secret_layers: list[int]
    """The elements of the resource's `values` that are sensitive. Each becomes one variable."""


def is_convertible(instance: Instance) -> bool:
    """Whether a resource is a release that its state tells everything about."""
    given = instance.attributes
    return (
        instance.type == "helm_release"
        and _values(given) is not None
        and not (given.get("postrender") or given.get("set_wo_revision"))
    )


def release_arguments(instance: Instance) -> ReleaseArguments:
    """From the values that Helm has merged, so that no `set` has to be parsed again."""
    given, values = instance.attributes, _values(instance.attributes) or {}
    marked = {path[:2] for path in instance.marked}

    def is_marked(name: str, index: int) -> bool:
        return not marked.isdisjoint([(name,), (name, index)])

    layers = [
        index for index, _ in enumerate(given.get("values") or ()) if is_marked("values", index)
    ]
    for index in layers:
        for layer in parse_yaml(given["values"][index], "values", repeated=[]):
            values = _without(values, layer)
    secrets = {
        str(text)
        for name in ("set", "set_sensitive")
        for (index, _), text in select(given.get(name), "*.value")
        if text and (name == "set_sensitive" or is_marked(name, int(index)))
    }
    # Helm has taken the backslashes out.
    secrets |= {each.replace("\\", "") for each in secrets} | {_CLOAKED}
    values = {key: item for key, item in values.items() if not ("[" in key and item == _CLOAKED)}
    hidden = [p for p, item in leaves(concealed(values, (), secrets)) if isinstance(item, Hidden)]
    options = {
        **_source(given),
        "release": given["name"],
        "namespace": given["namespace"],
        "create_namespace": given.get("create_namespace") or None,
        "wait": False if given.get("wait") is False else None,
        "timeout": Call("datetime", "timedelta", keywords={"seconds": given.get("timeout") or 300}),
        "adopt": True,
    }
    options = {name: value for name, value in options.items() if value is not None}
    return ReleaseArguments(given["name"], given["namespace"], options, values, hidden, layers)


def _values(given: JsonObject) -> JsonObject | None:
    # Before version 3 of the provider, `metadata` is a list.
    text = dig(given, "metadata", "values") or dig(given, "metadata", 0, "values")
    return (json.loads(text) or {}) if text else None


def _source(given: JsonObject) -> JsonObject:
    chart, repository = given["chart"], given.get("repository") or ""
    if repository.startswith("oci://"):
        chart, repository = f"{repository.rstrip('/')}/{chart}", ""
    if "://" in repository or chart.startswith("oci://"):
        return {"chart": chart, "repo": repository or None, "version": given["version"]}
    return {"chart": "/".join(filter(None, (repository, chart)))}


def _without(values: JsonObject, layer: Any) -> JsonObject:
    """The values that did not come from a layer."""
    if not isinstance(layer, dict):
        return values
    kept = {
        key: _without(item, layer.get(key)) if isinstance(item, dict) else item
        for key, item in values.items()
        if key not in layer or layer[key] != item
    }
    return {key: item for key, item in kept.items() if item != {} or key not in layer}
