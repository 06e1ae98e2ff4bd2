"""What every reader answers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from constructs_lib.deploy.objects import MARK_PREFIX
from constructs_lib.errors import FieldPath, Finding
from constructs_lib.objects import Identity
from constructs_lib.objects.values import JsonObject, dig, leaves
from constructs_lib.review.readers.marks import ADOPTION_MARK
from constructs_lib.review.readers.unknowns import UNKNOWN, with_unknowns


@dataclass(frozen=True)
class Sides:
    """A resource before and after an apply."""

    raw: JsonObject
    """A plan's `change` object."""
    live: JsonObject | None = None
    """The live object, where another part of the plan has it."""
    full: "Sides | None" = None
    """The object's entry in `BODIES`, with each unknown and each sensitive value marked."""

    @property
    def before(self) -> JsonObject:
        """The resource's attributes now."""
        return self.raw.get("before") or {}

    @property
    def after(self) -> JsonObject:
        """The planned attributes, without those that are unknown."""
        return self.raw.get("after") or {}


@dataclass(frozen=True)
class Write:
    """A server-side apply."""

    body: JsonObject
    manager: str
    forces: bool


class Reader(ABC):
    """One resource type. `attributes` are a resource's, in a state or on one side of a plan."""

    @abstractmethod
    def identity(self, attributes: JsonObject) -> Identity | None:
        """The object that the resource stands for. None while that is unknown."""

    @abstractmethod
    def synthesized(self, arguments: JsonObject, stack: JsonObject) -> JsonObject:
        """The object in a resource's block, in Terraform's JSON syntax."""

    def synthesized_identity(self, arguments: JsonObject, stack: JsonObject) -> Identity:
        """The object that a block stands for."""
        return Identity.of(self.synthesized(arguments, stack))

    def for_review(self, arguments: JsonObject, stack: JsonObject) -> JsonObject:
        """A block as a snapshot should show it."""
        return arguments

    def is_well_formed(self, attributes: JsonObject) -> bool:
        """Whether the attributes have the types that this reader relies on."""
        return True

    def adopts(self, sides: Sides) -> bool:
        """Whether an object that exists comes into the state."""
        return "importing" in sides.raw

    def old_object(self, sides: Sides) -> JsonObject:
        """The object now, as far as the plan tells."""
        return {}

    def declared_object(self, sides: Sides) -> JsonObject:
        """The object as the new configuration declares it."""
        return {}

    def new_object(self, sides: Sides) -> JsonObject:
        """The object after the apply, as far as the plan and the declaration tell."""
        return {}

    def declaration(self, attributes: JsonObject) -> JsonObject:
        """The declared object, with its empty parts. Empty where that cannot be told."""
        return {}

    def declarations(self, sides: Sides) -> tuple[JsonObject, JsonObject]:
        """The object as it was declared and as it now is."""
        after = with_unknowns(sides.after, sides.raw.get("after_unknown"))
        return self.declaration(sides.before), self.declaration(after)

    def sensitive_paths(
        self, attributes: JsonObject, marked: Sequence[FieldPath]
    ) -> list[FieldPath]:
        """The parts of `declaration` that are sensitive, given the attributes so marked."""
        return []

    def hidden_paths(self, sides: Sides) -> list[FieldPath]:
        """The parts of either of `declarations` that are sensitive."""
        return [
            path
            for side, attributes in (("before", sides.before), ("after", sides.after))
            for path in self.sensitive_paths(
                attributes, marked_paths(sides.raw.get(f"{side}_sensitive"))
            )
        ]

    def is_as_recorded(self, sides: Sides) -> bool:
        """Whether the old one of `declarations` is what the cluster has, as far as is known."""
        return True

    def write(self, sides: Sides) -> "Write | None":
        """The server-side apply that the resource would send. None if that cannot be told."""
        declared = self.declarations(sides)[1]
        return Write(declared, "HashiCorp", forces=True) if declared else None

    def manager(self, sides: Sides) -> str:
        """The field manager that the resource writes as. It may end with `*`."""
        write = self.write(sides)
        return write.manager if write else sides.after.get("field_manager") or "Terraform"

    def pitfalls(self, sides: Sides, *, autoscaled: bool) -> Iterator[Finding]:
        """What this resource type would get wrong in a change."""
        return iter(())

    def secrets(self, sides: Sides) -> set[str]:
        """The texts that the plan marks as sensitive."""
        return marked_texts(sides)


def unmarked(manifest: Any) -> JsonObject:
    """An object without the annotations that the library adds."""
    annotations = dig(manifest, "metadata", "annotations")
    if not isinstance(annotations, dict):
        return manifest if isinstance(manifest, dict) else {}
    own = {
        key: value
        for key, value in annotations.items()
        if not str(key).startswith(MARK_PREFIX) and {key: value} != ADOPTION_MARK
    }
    metadata = {**manifest["metadata"], "annotations": own}
    if annotations and not own:
        del metadata["annotations"]
    return {**manifest, "metadata": metadata}


def marked_paths(marks: Any) -> list[FieldPath]:
    """The paths at which Terraform's tree of sensitive marks has `true`."""
    return [path for path, mark in leaves(marks) if mark is True]


def marked_texts(sides: Sides) -> set[str]:
    """The texts that Terraform's own marks cover."""
    return {
        text
        for side in ("before", "after")
        for text in sensitive_texts(sides.raw.get(side), sides.raw.get(f"{side}_sensitive"))
    }


def sensitive_texts(value: Any, marks: Any) -> Iterator[str]:
    """The texts in `value` at or under a `true` in `marks`."""
    if isinstance(value, list | dict):
        for key, item in enumerate(value) if isinstance(value, list) else value.items():
            yield from sensitive_texts(item, marks is True or dig(marks, key))
    elif marks is True and isinstance(value, str) and value:
        yield value


def without_padding(value: Any, unknown: Any = None) -> Any:
    """`value` with `UNKNOWN` put in, and without the blocks of nulls that a schema spells out."""
    if unknown is True:
        return UNKNOWN
    if isinstance(value, list):
        return [without_padding(item, dig(unknown, index)) for index, item in enumerate(value)]
    if isinstance(value, dict):
        keys = {**value, **(unknown if isinstance(unknown, dict) else {})}
        return filled({key: without_padding(value.get(key), dig(unknown, key)) for key in keys})
    return value


def filled(fields: JsonObject) -> JsonObject:
    """The fields that have a value."""
    return {key: item for key, item in fields.items() if item is not None and item != {}}
