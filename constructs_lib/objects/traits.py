"""What is special about a kind, so that `Manifest` and `Bundle` need no special cases."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, TypeAlias

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.objects.metadata import is_dns_subdomain
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import JsonObject

StackCheck: TypeAlias = Callable[
    [Sequence[JsonObject], Mapping[str, str]], Iterable[tuple[int, Finding]]
]
"""Takes a cluster's objects and the facts declared about it; gives findings by object index."""


@dataclass(frozen=True, kw_only=True)
class Traits:
    """A kind's facts and behaviour. Subclass it to add rules; every hook sees the wire form."""

    group: str
    kind: str
    namespaced: bool | None
    """None when nothing says whether the kind has a namespace."""
    plural: str = ""
    versions: tuple[str, ...] = ()
    """The served versions, the default first."""

    adopt_only: ClassVar[bool] = False
    """Something else creates the object, so it can only be adopted."""
    protected: ClassVar[bool] = False
    """The object holds other people's data, so deleting it needs consent."""
    default_namespace: ClassVar[str | None] = None
    """The one namespace that the kind works in, where there is one."""
    hides_metadata: ClassVar[bool] = False
    """The CRD does not list `metadata`, so the provider's lookups leave it out."""
    wait_condition: ClassVar[str | None] = None
    """A condition that must be true before the object is of any use."""

    def check_name(self, name: str) -> Iterable[Finding]:
        """Findings about a literal `metadata.name`."""
        if not is_token(name) and not is_dns_subdomain(name):
            message = "must be at most 253 lower-case letters, digits and inner '-' and '.'."
            yield Finding(("metadata", "name"), message)

    def check(self, manifest: JsonObject) -> Iterable[Finding]:
        """Rules beyond field types, on the object as declared. Any value may be a token."""
        return ()

    def stack_check(self) -> StackCheck | None:
        """A check across objects. Kinds that return the same function share one run of it."""
        return None

    def canonicalize(self, manifest: JsonObject) -> Iterable[Finding]:
        """Rewrite `manifest` in place into what the server would store, and report any loss."""
        return ()

    def with_server_defaults(self, manifest: JsonObject) -> JsonObject:
        """A copy that spells out the defaults that Terraform would carry over by list position."""
        return manifest

    def computed_paths(self, manifest: JsonObject) -> Iterable[FieldPath]:
        """Fields of the canonical manifest that the server or a controller writes."""
        return ()

    def map_paths(self, manifest: JsonObject) -> Iterable[FieldPath]:
        """Declared string maps outside lists. On an adopted object others own keys in them."""
        return ()

    def immutable_paths(self, manifest: JsonObject) -> Iterable[FieldPath]:
        """Fields that the server refuses to change, so that a change must replace the object."""
        return ()

    def pod_template_path(self, manifest: JsonObject) -> FieldPath | None:
        """Where a workload keeps its pod template."""
        return None

    def forces_conflicts(self, manifest: JsonObject) -> bool:
        """Whether a controller takes over declared fields, which an apply must then take back."""
        return False
