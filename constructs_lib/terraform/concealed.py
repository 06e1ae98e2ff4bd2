"""Literal secrets, which go into a file of their own, so that no snapshot has one."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self

from constructs_lib.errors import FieldPath
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import copied, dig, leaves
from constructs_lib.objects.yaml_text import as_yaml

SECRETS_FILE = "constructs-lib.secrets.tf.json"
"""Terraform reads it along with `cdk.tf.json`."""
REFERENCE = re.compile(r"local\.(literal_secret_\w+)")


class Concealed(str):
    """Text that is written as a reference to a local value. To Terraform it is the same text."""

    name: str
    _known: dict[str, str]

    @classmethod
    def of(cls, text: str, name: str, known: dict[str, str]) -> Self:
        """Note it among an app's `known` ones."""
        concealed = cls(text)
        concealed.name, concealed._known, known[name] = name, known, str(text)
        return concealed

    def spelled(self, spelling: str, spell: Callable[[str], str]) -> Self:
        """The same secret in another form, such as base64."""
        return self.of(spell(self), f"{self.name}_{spelling}", self._known)


def conceal(value: Any, paths: Iterable[FieldPath], place: str, known: dict[str, str]) -> Any:
    """`value` with the literal texts at some paths concealed.

    Args:
        place: Tells it from the app's other values. The names owe nothing to the secrets.
    """
    texts = {path: dig(value, *path) for path in paths}
    literal = {p: t for p, t in texts.items() if t and isinstance(t, str) and not is_token(t)}
    result = copied(value) if literal else value
    for path, text in literal.items():
        digest = hashlib.sha256(repr((place, path)).encode()).hexdigest()[:12]
        dig(result, *path[:-1])[path[-1]] = Concealed.of(text, f"literal_secret_{digest}", known)
    return result


def yaml_pieces(value: Any, separators: tuple[str, str] | None = None) -> Iterator[str]:
    """`as_yaml`, cut so that each concealed text is a piece of its own, and still concealed."""
    secrets = {path: each for path, each in leaves(value) if isinstance(each, Concealed)}
    value = copied(value) if secrets else value
    for path, each in secrets.items():
        dig(value, *path[:-1])[path[-1]] = f"local.{each.name}"
    by_name = {each.name: each for each in secrets.values()}
    text = as_yaml(value, separators=separators)
    for index, piece in enumerate(REFERENCE.split(text) if secrets else [text]):
        yield by_name[piece].spelled("quoted", lambda t: as_yaml(t)[1:-1]) if index % 2 else piece
