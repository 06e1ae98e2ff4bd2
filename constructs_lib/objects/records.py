"""The library's own records, of which a synth defines dozens and makes a dozen for each object."""

from dataclasses import dataclass, field
from typing import TypeVar, dataclass_transform

_Class = TypeVar("_Class")


@dataclass_transform(eq_default=False, frozen_default=True, field_specifiers=(field,))
def record(cls: type[_Class]) -> type[_Class]:
    """A dataclass that is compared by identity, and that only the type checker keeps frozen.

    A frozen dataclass takes four times as long to define, and twice as long to make.
    """
    return dataclass(cls, eq=False, repr=False)
