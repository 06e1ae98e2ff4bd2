"""How the program names objects and reaches into them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

Json = dict[str, Any]
DEFAULT_ALIAS = "constructs_lib"
MARK_PREFIX = "constructs-lib/"


class Failure(Exception):
    """Stops the deploy. The text is for the user, and has no secret."""


class Ref(NamedTuple):
    """What kubectl needs to find an object."""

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
    def parse(cls, fields: list[Any]) -> Ref:
        """From the program's input, where a token may have made a number of a name."""
        return cls(*map(str, fields))

    @property
    def group(self) -> str:
        """Its API group."""
        return self.api_version.rpartition("/")[0]

    @property
    def key(self) -> tuple[str, str, str, str]:
        """Equal for one object. A provider takes no namespace for `default`."""
        return self.group, self.kind, self.namespace or "default", self.name

    def __str__(self) -> str:
        return f"{self.kind} {'/'.join(filter(None, (self.namespace, self.name)))}"


def dig(value: Any, *path: str | int) -> Any:
    """The value at `path`, or None where the path ends early."""
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def say(text: str) -> None:
    """Show a line in Terraform's output at once."""
    print(text, flush=True)
