"""Evaluate CEL as the API server would, or say why that cannot be done here."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from constructs_lib.errors import FieldPath, Finding

MOST_ITERATIONS = 10_000
"""Of all the loops in one evaluation. The library has it built in."""
_VARIABLES = ("self", "object", "params", "request", "namespaceObject")
# Any other error may come of a difference between this library and the server's.
_THE_SERVERS_TOO = re.compile(
    "Key not found in map.*|Index error.*|divide by zero|modulus by zero|cannot convert string.*"
    "|String to Duration conversion failed|(?<=^OUT_OF_RANGE: ).*"
)
# Go's parser lets a raw string end in a backslash, and this one does not.
_RAW_ENDING = re.compile(r"""(\b[bB]?[rR][bB]?(['"])[^'"\n]*?)\\+\2""")


class Undecided(Exception):
    """Only the server can tell. The text says why."""

    def finding(self, path: FieldPath, what: str) -> Finding:
        """That a rule was skipped."""
        code = "rule-limit" if isinstance(self, TooLong) else "skipped-rule"
        return Finding.warning(path, f"{what} was skipped: {self}.", code)


class TooLong(Undecided):
    """Past a limit."""


class Failed(Exception):
    """The evaluation ends in an error, on the server too. The text has no value of the object's."""


def is_cel(text: str) -> bool:
    """Whether a text parses."""
    try:
        _environment().compile(_RAW_ENDING.sub(r"\1\2", text), disable_check=True)
    except (RuntimeError, TypeError):
        return False
    return True


def evaluate(expression: str, variables: Mapping[str, Any]) -> Any:
    """An expression's value.

    Raises:
        Undecided: If this library cannot tell.
        Failed: If it has none.
    """
    compiled = _compiled(expression)
    if isinstance(compiled, str):
        raise Undecided(compiled)
    try:
        result = compiled.eval(data=variables)
        value = result.plain_value()
    except (RuntimeError, TypeError) as error:
        if "budget" in str(error):
            raise TooLong(
                f"it loops more than {MOST_ITERATIONS:,} times, which is the limit"
            ) from None
        raise Undecided("its value has a type that is missing here") from None
    if isinstance(value, str) and result.type().name() == "ERROR":
        if reason := _THE_SERVERS_TOO.search(value):
            raise Failed(reason[0].replace("Key not found in map :", "there is no"))
        raise Undecided("it uses a function on types that are missing here")
    return value


@cache
def _compiled(expression: str) -> Any:
    """The program, or why there is none."""
    try:
        return _environment().compile(expression)
    except (RuntimeError, TypeError) as error:
        lacking = re.findall(r"(?:reference to|overload for) '([^']*)'", str(error))
        return f"it needs {lacking[-1]}, which is missing here" if lacking else "it does not parse"


@cache
def _environment() -> Any:
    # Only here, so that an app without a rule does not load 40 MB of libraries.
    from cel_expr_python import cel
    from cel_expr_python.ext import ext_lists, ext_optional, ext_strings

    from constructs_lib.schemas.cel_functions import kubernetes_functions

    extensions = [ext_strings.ExtStrings(), ext_optional.ExtOptional(), ext_lists.ExtLists()]
    return cel.NewEnv(
        variables=dict.fromkeys(_VARIABLES, cel.Type.DYN),
        extensions=[*extensions, kubernetes_functions()],
    )
