"""Derive a CustomResourceDefinition from a typed kind, for servers that lack the real one."""

import json
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic.fields import FieldInfo

from constructs_lib.objects import Kind
from constructs_lib.objects.model import Model
from constructs_lib.objects.values import JsonObject

_PRESERVE = "x-kubernetes-preserve-unknown-fields"
_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}
_NUMBER_LIMITS = {"ge": "minimum", "le": "maximum"}
_LIMITS = {
    "string": {"min_length": "minLength", "max_length": "maxLength", "pattern": "pattern"},
    "array": {"min_length": "minItems", "max_length": "maxItems"},
    "object": {"min_length": "minProperties", "max_length": "maxProperties"},
    "integer": _NUMBER_LIMITS,
    "number": _NUMBER_LIMITS,
}


def derive_crd(kind: type[Kind]) -> JsonObject:
    """A structural CRD that serves each of the kind's versions, with a free-form status.

    It has the model's fields, types, enums and bounds, but none of its rules. A partial model
    keeps only the fields that it knows: Terraform cannot manage part of a free-form object.
    """
    traits = kind.traits
    plural = traits.plural or f"{traits.kind.lower()}s"
    schema = _object(kind, without=set(Kind.model_fields))
    schema["properties"] |= {
        "apiVersion": {"type": "string"},
        "kind": {"type": "string"},
        "metadata": {"type": "object"},
        "status": {"type": "object", _PRESERVE: True},
    }
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{traits.group}"},
        "spec": {
            "group": traits.group,
            "scope": "Namespaced" if traits.namespaced else "Cluster",
            "names": {"kind": traits.kind, "plural": plural, "singular": traits.kind.lower()},
            "versions": [
                {
                    "name": version,
                    "served": True,
                    "storage": version == traits.versions[0],
                    "schema": {"openAPIV3Schema": schema},
                    "subresources": {"status": {}},
                }
                for version in traits.versions
            ],
        },
    }


def _object(model: type[Model], without: set[str]) -> JsonObject:
    fields = {f.alias or name: f for name, f in model.model_fields.items() if name not in without}
    properties = {name: _limited(_schema(f.annotation), f.metadata) for name, f in fields.items()}
    required = [name for name, field in fields.items() if field.is_required()]
    return {"type": "object", "properties": properties} | (
        {"required": required} if required else {}
    )


def _schema(annotation: Any) -> JsonObject:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _limited(_schema(arguments[0]), list(arguments[1:]))
    if origin in (Union, UnionType):
        branches = [_schema(branch) for branch in arguments if branch is not NoneType]
        if len(branches) == 1:
            return branches[0]
        if {branch.get("type") for branch in branches} == {"integer", "string"}:
            return {"x-kubernetes-int-or-string": True}
    elif origin is Literal:
        return {"type": _TYPES[type(arguments[0])], "enum": list(arguments)}
    elif origin is list:
        return {"type": "array", "items": _schema(arguments[0])}
    elif origin is dict:
        values = _schema(arguments[1])
        # A Terraform map has one type for all its values, which free-form parts would break.
        if _PRESERVE in json.dumps(values):
            return {"type": "object", _PRESERVE: True}
        return {"type": "object", "additionalProperties": values}
    elif annotation in _TYPES:
        return {"type": _TYPES[annotation]}
    elif isinstance(annotation, type) and issubclass(annotation, Model):
        return _object(annotation, without=set(Model.model_fields))
    return {_PRESERVE: True}


def _limited(schema: JsonObject, metadata: list[Any]) -> JsonObject:
    for entry in metadata:
        if isinstance(entry, FieldInfo):
            _limited(schema, entry.metadata)
            continue
        for attribute, keyword in _LIMITS.get(schema.get("type", ""), {}).items():
            if (limit := getattr(entry, attribute, None)) is not None:
                schema[keyword] = limit
    return schema
