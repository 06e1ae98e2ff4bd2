"""Typed kinds and JSON values as Python expressions, and the imports that those need."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from constructs_lib.convert.syntax import call, listed, text
from constructs_lib.objects import Kind
from constructs_lib.objects.model import Model


class Raw(str):
    """Code that takes the place of a value."""


@dataclass(frozen=True)
class Call:
    """A call that takes the place of a value. `function` may be a class's method."""

    module: str
    function: str
    arguments: tuple[Any, ...] = ()
    keywords: dict[str, Any] = field(default_factory=dict)


class Imports:
    """The names that a program imports. Two classes of one name are told apart by their kinds."""

    def __init__(self, reserved: set[str]) -> None:
        self._names: dict[tuple[str, str], str] = {}
        self._taken = set(reserved)

    def name(self, module: str, name: str) -> str:
        """What the program calls `name` from `module`."""
        if (module, name) not in self._names:
            local = name
            if local in self._taken:
                local = module.rpartition(".")[2].title().replace("_", "") + name
            while local in self._taken:
                local += "_"
            self._taken.add(local)
            self._names[module, name] = local
        return self._names[module, name]

    def of_model(self, model: type[Model]) -> str:
        """What the program calls a model. Where it can, it imports it from a package's top."""
        module = model.__module__
        if issubclass(model, Kind):
            module = module.partition(".models")[0]
        elif module.startswith("constructs_lib.objects."):
            module = "constructs_lib.objects"
        return self.name(module, model.__name__)

    def lines(self) -> Iterator[str]:
        """The import statements."""
        for (module, name), local in self._names.items():
            yield f"from {module} import {name}" + ("" if name == local else f" as {local}")


def expression(value: Any, imports: Imports) -> str:
    """Code that evaluates to `value`."""
    if isinstance(value, Raw):
        return str(value)
    if isinstance(value, Call):
        name, dot, method = value.function.partition(".")
        return call(
            imports.name(value.module, name) + dot + method,
            *(expression(each, imports) for each in value.arguments),
            **{key: expression(each, imports) for key, each in value.keywords.items()},
        )
    if value is None:
        return imports.name("constructs_lib.objects", "NULL")
    if isinstance(value, str):
        return text(value)
    if isinstance(value, Model):
        return _model(value, imports)
    if isinstance(value, dict):
        items = (f"{key!r}: {expression(item, imports)}" for key, item in value.items())
        return f"{{{', '.join(items)}}}"
    if isinstance(value, list):
        return listed([expression(item, imports) for item in value])
    return repr(value).replace("e+", "e")


def _model(model: Model, imports: Imports) -> str:
    declared = type(model).model_fields
    fields = {
        name: value
        for name, value in vars(model).items()
        if name != "extra_fields" and value is not None and value != declared[name].default
    }
    # A type checker knows nothing of the fields that a partly typed kind lets through.
    if extra := {**(model.model_extra or {}), **(model.extra_fields or {})}:
        fields["extra_fields"] = extra
    name = imports.of_model(type(model))
    return call(name, **{key: expression(value, imports) for key, value in fields.items()})
