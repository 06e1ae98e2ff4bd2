"""The base of the typed classes of built-in kinds."""

from typing import Self

from constructs_lib.kinds.builtin import builtin_traits
from constructs_lib.objects import Kind, Traits
from constructs_lib.objects.values import JsonObject


def traits_of(api_version: str, kind: str) -> Traits:
    """The traits of a kind that is known to be built in."""
    traits = builtin_traits(api_version, kind)
    assert traits is not None, kind
    return traits


class BuiltinKind(Kind):
    """A way to write a built-in object. It is then checked and sent exactly as its dict would be.

    So importing a class changes no verdict, and replacing a dict by a class changes no plan.
    """

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: object) -> None:
        """It does not become the type of its kind's dicts."""

    @classmethod
    def _for_version(cls, version: str) -> type[Self]:
        return cls

    def _as_checked(self) -> JsonObject:
        return self.to_input()
