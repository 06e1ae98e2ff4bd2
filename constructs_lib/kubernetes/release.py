"""What a `HelmRelease` adds to the intent of its resource."""

from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from constructs_lib.kinds.builtin.layers import CRD
from constructs_lib.objects import Identity
from constructs_lib.objects.values import JsonObject

if TYPE_CHECKING:
    from constructs_lib.charts.archive import Archive
    from constructs_lib.charts.preview import Preview


@dataclass(frozen=True, eq=False, kw_only=True)
class Release:
    """`HelmRelease`'s options, which say what each means."""

    archive: "Archive"
    values: list[Any]
    preview: "Preview"
    creates_namespace: bool
    waits: bool
    timeout: timedelta
    takes_ownership: bool

    @property
    def crds(self) -> list[JsonObject]:
        """Those under `crds/`, and those among the templates."""
        templated = (each for each in self.preview.objects if Identity.of(each)[:2] == CRD)
        return [*self.preview.crds, *templated]

    @property
    def namespaces(self) -> set[str]:
        """Those among the templates."""
        identities = map(Identity.of, self.preview.objects)
        return {each.name for each in identities if each[:2] == ("", "Namespace")}
