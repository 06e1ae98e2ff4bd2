"""Keep secrets out of the synthesized JSON."""

from collections.abc import Iterator

from constructs_lib.errors import FieldPath, Finding, raise_errors
from constructs_lib.objects.tokens import is_token

SENSITIVE_VARIABLE = 'TerraformVariable(stack, "name", type="string", sensitive=True).string_value'


def literal_secret(path: FieldPath, secret: object) -> Iterator[Finding]:
    """An error for a secret that is given as text. It does not repeat the secret."""
    if secret is not None and not is_token(secret):
        yield Finding(
            path, f"a literal secret would land in cdk.tf.json. Pass {SENSITIVE_VARIABLE}."
        )


def require_token(field: str, secret: str | None) -> None:
    """Refuse a secret that is given as text."""
    raise_errors(literal_secret((field,), secret))
