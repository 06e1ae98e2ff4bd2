"""Change an object without editing its file."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from constructs_lib.errors import ConfigError, FieldPath, Finding
from constructs_lib.objects import Document, Identity
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import JsonObject, copied

ListKeys: TypeAlias = Callable[[FieldPath], Sequence[str]]
Patch: TypeAlias = Mapping[str, Any] | Callable[[JsonObject], Mapping[str, Any] | None]
"""Fields to merge in, or a function that edits the dict, or returns such fields or an object.

In a merge, `None` removes a field. A list is merged by the keys that its schema names, such as a
volume mount's `mountPath`, or else by `name`. Any other list is replaced.
"""

# Beside these keys `name` names a volume, which may be mounted twice.
_PLACES = {"mountPath", "devicePath"}
_CONTENT = ("spec", "data", "stringData", "binaryData")
_KEY_DEFAULTS = {"protocol": "TCP"}


def patched(
    document: Mapping[str, Any], patch: Patch, list_keys: ListKeys = lambda _: ()
) -> Mapping[str, Any]:
    """A changed copy of `document`, which still knows its file."""
    result: object = None
    if isinstance(patch, Mapping):
        result = _merged(document, patch, (), list_keys)
    elif callable(patch):
        copy = copied(document)
        parts = list(_parts(copy))
        result = _outcome(copy, parts, patch(copy), list_keys)
    if not isinstance(result, Mapping):
        message = f"a patch is a dict or a function, not a {type(patch).__name__}."
        raise ConfigError(Finding(("patches",), message))
    return document.with_fields(result) if isinstance(document, Document) else result


def _outcome(copy: JsonObject, parts: list[object], returned: object, list_keys: ListKeys) -> Any:
    """What a function meant. A one-line edit such as `pop` returns a part of the object."""
    is_part = any(returned is each for each in (*parts, *_parts(copy)))
    if is_part or not isinstance(returned, Mapping) or not returned:
        return copy
    if "apiVersion" in returned:
        return returned
    if returned.keys() <= {*copy, *_CONTENT}:
        return _merged(copy, returned, (), list_keys)
    message = (
        f"for {Identity.of(copy)}, the function returned fields that an object does not start "
        "with. Edit its argument, or return the whole object or fields to merge into it."
    )
    raise ConfigError(Finding(("patches",), message))


def _parts(value: Any) -> Iterator[object]:
    if isinstance(value, dict | list):
        yield value
        for child in value.values() if isinstance(value, dict) else value:
            yield from _parts(child)


def _merged(old: Any, new: Any, at: FieldPath, list_keys: ListKeys) -> Any:
    if isinstance(new, Mapping) and not is_token(new):
        merged = dict(old) if isinstance(old, Mapping) and not is_token(old) else {}
        for key, value in new.items():
            if value is None:
                merged.pop(key, None)
            else:
                merged[key] = _merged(merged.get(key), value, (*at, key), list_keys)
        return merged
    keys = list_keys(at) if isinstance(old, list) else ()
    if not (_is_keyed(old, keys) and _is_keyed(new, keys)):
        return new
    elements = list(old)
    for change in new:
        if not (indexes := _matching(old, change, keys)):
            elements.append(_merged(None, change, (*at, len(elements)), list_keys))
        for index in indexes:
            elements[index] = _merged(elements[index], change, (*at, index), list_keys)
    return elements


def _key(element: Mapping[str, Any], keys: Sequence[str]) -> list[Any] | None:
    values = [element.get(name) or _KEY_DEFAULTS.get(name) for name in keys]
    return values if keys and None not in values else None


def _is_keyed(value: Any, keys: Sequence[str]) -> bool:
    return (
        isinstance(value, list)
        and bool(value)
        and all(isinstance(e, Mapping) and (_key(e, keys) or _key(e, ["name"])) for e in value)
    )


def _matching(elements: list[Any], change: Mapping[str, Any], keys: Sequence[str]) -> list[int]:
    """By the schema's keys. Failing that by name, so that a named port can get another number."""
    is_placed = _key(change, keys) is not None and not _PLACES.isdisjoint(keys)
    for names in [keys] if is_placed else [keys, ["name"]]:
        wanted = _key(change, names)
        if found := [
            i for i, each in enumerate(elements) if wanted and _key(each, names) == wanted
        ]:
            return found
    return []
