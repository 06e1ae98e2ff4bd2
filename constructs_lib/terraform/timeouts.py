"""How long Terraform waits for a resource."""

from dataclasses import dataclass
from datetime import timedelta

from constructs_lib.errors import ConfigError
from constructs_lib.objects.durations import format_duration


@dataclass(frozen=True, kw_only=True)
class Timeouts:
    """Limits for each operation. One that is left out stays at the provider's default."""

    create: timedelta | None = None
    update: timedelta | None = None
    delete: timedelta | None = None

    def __post_init__(self) -> None:
        for name, limit in vars(self).items():
            if limit is not None and not (isinstance(limit, timedelta) and limit > timedelta(0)):
                raise ConfigError(f"Timeouts: {name}: must be a positive timedelta.")

    def block(self) -> dict[str, str]:
        """The `timeouts` block."""
        return {name: format_duration(limit) for name, limit in vars(self).items() if limit}
