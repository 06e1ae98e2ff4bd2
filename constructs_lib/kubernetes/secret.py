"""What holds for a Secret under any delivery."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.kinds.pipeline import CanonicalObject
from constructs_lib.objects import Identity, Traits
from constructs_lib.objects.tokens import UNKNOWN, is_plain, is_token
from constructs_lib.objects.values import JsonObject, copied, dig, put
from constructs_lib.terraform.concealed import SECRETS_FILE, conceal
from constructs_lib.terraform.engine import IConstruct
from constructs_lib.terraform.literals import Expression
from constructs_lib.terraform.model import StackModel
from constructs_lib.terraform.secrets import SENSITIVE_VARIABLE


def is_secret(identity: Identity) -> bool:
    """Whether an object is a core Secret."""
    return identity[:2] == ("", "Secret")


def secret_paths(traits: Traits, manifest: JsonObject) -> list[FieldPath]:
    """Where an object has its secret values."""
    if not is_secret(Identity.of(manifest)):
        return list(traits.secret_paths(manifest))
    maps = {field: manifest.get(field) for field in ("data", "stringData")}
    return [
        (field, *key)
        for field, values in maps.items()
        if values
        for key in (zip(values) if isinstance(values, dict) and not is_token(values) else [()])
    ]


def literal_values(canonical: CanonicalObject) -> Iterator[Finding]:
    """A warning for each secret value that is not a token."""
    where = "put it under stringData" if is_secret(canonical.identity) else "pass it"
    for path in secret_paths(canonical.traits, canonical.manifest):
        if (value := dig(canonical.manifest, *path)) and not is_token(value):
            message = (
                f"this literal value is in your source, and in the stack's {SECRETS_FILE}. To keep "
                f"it out, {where} as {SENSITIVE_VARIABLE}."
            )
            yield Finding.warning(path, message, "literal-secret")


def with_secrets_concealed(
    canonical: CanonicalObject, scope: IConstruct, id: str
) -> CanonicalObject:
    """The object of the construct with this id, such that `cdk.tf.json` gets no secret value."""
    if not (paths := secret_paths(canonical.traits, canonical.manifest)):
        return canonical
    known = StackModel.of(scope).app.hooks.literal_secrets
    manifest = conceal(canonical.manifest, paths, f"{scope.node.path}/{id}", known)
    return replace(canonical, manifest=manifest)


def reveals_secret(canonical: CanonicalObject, path: FieldPath) -> bool:
    """Whether the live value at `path` is a secret, or has one in it."""
    if is_secret(canonical.identity):
        return path[0] != "metadata"
    return any(at[: len(path)] == path for at in canonical.traits.secret_paths(canonical.manifest))


def without_secrets(traits: Traits, body: JsonObject) -> JsonObject:
    """An object with `UNKNOWN` for each secret value and each token."""
    if hidden := secret_paths(traits, body):
        body = copied(body)
        for path in hidden:
            put(body, path, UNKNOWN)
        if is_secret(Identity.of(body)) and (texts := body.pop("stringData", None)):
            # As the server stores it.
            is_known = all(isinstance(each, dict) for each in (texts, body.get("data", {})))
            body["data"] = {**body.get("data", {}), **texts} if is_known else UNKNOWN
    known: JsonObject = body if is_plain(body) else known_values(body)
    return known


def known_values(value: Any) -> Any:
    """A value with `UNKNOWN` for each token."""
    if isinstance(value, Expression) or is_token(value):
        return UNKNOWN
    if isinstance(value, dict):
        has_unknown_key = any(map(is_token, value))
        return (
            UNKNOWN if has_unknown_key else {key: known_values(item) for key, item in value.items()}
        )
    return list(map(known_values, value)) if isinstance(value, list | tuple) else value
