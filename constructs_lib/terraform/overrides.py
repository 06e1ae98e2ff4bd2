"""What `add_override` does to a resource's arguments, done to plain dicts."""

import re
from dataclasses import dataclass
from typing import Any, Self

from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import JsonObject, copied
from constructs_lib.terraform.code_tokens import as_code, code_string_token

_CODE, _ESCAPED = re.compile(r"[$%]\{"), re.compile(r"\$\$\{|%%\{")
# The library needs its entries in these, so an override adds to them.
_SHARED = ("lifecycle", "depends_on")


@dataclass(frozen=True)
class Overrides:
    """Values by dotted path, in Terraform's JSON syntax. Later ones win, and None removes."""

    entries: tuple[tuple[tuple[str, ...], Any], ...] = ()

    def __bool__(self) -> bool:
        return bool(self.entries)

    def plus(self, path: str, value: Any) -> Self:
        """These and one more. As in cdktf, a None inside the value is left out."""
        entry = tuple(path.split(".")), copied(value, keep_nulls=False)
        return type(self)((*self.entries, entry))

    def split(self, *prefix: str) -> tuple[Self, Self]:
        """Those at or under a path, and the rest."""
        under = tuple(entry for entry in self.entries if entry[0][: len(prefix)] == prefix)
        rest = tuple(entry for entry in self.entries if entry[0][: len(prefix)] != prefix)
        return type(self)(under), type(self)(rest)

    def evaluated(self) -> Self:
        """These with Python's values: Terraform code as tokens, and escaped text as plain text."""
        return type(self)(tuple((path, evaluated(value)) for path, value in self.entries))

    def applied_to(self, arguments: JsonObject) -> JsonObject:
        """`arguments` with the overrides in. Neither is changed."""
        shared = {name: arguments[name] for name in _SHARED if name in arguments}
        if self.entries:
            arguments = {name: value for name, value in arguments.items() if name not in shared}
            for path, value in self.entries:
                arguments = _with(arguments, path, value)
            arguments = _joined(shared, arguments)
        return arguments


def evaluated(value: Any) -> Any:
    """A value in Terraform's JSON syntax as Python has it."""
    if is_token(value):
        return value
    if isinstance(value, dict):
        return {evaluated(k): evaluated(item) for k, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return list(map(evaluated, value))
    if isinstance(value, str) and _CODE.search(_ESCAPED.sub("", value)):
        return code_string_token(as_code(value))
    return _ESCAPED.sub(lambda match: match[0][1:], value) if isinstance(value, str) else value


def _with(target: Any, path: tuple[str, ...], value: Any) -> JsonObject:
    changed = dict(target) if isinstance(target, dict) and not is_token(target) else {}
    if len(path) > 1:
        changed[path[0]] = _with(changed.get(path[0]), path[1:], value)
    elif value is None:
        changed.pop(path[0], None)
    else:
        changed[path[0]] = value
    return changed


def _joined(own: Any, users: Any) -> Any:
    if isinstance(own, dict) and isinstance(users, dict):
        return {**own, **{key: _joined(own.get(key), value) for key, value in users.items()}}
    if isinstance(own, list) and isinstance(users, list):
        return [*own, *(item for item in users if item not in own)]
    return users
