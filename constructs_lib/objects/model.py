"""The base of every typed object and of every part of one."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, GetCoreSchemaHandler, ValidationError
from pydantic_core import CoreSchema

from constructs_lib.errors import FieldPath, raise_errors
from constructs_lib.objects.constraints import Constraint
from constructs_lib.objects.messages import explain
from constructs_lib.objects.strictness import innermost, strict_with_tokens
from constructs_lib.objects.values import JsonObject

_SCALARS = frozenset({str, int, float, bool})


class Model(BaseModel):
    """Takes Python names, wire names and tokens, refuses unknown fields, and emits what is set.

    Declare a wire name as `Annotated[..., Field(alias="wireName")]`, so that type checkers keep
    asking for the Python name.
    """

    model_config = ConfigDict(
        extra="forbid",
        validate_by_name=True,
        validate_by_alias=True,
        defer_build=True,
        protected_namespaces=(),
        hide_input_in_errors=True,
    )

    __constraints__: ClassVar[tuple[Constraint, ...]] = ()

    extra_fields: JsonObject | None = None
    """Fields newer than this library, by wire name. They are sent as they are, unchecked."""

    if not TYPE_CHECKING:

        def __init__(self, /, **fields: Any) -> None:
            try:
                super().__init__(**fields)
            except ValidationError as error:
                raise explain(type(self), error).about(self._subject(fields)) from None

        # Without this mark pydantic builds nested models through __init__, and errors lose
        # their paths.
        __init__.__pydantic_base_init__ = True

    def model_post_init(self, context: Any, /) -> None:
        if self.__constraints__:
            fields = dict(self.wire_items())
            raise_errors(found for rule in self.__constraints__ for found in rule.check(fields))

    @classmethod
    def _subject(cls, fields: JsonObject) -> str:
        return cls.__name__

    @classmethod
    def __get_pydantic_core_schema__(
        cls, source: type[BaseModel], handler: GetCoreSchemaHandler, /
    ) -> CoreSchema:
        schema = handler(source)
        model = innermost(handler.resolve_ref_schema(schema))
        fields = innermost(model["schema"])["fields"]
        if any(field.alias == "extra_fields" for field in cls.__pydantic_fields__.values()):
            # A CRD's own field of that name takes the key, so nothing can be passed through here.
            fields.pop("extra_fields", None)
        for field in fields.values():
            field["schema"] = strict_with_tokens(field["schema"])
        return schema

    @classmethod
    def from_wire(cls, document: Mapping[str, Any]) -> Self:
        """Check a dict's field types, and make the model of it."""
        try:
            return cls.model_validate(document)
        except ValidationError as error:
            raise explain(cls, error) from None

    def wire_items(self) -> list[tuple[str, Any]]:
        """The declared fields that have a value, by wire name, without `extra_fields`."""
        names = _wire_names(type(self))
        return [(names[n], v) for n, v in self.__dict__.items() if v is not None and n in names]

    def to_wire(self) -> JsonObject:
        """This object as the API server spells it."""
        return _dump_model(self, merge_extra=True)

    def to_input(self) -> JsonObject:
        """A dict that validates back into this object: `extra_fields` stays a field of its own."""
        return _dump_model(self, merge_extra=False)

    def walk(self, at: FieldPath = ()) -> Iterator[tuple[FieldPath, "Model"]]:
        """This model and every model inside it, each with its path."""
        yield at, self
        for name, value in self.wire_items():
            yield from _models_in(value, (*at, name))


class PartialModel(Model):
    """A model whose real schema has more than is published: unknown fields stay, with a warning."""

    model_config = ConfigDict(extra="allow")


def _models_in(value: Any, at: FieldPath) -> Iterator[tuple[FieldPath, Model]]:
    if isinstance(value, list | dict):
        for key, item in enumerate(value) if isinstance(value, list) else value.items():
            if not isinstance(item, str):
                yield from _models_in(item, (*at, key))
    elif not isinstance(value, str | int) and isinstance(value, Model):
        yield from value.walk(at)


@cache
def may_keep_unknown_fields(annotation: Any) -> bool:
    """Whether a partial model can occur in a value of this type."""
    if not (isinstance(annotation, type) and issubclass(annotation, Model)):
        return any(map(may_keep_unknown_fields, filter(_is_a_type, get_args(annotation))))
    inner: list[Any] = [field.annotation for field in annotation.model_fields.values()]
    is_partial = annotation.model_config.get("extra") == "allow"
    return is_partial or any(map(may_keep_unknown_fields, inner))


def _is_a_type(argument: Any) -> bool:
    return isinstance(argument, type) or get_origin(argument) is not None


@cache
def _wire_names(model: type[Model]) -> dict[str, str]:
    fields = model.model_fields
    return {name: field.alias or name for name, field in fields.items() if name != "extra_fields"}


def _dump_model(model: Model, merge_extra: bool) -> JsonObject:
    names, wire = _wire_names(type(model)), {}
    for name, value in model.__dict__.items():
        if value is not None and name in names:
            wire[names[name]] = value if type(value) in _SCALARS else _dump(value, merge_extra)
    if model.__pydantic_extra__:
        wire.update(_dump(model.__pydantic_extra__, merge_extra))
    if passed_through := model.__dict__.get("extra_fields"):
        extra = _dump(passed_through, merge_extra)
        wire.update(extra if merge_extra else {"extra_fields": extra})
    return wire


def _dump(value: Any, merge_extra: bool) -> Any:
    """Tokens need no case of their own: a copy of a list or map token is the same token."""
    if type(value) in _SCALARS:
        return value
    if isinstance(value, (list, tuple)):
        return [_dump(item, merge_extra) for item in value]
    if isinstance(value, dict):
        return {key: _dump(item, merge_extra) for key, item in value.items()}
    return _dump_model(value, merge_extra) if isinstance(value, Model) else value
