"""Run one of the library's shell scripts while Terraform applies."""

from collections.abc import Mapping

from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.literals import Expression, hcl


def run_script(variable: str, environment: Mapping[str, object] | Expression) -> list[JsonObject]:
    """A `provisioner` argument. The script is the value of `variable`, in `environment`."""
    command = {
        "interpreter": ["sh", "-c"],
        # Terraform repeats a failed command in its error, where the script would bury the reason.
        "command": f'eval "${variable}"',
        "quiet": True,
        "environment": environment,
    }
    return [{"local-exec": command}]


def unmarked(value: str | Expression) -> str | Expression:
    """A value for a script's environment, where one sensitive value would hide all the output.

    Terraform neither prints nor stores a provisioner's environment, so nothing is revealed.
    """
    if isinstance(value, Expression) or is_token(value):
        return Expression(f"nonsensitive(sensitive({hcl(value)}))")
    return value
