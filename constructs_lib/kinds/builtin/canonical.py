"""Rewrite a built-in object into what the API server stores.

The server decodes a built-in object into Go structs and encodes it again, and that changes values
in the same few ways for every kind.
"""

import base64
import json
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from importlib.resources import files
from typing import Any

from constructs_lib.errors import FieldPath
from constructs_lib.kinds.builtin.schemas import Shape
from constructs_lib.kinds.builtin.structure import EXTRA_FIELDS
from constructs_lib.objects.quantities import canonical_quantity
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import JsonObject

_COLLECTIONS = ("array", "map")
# Their Go types would keep a zero, but the server's own code drops or replaces it.
_CLEARED_WHEN_EMPTY = {
    "core.v1.Container": ("restartPolicy",),
    "core.v1.PersistentVolumeClaim": ("apiVersion", "kind"),
    "core.v1.PodSpec": ("hostnameOverride",),
    "core.v1.ServicePort": ("targetPort",),
}


@cache
def omitted_zeros() -> dict[str, list[str]]:
    """For each struct, the fields whose `false`, `0` or `""` the server drops.

    A field that is newer than the table keeps its zero: Kubernetes' conventions make every new
    optional scalar a pointer.
    """
    table: dict[str, list[str]] = json.loads(
        files(__package__).joinpath("omitted_zeros.json").read_bytes()
    )
    return table


def structs(
    value: Any, shape: Shape, path: FieldPath = ()
) -> Iterator[tuple[FieldPath, JsonObject, Shape]]:
    """Every struct in `value`, the outer ones first. The caller may change each as it comes."""
    if not isinstance(value, dict | list) or is_token(value):
        return
    if shape.type == "struct" and isinstance(value, dict):
        yield path, value, shape
        for name, item in value.items():
            if isinstance(item, dict | list) and name in shape.fields:
                yield from structs(item, shape.fields[name], (*path, name))
    elif shape.type in _COLLECTIONS and shape.element.type != "string":
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from structs(item, shape.element, (*path, key))


def unstored_zeros(manifest: JsonObject, shape: Shape) -> Iterator[FieldPath]:
    """The zeros and empty lists that the server stores as no value at all."""
    for path, struct, struct_shape in structs(manifest, shape):
        omitted = omitted_zeros().get(struct_shape.name, ())
        for name, value in struct.items():
            field = None if value or value is None else struct_shape.fields.get(name)
            # A port's key. A second apply with a blank one would add the port again.
            if field and name != "protocol" and (name in omitted or field.type == "array"):
                yield (*path, name)


def canonicalize(manifest: JsonObject, shape: Shape) -> None:
    """Drop what the server drops and respell what it respells, in place."""
    for _, struct, struct_shape in structs(manifest, shape):
        omitted = omitted_zeros().get(struct_shape.name, ())
        cleared = _CLEARED_WHEN_EMPTY.get(struct_shape.name, ())
        for name, value in list(struct.items()):
            if (field := struct_shape.fields.get(name)) is None:
                continue
            if not value and (name in omitted or name in cleared or _is_dropped_when_empty(field)):
                del struct[name]
            elif not is_token(value):
                struct[name] = _respelled(value, field)
        if rewrite := _REWRITES.get(struct_shape.name):
            rewrite(struct)
        if isinstance(struct.get(EXTRA_FIELDS), dict):
            struct.update(struct.pop(EXTRA_FIELDS))


def _is_dropped_when_empty(field: Shape) -> bool:
    # The server stores protobuf, which cannot tell an empty list, map or blob from none.
    return field.type in _COLLECTIONS or field.format == "byte"


def _respelled(value: Any, shape: Shape, in_map: bool = False) -> Any:
    if shape.type == "quantity":
        return canonical_quantity(value, whole_millis=in_map)
    if shape.format == "byte":
        return base64.b64encode(base64.b64decode(value)).decode()
    if shape.type == "integer":
        return int(value)
    if shape.type == "number" and abs(value) > 2**53:
        return int(Decimal(repr(float(value)))) if abs(float(value)) < 2**63 else float(value)
    if shape.type == "map" and (shape.element.type == "quantity" or shape.element.format):
        return {
            key: item if is_token(item) else _respelled(item, shape.element, in_map=True)
            for key, item in value.items()
        }
    return value


def _role_ref(reference: JsonObject) -> None:
    if reference.get("apiGroup") == "":
        reference["apiGroup"] = "rbac.authorization.k8s.io"


def _pod_spec(spec: JsonObject) -> None:
    # The old name is an alias, which the server overwrites with the new one.
    if "serviceAccount" in spec:
        spec.setdefault("serviceAccountName", spec.pop("serviceAccount"))


def _claim(claim: JsonObject) -> None:
    # A StatefulSet's claim templates are whole objects, and exports give them a status.
    claim.pop("status", None)


def _limit_range_item(item: JsonObject) -> None:
    if item.get("type") != "Container" or any(map(is_token, item.values())):
        return
    limits = item.get("max", {}) | item.get("default", {})
    requests = item.get("min", {}) | limits | item.get("defaultRequest", {})
    item.update({k: v for k, v in (("default", limits), ("defaultRequest", requests)) if v})


_REWRITES = {
    "core.v1.PodSpec": _pod_spec,
    "core.v1.PersistentVolumeClaim": _claim,
    "core.v1.LimitRangeItem": _limit_range_item,
    "rbac.v1.RoleRef": _role_ref,
}
