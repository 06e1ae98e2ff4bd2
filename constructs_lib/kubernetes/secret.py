"""A Secret as `kubernetes_secret_v1`, which keeps its values out of plans."""

from collections.abc import Iterator
from typing import Any

from constructs_lib.errors import Finding
from constructs_lib.objects import Identity
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.literals import Expression, hcl
from constructs_lib.terraform.secrets import SENSITIVE_VARIABLE

RESOURCE_TYPE = "kubernetes_secret_v1"


def is_secret(identity: Identity) -> bool:
    """Whether an object is a core Secret."""
    return identity[:2] == ("", "Secret")


def secret_findings(manifest: JsonObject) -> Iterator[Finding]:
    """Literal values, and metadata that the typed resource has no place for."""
    for field in ("finalizers", "ownerReferences"):
        if manifest["metadata"].get(field):
            yield Finding(("metadata", field), f"{RESOURCE_TYPE} cannot set this. Remove it.")
    for field in ("data", "stringData"):
        values = manifest.get(field, {})
        for key, value in () if is_token(values) else values.items():
            if value and not is_token(value):
                message = (
                    "this literal value lands in cdk.tf.json. To keep it out, put it under "
                    f"stringData as {SENSITIVE_VARIABLE}."
                )
                yield Finding.warning((field, key), message, "literal-secret")


def ignored_arguments(manifest: JsonObject) -> list[str]:
    """What to leave alone in a placeholder: a Secret whose empty values a controller fills."""
    maps = [manifest[field] for field in ("data", "stringData") if manifest.get(field)]
    is_placeholder = maps and not any(is_token(each) or any(each.values()) for each in maps)
    return ["data", "binary_data"] if is_placeholder else []


def secret_arguments(manifest: JsonObject, live: str | None) -> JsonObject:
    """The resource's arguments.

    Args:
        live: For an adopted Secret, the code for the live object. The resource writes each map
            whole, so the keys that other people own are carried over from there.
    """
    metadata = manifest["metadata"]
    text, encoded = manifest.get("stringData") or None, manifest.get("data") or None
    labels, annotations = metadata.get("labels"), metadata.get("annotations")
    secret_type, immutable = manifest.get("type"), manifest.get("immutable")
    if live is not None:
        labels = Expression(_over_live(f"{live}.metadata.labels", labels))
        annotations = Expression(_over_live(f"{live}.metadata.annotations", annotations))
        encoded = Expression(_without_keys(_over_live(f"{live}.data", encoded), text))
        secret_type = secret_type or Expression(f"{live}.type")
        immutable = Expression(f"{live}.immutable") if immutable is None else immutable
    elif isinstance(text, dict) and isinstance(encoded, dict):
        # On the server stringData wins.
        encoded = {key: value for key, value in encoded.items() if key not in text} or None
    return {
        "metadata": {
            "name": metadata["name"],
            "namespace": metadata["namespace"],
            "labels": labels,
            "annotations": annotations,
        },
        "type": secret_type,
        "immutable": immutable,
        "data": text,
        "binary_data": encoded,
        # kubectl does not wait for the token controller either.
        "wait_for_service_account_token": False,
    }


def _over_live(live: str, declared: Any) -> str:
    return f"merge({live}, {hcl(declared or {})})"


def _without_keys(values: str, others: Any) -> str:
    taken = f"keys({hcl(others)})" if is_token(others) else hcl(list(others or ()))
    return f"sensitive({{for k, v in {values} : k => v if !contains({taken}, k)}})"
