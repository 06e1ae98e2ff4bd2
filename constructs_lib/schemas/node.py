"""One part of a CRD's structural schema, and the defaults that it gives."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import copied
from constructs_lib.schemas.cel import TooLong

MOST_LEVELS = 100


class Node:
    """A schema. Its parts are read when a value first reaches them."""

    def __init__(self, schema: Any, level: int = 0) -> None:
        if level > MOST_LEVELS:
            raise TooLong(f"it nests more than {MOST_LEVELS} levels deep, which is the limit")
        given = schema if isinstance(schema, Mapping) and not is_token(schema) else {}
        self.keywords: dict[str, Any] = {k: v for k, v in given.items() if not is_token(v)}
        self.type: str | None = self.keywords.get("type")
        self.is_nullable = bool(self.keywords.get("nullable"))
        self.is_whole_object = not level or "x-kubernetes-embedded-resource" in self.keywords
        self.keeps_unknown = (
            not given
            or any(
                given.get(name)
                for name in ("x-kubernetes-preserve-unknown-fields", "additionalProperties")
            )
            or is_token(given.get("properties"))
        )
        self._level = level

    def part(self, schema: Any) -> "Node":
        """A schema inside this one."""
        return Node(schema, self._level + 1)

    @cached_property
    def properties(self) -> dict[str, "Node"]:
        """The fields that it lists."""
        return {name: self.part(each) for name, each in self.keywords.get("properties", {}).items()}

    @cached_property
    def element(self) -> "Node | None":
        """A list's elements, or a map's values."""
        inner = self.keywords.get("items") or self.keywords.get("additionalProperties")
        return self.part(inner) if isinstance(inner, Mapping) else None

    @cached_property
    def alternatives(self) -> dict[str, list["Node"]]:
        """Its `allOf`, `anyOf`, `oneOf` and `not`."""
        found = {n: self.keywords[n] for n in ("allOf", "anyOf", "oneOf") if self.keywords.get(n)}
        found |= {"not": [self.keywords["not"]]} if "not" in self.keywords else {}
        return {name: list(map(self.part, schemas)) for name, schemas in found.items()}

    @cached_property
    def rules(self) -> list[dict[str, Any]]:
        """Its own CEL rules."""
        return list(self.keywords.get("x-kubernetes-validations", ()))

    @cached_property
    def _defaults(self) -> dict[str, Any]:
        fields = self.properties.items()
        return {name: n.keywords["default"] for name, n in fields if "default" in n.keywords}

    def child(self, key: str) -> "Node | None":
        """The schema of a field of a map."""
        return self.properties.get(key) or self.element

    def defaulted(self, value: Any) -> Any:
        """A value with its defaults, and without the nulls that the server drops."""
        if value is None and not self.is_nullable:
            value = copied(self.keywords.get("default"))
        if not isinstance(value, dict | list) or is_token(value):
            return value
        if isinstance(value, list):
            return list(map(self.element.defaulted, value)) if self.element else value
        filled = {}
        for key, given in (self._defaults | value).items():
            child = self.child(key)
            item = child.defaulted(given) if child else given
            if item is not None or child is None or child.is_nullable:
                filled[key] = item
        return filled
