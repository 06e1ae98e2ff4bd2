"""A Secret as `kubernetes_secret_v1`, which keeps its values out of plans."""

from collections.abc import Iterator
from typing import Any

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.kinds.pipeline import Prepared
from constructs_lib.kubernetes.delivery.base import Site, lookup_before_apply
from constructs_lib.kubernetes.delivery.kubernetes_manifest import ImportingDelivery
from constructs_lib.kubernetes.intent import Intent
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.literals import Expression, hcl
from constructs_lib.terraform.paths import attribute_path


class KubernetesSecret(ImportingDelivery):
    """A Secret under `KubernetesProvider`."""

    resource_type = "kubernetes_secret_v1"
    plans_without_cluster = True

    def findings(self, prepared: Prepared, intent: Intent) -> Iterator[Finding]:
        for name in ("field_manager", "computed_fields", "wait", "timeouts"):
            if getattr(intent, name):
                message = f"does not apply to a Secret, which is a {self.resource_type}."
                yield Finding((name,), message)
        for field in ("finalizers", "ownerReferences"):
            if prepared.manifest["metadata"].get(field):
                message = f"{self.resource_type} cannot set this. Remove it."
                yield Finding(("metadata", field), message)

    def import_id(self, prepared: Prepared) -> str:
        return "/".join(prepared.identity[2:])

    def attribute(self, prepared: Prepared, path: FieldPath, spelled: str) -> str | None:
        return spelled.replace("metadata", "metadata[0]", 1)

    def content(self, address: str) -> str:
        return f"{address}.data"

    def render(self, prepared: Prepared, intent: Intent, site: Site) -> list[JsonObject]:
        blocks = list(self.imports(prepared, intent, site))
        live = None
        if intent.adopted:
            objects, lookup = lookup_before_apply(prepared, site)
            live = f"{objects}[0]"
            blocks.append(lookup)
        ignored = [
            attribute_path("metadata", 0, path[1], key=key)
            for path, keys in intent.ignored_keys.items()
            for key in keys
        ]
        if prepared.traits.controller_paths(prepared.manifest):
            ignored += ["data", "binary_data"]
        arguments = _arguments(prepared.manifest, live)
        return [site.resource({**arguments, "lifecycle.ignore_changes": ignored or None}), *blocks]


def _arguments(manifest: JsonObject, live: str | None) -> JsonObject:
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
