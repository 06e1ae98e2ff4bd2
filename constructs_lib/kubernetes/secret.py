"""What holds for a Secret under any delivery."""

from collections.abc import Iterator

from constructs_lib.errors import Finding
from constructs_lib.objects import Identity
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.secrets import SENSITIVE_VARIABLE


def is_secret(identity: Identity) -> bool:
    """Whether an object is a core Secret."""
    return identity[:2] == ("", "Secret")


def literal_values(secret: JsonObject) -> Iterator[Finding]:
    """A warning for each value that is not a token."""
    for field in ("data", "stringData"):
        values = secret.get(field, {})
        for key, value in () if is_token(values) else values.items():
            if value and not is_token(value):
                message = (
                    "this literal value lands in cdk.tf.json. To keep it out, put it under "
                    f"stringData as {SENSITIVE_VARIABLE}."
                )
                yield Finding.warning((field, key), message, "literal-secret")
