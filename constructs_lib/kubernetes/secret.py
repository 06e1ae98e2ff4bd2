"""What holds for a Secret under any delivery."""

from collections.abc import Iterator

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.kinds.pipeline import Prepared
from constructs_lib.objects import Identity
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import dig, select
from constructs_lib.terraform.secrets import SENSITIVE_VARIABLE


def is_secret(identity: Identity) -> bool:
    """Whether an object is a core Secret."""
    return identity[:2] == ("", "Secret")


def literal_values(prepared: Prepared) -> Iterator[Finding]:
    """A warning for each secret value that is not a token."""
    manifest, paths = prepared.manifest, list(prepared.traits.secret_paths(prepared.manifest))
    where = "pass it"
    if is_secret(prepared.identity):
        paths = [at for field in ("data", "stringData") for at, _ in select(manifest, f"{field}.*")]
        where = "put it under stringData"
    for path in paths:
        if (value := dig(manifest, *path)) and not is_token(value):
            message = (
                f"this literal value lands in cdk.tf.json. To keep it out, {where} as "
                f"{SENSITIVE_VARIABLE}."
            )
            yield Finding.warning(path, message, "literal-secret")


def reveals_secret(prepared: Prepared, path: FieldPath) -> bool:
    """Whether the live value at `path` is a secret, or has one in it."""
    if is_secret(prepared.identity):
        return path[0] != "metadata"
    return any(at[: len(path)] == path for at in prepared.traits.secret_paths(prepared.manifest))
