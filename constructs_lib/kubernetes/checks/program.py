"""Carry the program with a stack, and run one of its tasks from a provisioner."""

import io
import zipfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from constructs_lib.kubernetes.access import Connection
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.literals import Expression, hcl

FILE_NAME = "constructs-lib.pyz"
PREFIX = "CONSTRUCTS_LIB"
_PACKAGE = Path(__file__).parents[2]
_PART_LENGTH = 100_000


def beside_the_stack(name: str) -> Expression:
    """The path of a file in the stack's folder. `name` may be a template."""
    return Expression(f'"${{path.module}}/{name}"')


def provisioner(
    task: str,
    settings: Mapping[str, str | Expression],
    *,
    connection: Connection | None = None,
    environment: Mapping[str, str] | None = None,
    input: str | None = None,
    at_destroy: bool = False,
) -> JsonObject:
    """An entry of a `provisioner` argument, not yet escaped.

    Args:
        settings: The program's variables, without their prefix.
        environment: More variables, as they are.
        input: Code for the task's input.
    """
    variables: dict[str, object] = {f"{PREFIX}_{name}": value for name, value in settings.items()}
    if connection:
        variables |= {name: _unmarked(v) for name, v in connection.script_variables(PREFIX).items()}
    variables |= environment or {}
    command = {
        "when": "destroy" if at_destroy else None,
        "interpreter": ["python3", "-I", "-X", "utf8", beside_the_stack(FILE_NAME)],
        "command": task,
        "quiet": True,
        "environment": Expression(f"merge({hcl(variables)}, {_in_parts(input)})")
        if input
        else variables,
    }
    return {"local-exec": command}


@cache
def packed_program() -> bytes:
    """The program as a zip that Python runs. The same sources give the same bytes."""
    sources = {
        "__main__.py": b"from constructs_lib.deploy.program import main\n\nmain()\n",
        "constructs_lib/__init__.py": b"",
        **{
            str(each.relative_to(_PACKAGE.parent)): each.read_bytes()
            for each in (_PACKAGE / "deploy").rglob("*.py")
        },
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in sorted(sources):
            archive.writestr(zipfile.ZipInfo(name), sources[name])
    return packed.getvalue()


def _in_parts(code: str) -> str:
    packed = f"nonsensitive(sensitive(base64gzip(jsonencode({code}))))"
    numbers = f"range(ceil(length(packed) / {_PART_LENGTH}))"
    part = f'format("{PREFIX}_INPUT_%d", n) => substr(packed, n * {_PART_LENGTH}, {_PART_LENGTH})'
    return f"[for packed in [{packed}] : {{for n in {numbers} : {part}}}][0]"


def _unmarked(value: str | Expression) -> str | Expression:
    """One sensitive variable would hide all of the program's output.

    Terraform neither prints nor stores a provisioner's environment, so nothing is revealed.
    """
    if isinstance(value, Expression) or is_token(value):
        return Expression(f"nonsensitive(sensitive({hcl(value)}))")
    return value
