"""Turn pydantic's errors into findings. A message never repeats a value: it may be secret."""

from collections.abc import Iterator
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from constructs_lib.errors import ConfigError, FieldPath, Finding, did_you_mean

_TEMPLATES = {
    "missing": "required field is missing.",
    "string_type": "must be a string, not {given}.{quote}",
    "int_type": "must be an integer, not {given}.{unquote}",
    "float_type": "must be a number, not {given}.{unquote}",
    "bool_type": "must be true or false, not {given}.{unquote}",
    "list_type": "must be a list, not {given}.",
    "dict_type": "must be a map, not {given}.",
    "model_type": "must be an object (a dict or a {class_name}), not {given}.",
    "literal_error": "must be {expected}.",
    "greater_than_equal": "must be at least {ge}.",
    "greater_than": "must be above {gt}.",
    "less_than_equal": "must be at most {le}.",
    "less_than": "must be below {lt}.",
    "string_too_short": "must have at least {min_length} character(s).",
    "string_too_long": "must have at most {max_length} characters.",
    "string_pattern_mismatch": "must match {pattern}.",
    "too_short": "must have at least {min_length} item(s).",
    "too_long": "must have at most {max_length} item(s).",
    "value_error": "{error}",
}
_TYPE_NAMES = (
    (bool, "a boolean"),
    (str, "a string"),
    (int, "an integer"),
    (float, "a decimal number"),
    (list, "a list"),
    (dict, "a map"),
    (type(None), "null"),
)


def explain(model: type[BaseModel], error: ValidationError) -> ConfigError:
    """Everything that pydantic found wrong, with paths in wire names."""
    return ConfigError(*(f for details in error.errors() for f in _findings(model, details)))


def type_in_words(value: object) -> str:
    """What a value is, such as `a map`, without repeating it."""
    fallback = f"a {type(value).__name__}"
    return next((name for each, name in _TYPE_NAMES if isinstance(value, each)), fallback)


def _findings(model: type[BaseModel], details: ErrorDetails) -> Iterator[Finding]:
    path, owner = _follow(model, details["loc"])
    context = details.get("ctx", {})
    if isinstance(nested := context.get("error"), ConfigError):
        for finding in nested.findings:
            yield Finding((*path, *finding.path), finding.message, code=finding.code)
    elif details["type"] == "extra_forbidden" and owner is not None:
        yield Finding(path, _unknown_field(str(details["loc"][-1]), owner))
    elif template := _TEMPLATES.get(details["type"]):
        value = details["input"]
        context = {key: _plain(limit) for key, limit in context.items()}
        message = template.format(
            given=type_in_words(value),
            quote=" Quote it." if isinstance(value, int | float) else "",
            unquote=" Remove the quotes." if isinstance(value, str) else "",
            **context,
        )
        yield Finding(path, message)
    else:
        yield Finding(path, f"{details['msg']}.")


def _plain(limit: object) -> object:
    return int(limit) if isinstance(limit, float) and limit.is_integer() else limit


def _unknown_field(name: str, owner: type[BaseModel]) -> str:
    if name in owner.model_fields:
        return "is given twice, by its Python name and by its wire name. Keep one."
    known = [field.alias or key for key, field in owner.model_fields.items()]
    return "unknown field." + (
        did_you_mean(name, known) or " If it is newer than this library, put it in extra_fields."
    )


def _follow(model: type[BaseModel], loc: FieldPath) -> tuple[FieldPath, type[BaseModel] | None]:
    """`loc` in wire names, and the model that its last step belongs to."""
    path: list[str | int] = []
    annotation: Any = model
    owner = None
    for step in loc:
        annotation = _container(annotation)
        owner = annotation if _is_model(annotation) else None
        if owner is None:
            annotation = (get_args(annotation) or (None,))[-1]
        else:
            fields = owner.model_fields
            field = next((f for f in fields.values() if f.alias == step), fields.get(step))
            annotation = field.annotation if field else None
            step = field.alias if field and field.alias else step
        path.append(step)
    return tuple(path), owner


def _is_model(annotation: Any) -> bool:
    return isinstance(annotation, type) and issubclass(annotation, BaseModel)


def _container(annotation: Any) -> Any:
    """The model, list or dict inside `Annotated[...]` and `... | None`."""
    if _is_model(annotation) or (
        getattr(annotation, "__origin__", None) in (list, dict)
        and not hasattr(annotation, "__metadata__")
    ):
        return annotation
    return next(filter(None, map(_container, get_args(annotation))), None)
