"""What a `HelmRelease` tells its delivery."""

from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from constructs_lib.charts.archive import Archive
    from constructs_lib.charts.preview import Preview


@dataclass(frozen=True, eq=False, kw_only=True)
class HelmOptions:
    """`HelmRelease`'s options, which say what each means."""

    archive: "Archive"
    values: list[Any]
    preview: "Preview"
    creates_namespace: bool
    waits: bool
    timeout: timedelta
    takes_ownership: bool
