"""A chart's values: layers of plain data, of which later ones win."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from constructs_lib.documents.sources import documents_or_raise
from constructs_lib.documents.streams import decode, parse_yaml
from constructs_lib.errors import FieldPath, Finding
from constructs_lib.objects.tokens import STRING_TOKEN, contains_token, is_token
from constructs_lib.objects.values import NULL, JsonObject

Values: TypeAlias = Mapping[str, Any] | str | os.PathLike[str]
"""A dict of a chart's values, or the path of a file of them."""


def layers_of(values: Values | Sequence[Values]) -> list[Any]:
    """A `values=` argument as dicts. One that is a token as a whole stays that."""
    is_several = isinstance(values, list | tuple) and not is_token(values)
    return [
        _plain(layer, ("values",))
        for each in (values if is_several else [values])  # type: ignore[union-attr]
        for layer in _layers(each)
    ]


def split_at_tokens(layer: Any) -> tuple[JsonObject, Any]:
    """The part that synth knows and the part that it does not. Merged, they are the layer."""
    if is_token(layer):
        return {}, layer
    known, rest = {}, {}
    for key, value in layer.items():
        if isinstance(value, dict) and not is_token(key) and contains_token(value):
            known[key], rest[key] = split_at_tokens(value)
            if is_token(value):
                del known[key]
        else:
            (rest if is_token(key) or contains_token(value) else known)[key] = value
    return known, rest


def token_paths(value: Any, at: FieldPath = ()) -> Iterator[tuple[FieldPath, Any]]:
    """Each token, or text with one in it, and where it is. A token as a key is at its map."""
    if is_token(value):
        yield at, value
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from [(at, key)] if is_token(key) else token_paths(item, (*at, key))


def _layers(given: object) -> Sequence[object]:
    is_whole_token = STRING_TOKEN.fullmatch(given) if isinstance(given, str) else is_token(given)
    if isinstance(given, Mapping) or is_whole_token:
        return [given]
    if not isinstance(given, str | os.PathLike) or is_token(given):
        raise Finding(("values",), "takes dicts, and the paths of files.").as_error()
    try:
        data = Path(given).expanduser().read_bytes()
    except OSError as error:
        # Cut short, because it may be YAML text that was mistaken for a path.
        name = str(given).partition(":")[0][:200]
        raise Finding(("values",), f"{name} cannot be read: {error.strerror}.").as_error() from None
    return documents_or_raise(parse_yaml(decode(data, str(given)), str(given), repeated=[]))


def _plain(value: Any, at: FieldPath) -> Any:
    if is_token(value) or value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Mapping):
        return {_key(key): _plain(item, (*at, str(key))) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item, (*at, index)) for index, item in enumerate(value)]
    if value is NULL:
        return None
    raise Finding(at, f"a {type(value).__name__} is not a JSON value.").as_error()


def _key(key: object) -> str:
    return key if isinstance(key, str) else json.dumps(key, default=str).strip('"')
