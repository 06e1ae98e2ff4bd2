"""What to wait for after an object is written."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from constructs_lib.errors import ConfigError
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.paths import parse_path


@dataclass(frozen=True)
class Wait:
    """The provider's own wait. Use one of the `for_` constructors.

    A wait that times out on creation taints the object, and the next deploy replaces it. After an
    update, a condition that is still true from before satisfies it at once.
    """

    block: JsonObject

    @classmethod
    def for_condition(cls, condition: str, *more: str, status: str = "True") -> Self:
        """Until each of these `status.conditions` has the status."""
        return cls({"condition": [{"type": each, "status": status} for each in (condition, *more)]})

    @classmethod
    def for_fields(cls, patterns: Mapping[str, str]) -> Self:
        """Until each field matches its regular expression; `*` matches any value."""
        if not patterns:
            raise ConfigError("Wait.for_fields: name at least one field.")
        for path in patterns:
            # The provider reads the path only after it has made the object, and then loses it.
            parse_path(path)
        return cls({"fields": dict(patterns)})

    @classmethod
    def for_rollout(cls) -> Self:
        """Until a Deployment, StatefulSet or DaemonSet has rolled out."""
        return cls({"rollout": True})
