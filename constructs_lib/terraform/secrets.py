"""Keep secrets out of the synthesized JSON."""

from constructs_lib.errors import Finding
from constructs_lib.objects.tokens import is_token

SENSITIVE_VARIABLE = 'TerraformVariable(stack, "name", type="string", sensitive=True).string_value'


def require_token(field: str, secret: str | None) -> None:
    """Refuse a secret that is given as text. The error does not repeat it."""
    if secret is not None and not is_token(secret):
        message = f"a literal secret would land in cdk.tf.json. Pass {SENSITIVE_VARIABLE}."
        raise Finding((field,), message).as_error()
