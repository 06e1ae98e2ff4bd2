"""Change a document of a bundle without editing its file."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from constructs_lib.errors import ConfigError, Finding
from constructs_lib.objects import Document
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import JsonObject, copied

Patch: TypeAlias = Mapping[str, Any] | Callable[[JsonObject], Mapping[str, Any] | None]
"""Fields to merge into an object, or a function that edits its dict or returns another.

In a merge, `None` removes a field. Two lists whose elements all have a `name` are merged by that
name; any other list is replaced.
"""


def patched(document: Mapping[str, Any], patch: Patch) -> Mapping[str, Any]:
    """A changed copy of `document`, which still knows its file."""
    result: object = None
    if isinstance(patch, Mapping):
        result = _merged(document, patch)
    elif callable(patch):
        copy = copied(document)
        returned = patch(copy)
        # A one-line edit such as `lambda d: d["spec"].pop("x")` returns what it happens to.
        result = returned if isinstance(returned, Mapping) and "apiVersion" in returned else copy
    if not isinstance(result, Mapping):
        message = f"a patch is a dict or a function, not a {type(patch).__name__}."
        raise ConfigError(Finding(("patches",), message))
    return document.with_fields(result) if isinstance(document, Document) else result


def _merged(old: Any, new: Any) -> Any:
    if isinstance(new, Mapping) and not is_token(new):
        merged = dict(old) if isinstance(old, Mapping) and not is_token(old) else {}
        for key, value in new.items():
            if value is None:
                merged.pop(key, None)
            else:
                merged[key] = _merged(merged.get(key), value)
        return merged
    if _is_named_list(old) and _is_named_list(new):
        changes = {item["name"]: item for item in new}
        kept = [_merged(item, changes.get(item["name"], {})) for item in old]
        names = {item["name"] for item in old}
        return kept + [_merged(None, item) for item in new if item["name"] not in names]
    return new


def _is_named_list(value: Any) -> bool:
    return (
        isinstance(value, list)
        and bool(value)
        and all(isinstance(item, Mapping) and isinstance(item.get("name"), str) for item in value)
    )
