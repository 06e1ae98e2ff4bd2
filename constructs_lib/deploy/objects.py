"""How the program names objects, and how it speaks."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

MARK_PREFIX = "constructs-lib/"
"""Starts the key of each annotation that the library adds to an object."""
DEFAULT_ALIAS = "constructs_lib"
"""Objects always name a `KubectlProvider` by an alias. Were that to leave the code, Terraform would
refuse to go on, where for a default provider it makes up one that reads ~/.kube/config."""

Key = tuple[str, str, str, str]


class Failure(Exception):
    """Stops the deploy. The text is for the user, and has no secret."""


class Ref(NamedTuple):
    """What it takes to find an object."""

    api_version: str
    kind: str
    namespace: str
    name: str

    @classmethod
    def of(cls, manifest: Mapping[str, Any]) -> Ref:
        """The object that a manifest declares."""
        metadata = manifest["metadata"]
        namespace = str(metadata.get("namespace") or "")
        return cls(manifest["apiVersion"], manifest["kind"], namespace, str(metadata["name"]))

    @classmethod
    def parse(cls, fields: Iterable[Any]) -> Ref:
        """From JSON, where a token may have made a number of a name."""
        return cls(*map(str, fields))

    @property
    def group(self) -> str:
        """Its API group."""
        return self.api_version.rpartition("/")[0]

    @property
    def key(self) -> Key:
        """Equal for one object. A provider takes no namespace for `default`."""
        return self.group, self.kind, self.namespace or "default", self.name

    def __str__(self) -> str:
        return f"{self.kind} {'/'.join(filter(None, (self.namespace, self.name)))}"


def say(text: str) -> None:
    """Show a line of progress at once."""
    print(text, flush=True)
