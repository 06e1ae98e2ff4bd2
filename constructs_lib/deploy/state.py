"""The managed resources in a Terraform state, from its file or from `terraform show -json`."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from constructs_lib.errors import ConfigError, FieldPath
from constructs_lib.objects.values import JsonObject, dig, leaves

SOURCE = "terraform state pull"
_HOW = f"Pass a .tfstate file, or the output of `{SOURCE}`."
_PROVIDER = re.compile(r'(?:(.+)\.)?provider\["(.+)"\](?:\.(.+))?')
_KEY = re.compile(r'\[(?:[0-9]+|"(?:\\.|[^"\\])*")\]')


@dataclass(frozen=True)
class Instance:
    """One instance of a resource."""

    address: str
    type: str
    attributes: JsonObject
    marked: list[FieldPath]
    """The attributes that are sensitive."""
    provider_source: str
    """Such as `alekc/kubectl`."""
    provider_alias: str = ""
    """Tells the provider's configurations apart. `terraform show` leaves it out."""
    is_tainted: bool = False
    is_deposed: bool = False
    """Its replacement is unfinished."""
    is_deleted_last: bool = False

    @property
    def resource(self) -> str:
        """The address without any key."""
        return _KEY.sub("", self.address)


def parse_state(data: bytes) -> list[Instance]:
    """The instances in a state. An error never quotes it, since it holds secrets in clear."""
    try:
        state = json.loads(data)
    except (ValueError, RecursionError):
        raise ConfigError(
            f"the input is {'not JSON' if data.strip() else 'empty'}. {_HOW}"
        ) from None
    try:
        if "encrypted_data" in state:
            raise ConfigError("the state is encrypted. Pass the output of `tofu state pull`.")
        if state.get("version") == 4:
            return [each for resource in state["resources"] for each in _stored(resource)]
        if "format_version" in state and "planned_values" not in state:
            return list(_shown(dig(state, "values", "root_module") or {}))
    except (KeyError, TypeError, AttributeError):
        pass
    raise ConfigError(f"the input is JSON, but not a state of Terraform 0.13 or later. {_HOW}")


def _stored(resource: JsonObject) -> Iterator[Instance]:
    if resource["mode"] != "managed":
        return
    address = ".".join(filter(None, (resource.get("module"), resource["type"], resource["name"])))
    provider = _PROVIDER.fullmatch(resource["provider"])
    if provider is None:
        raise KeyError("provider")
    module, source, alias = provider.groups("")
    for instance in resource["instances"]:
        attributes = dict(instance.get("attributes") or {})
        if resource["type"] == "kubernetes_manifest" and attributes.get("manifest"):
            attributes["manifest"] = attributes["manifest"]["value"]
        yield Instance(
            address=address + _index(instance.get("index_key")),
            type=resource["type"],
            attributes=attributes,
            marked=[tuple(map(_step, path)) for path in instance.get("sensitive_attributes") or ()],
            provider_source=source.partition("/")[2],
            provider_alias="_".join(filter(None, (*module.split(".")[1::2], alias))),
            is_tainted=instance.get("status") == "tainted",
            is_deposed=bool(instance.get("deposed")),
            is_deleted_last=bool(instance.get("create_before_destroy")),
        )


def _shown(module: JsonObject) -> Iterator[Instance]:
    for resource in module.get("resources", ()):
        if resource["mode"] == "managed":
            yield Instance(
                address=resource["address"],
                type=resource["type"],
                attributes=dict(resource["values"]),
                marked=[p for p, mark in leaves(resource.get("sensitive_values")) if mark is True],
                provider_source=resource["provider_name"].partition("/")[2],
                is_tainted=bool(resource.get("tainted")),
                is_deposed=bool(resource.get("deposed_key")),
            )
    for child in module.get("child_modules", ()):
        yield from _shown(child)


def _index(key: str | int | None) -> str:
    if key is None:
        return ""
    quoted = json.dumps(key, ensure_ascii=False)
    return f"[{quoted.replace('${', '$${').replace('%{', '%%{')}]"


def _step(step: JsonObject) -> str | int:
    value: str | int = step["value"]["value"] if step["type"] == "index" else step["value"]
    return value
