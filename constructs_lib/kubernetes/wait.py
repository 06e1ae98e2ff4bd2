"""What to wait for after an object is written."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from datetime import timedelta
from typing import Self

from constructs_lib.errors import ConfigError
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.paths import parse_path


@dataclass(frozen=True)
class Wait:
    """When an object counts as ready. Use one of the `for_` constructors.

    After an update, a wait goes on until `status.observedGeneration` has caught up. Where an object
    has none, a condition that is still true from before satisfies it at once.

    Args:
        block: The `wait` block of a `kubernetes_manifest`, with `condition`, `fields` or
            `rollout`. It works under either provider.
    """

    block: JsonObject = field(default_factory=dict)
    _: KW_ONLY
    conditions: Mapping[str, str] = field(default_factory=dict)
    patterns: Mapping[str, str] = field(default_factory=dict)
    rollout: bool = False
    gives_up_on: str | None = None
    """A condition that, once true, means that the object will never be ready."""
    copies: Mapping[str, str] = field(default_factory=dict)
    """Fields that must equal others, both as plain dotted paths."""
    stable_for: timedelta | None = None
    """How long all of that must hold."""

    def __post_init__(self) -> None:
        if unknown := sorted(self.block.keys() - {"condition", "fields", "rollout"}):
            message = f"takes condition, fields and rollout, not {unknown[0]}."
            raise ConfigError(f"Wait: block: {message}")
        given = self.block.get("condition") or []
        given = [given] if isinstance(given, Mapping) else given
        conditions = self.conditions or {each["type"]: each.get("status", "True") for each in given}
        patterns = self.patterns or self.block.get("fields") or {}
        rollout = self.rollout or self.block.get("rollout") or False
        parts = {
            "condition": [{"type": name, "status": value} for name, value in conditions.items()],
            "fields": dict(patterns),
            "rollout": rollout,
        }
        block = {name: part for name, part in parts.items() if part}
        vars(self).update(block=block, conditions=conditions, patterns=patterns, rollout=rollout)

    @classmethod
    def for_condition(cls, condition: str, *more: str, status: str = "True") -> Self:
        """Until each of these `status.conditions` has the status."""
        return cls(conditions=dict.fromkeys((condition, *more), status))

    @classmethod
    def for_fields(cls, patterns: Mapping[str, str]) -> Self:
        """Until each field matches its regular expression; `*` matches any value."""
        if not patterns:
            raise ConfigError("Wait.for_fields: name at least one field.")
        for path in patterns:
            parse_path(path)
        return cls(patterns=dict(patterns))

    @classmethod
    def for_rollout(cls) -> Self:
        """Until a Deployment, StatefulSet or DaemonSet has rolled out."""
        return cls(rollout=True)
