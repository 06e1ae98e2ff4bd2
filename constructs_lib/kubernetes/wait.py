"""What to wait for after an object is written."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from constructs_lib.errors import ConfigError
from constructs_lib.terraform.paths import parse_path


@dataclass(frozen=True, kw_only=True)
class Wait:
    """When an object counts as ready. Use one of the `for_` constructors.

    After an update, a condition that is still true from before satisfies a wait at once.
    """

    conditions: Mapping[str, str] = field(default_factory=dict)
    patterns: Mapping[str, str] = field(default_factory=dict)
    rollout: bool = False
    gives_up_on: str | None = None
    """A condition that, once true, means that the object will never be ready."""
    copies: Mapping[str, str] = field(default_factory=dict)
    """Text fields that a controller copies from others, both as plain dotted paths."""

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
