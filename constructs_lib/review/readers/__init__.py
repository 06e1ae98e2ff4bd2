"""Read a resource that stands for an object: in a plan, a state or synthesized JSON. No Node."""

from typing import TYPE_CHECKING

from constructs_lib.objects.lazy import lazy_names
from constructs_lib.objects.tokens import UNKNOWN

if TYPE_CHECKING:
    from constructs_lib.review.readers.base import Reader, Sides
    from constructs_lib.review.readers.by_type import reader_for
else:
    __getattr__, __dir__ = lazy_names(
        __name__, {"Reader": "base", "Sides": "base", "reader_for": "by_type"}
    )

__all__ = ["UNKNOWN", "Reader", "Sides", "reader_for"]
