"""Field types for models.

At run time every field of a `Model` takes a token. These aliases tell a type checker the same:
cdktf types a number token as `int | float`, and a boolean token as an object.
"""

from datetime import timedelta
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias, TypeVar

from pydantic import BeforeValidator, Field

from constructs_lib.objects.durations import format_duration
from constructs_lib.objects.tokens import Resolvable

_T = TypeVar("_T")


def _spell_timedelta(value: object) -> object:
    return format_duration(value) if isinstance(value, timedelta) else value


if TYPE_CHECKING:
    Int: TypeAlias = int | float
    Bool: TypeAlias = bool | Resolvable
    Choice: TypeAlias = _T | Resolvable
    Duration: TypeAlias = str | timedelta
else:
    Int = int
    Bool = bool
    Choice = Annotated[_T, "choice"]
    Duration = Annotated[str, BeforeValidator(_spell_timedelta)]

Int32: TypeAlias = Annotated[Int, Field(ge=-(2**31), le=2**31 - 1)]
UInt32: TypeAlias = Annotated[Int, Field(ge=0, le=2**32 - 1)]

FreeForm: TypeAlias = dict[str, Any]
"""A subtree that has no schema (`x-kubernetes-preserve-unknown-fields`)."""
