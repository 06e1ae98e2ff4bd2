"""Which values of an object no command may show."""

import re
from collections.abc import Collection, Iterable
from typing import Any

from constructs_lib.deploy.redaction import SHORTEST_SEARCHED
from constructs_lib.errors import FieldPath
from constructs_lib.kinds.registry import known_traits
from constructs_lib.objects import Identity
from constructs_lib.objects.metadata import LAST_APPLIED
from constructs_lib.objects.values import JsonObject
from constructs_lib.review.fields.comparison import Hidden
from constructs_lib.review.readers import UNKNOWN

# Nothing marks what a person typed into a cluster, nor some of the alicloud provider's attributes.
_SECRET_NAME = re.compile(
    r"(passw(or)?d|secret|token|(api|access|secret|private|client)[-_]?key|kube_?config)$",
    re.IGNORECASE,
)


def hidden_paths(manifest: JsonObject) -> list[FieldPath]:
    """The fields that are secret in any object of this kind."""
    paths: list[FieldPath] = [("metadata", "annotations", LAST_APPLIED)]
    if Identity.of(manifest)[:2] == ("", "Secret"):
        return [*paths, ("data",), ("stringData",)]
    traits = known_traits(manifest)
    return [*paths, *(traits.secret_paths(manifest) if traits else ())]


def has_secret(text: str, secrets: Collection[str]) -> bool:
    """Whether a text is one of the secrets, or has one in it that is too long for chance."""
    return text in secrets or any(len(s) >= SHORTEST_SEARCHED and s in text for s in secrets)


def concealed(value: Any, paths: Iterable[FieldPath], secrets: Collection[str] = ()) -> Any:
    """`value` with `Hidden` for each scalar under a path, with a secret, or named like one."""
    hidden = set(paths)

    def conceal(item: Any, at: FieldPath, name: object, is_hidden: bool) -> Any:
        is_hidden = is_hidden or at in hidden
        if isinstance(item, dict):
            # An environment variable has its name beside its value.
            names = {"value": item["name"]} if "name" in item else {}
            return {k: conceal(v, (*at, k), names.get(k, k), is_hidden) for k, v in item.items()}
        if isinstance(item, list):
            return [conceal(each, (*at, i), name, is_hidden) for i, each in enumerate(item)]
        if isinstance(item, str) and item:
            is_hidden = (
                is_hidden or bool(_SECRET_NAME.search(str(name))) or has_secret(item, secrets)
            )
        return Hidden(item) if is_hidden and item not in (None, UNKNOWN) else item

    return conceal(value, (), "", False)
