"""A Secret as `kubernetes_secret_v1`, which keeps its values out of plans.

The resource writes each map whole. So the keys that are someone else's are read from the live
Secret and carried over. Whenever the declared data changes, its reading waits for the apply.
Labels and annotations are patched key by key, and the provider mistakes unknown ones for unchanged,
so they are read at plan.
"""

import re
from collections.abc import Iterator
from typing import Any

from constructs_lib.deploy.managers import TYPED_RESOURCES
from constructs_lib.errors import FieldPath, Finding
from constructs_lib.kinds.pipeline import CanonicalObject
from constructs_lib.kubernetes.delivery.base import FinalObject, Rendered, lookup_before_apply
from constructs_lib.kubernetes.delivery.kubernetes_manifest import ImportingDelivery
from constructs_lib.kubernetes.delivery.unsendable import KUBECTL_KEEPS_IT
from constructs_lib.kubernetes.intent import Intent
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import JsonObject, decomposed_findings, dig
from constructs_lib.terraform.blocks import block_at, nested_at
from constructs_lib.terraform.literals import Expression, escape, hcl
from constructs_lib.terraform.overrides import Overrides
from constructs_lib.terraform.paths import attribute_path

_METADATA = ("name", "namespace", "labels", "annotations", "uid", "generation", "resourceVersion")
_FIELDS = {"metadata": "metadata", "type": "type", "data": "stringData", "binary_data": "data"}
# The provider keeps such keys out of its state, so it neither shows nor removes them.
_UNSEEN_KEY = r"^([^/]*kubernetes\.io)(/|$)"
_SEEN_ANYWAY = r"^(app|service\.beta)\.kubernetes\.io(/|$)"


class KubernetesSecret(ImportingDelivery):
    """A Secret under `KubernetesProvider`."""

    resource_type = "kubernetes_secret_v1"

    def findings(self, canonical: CanonicalObject, intent: Intent) -> Iterator[Finding]:
        yield from decomposed_findings(canonical.manifest, KUBECTL_KEEPS_IT)
        for name in ("field_manager", "computed_fields", "wait", "timeouts"):
            if getattr(intent, name):
                message = f"does not apply to a Secret, which is a {self.resource_type}."
                yield Finding((name,), message)
        for field in ("finalizers", "ownerReferences"):
            if canonical.manifest["metadata"].get(field):
                message = f"{self.resource_type} cannot set this. Remove it."
                yield Finding(("metadata", field), message)

    def import_id(self, final: FinalObject) -> str:
        return "/".join(final.identity[2:])

    def manager(self, intent: Intent) -> str:
        return TYPED_RESOURCES

    def edited(self, manifest: JsonObject, overrides: Overrides) -> JsonObject:
        as_object = tuple(
            (("manifest", _FIELDS[path[0]], *path[1:]), value)
            for path, value in overrides.entries
            if path[0] in _FIELDS
        )
        return super().edited(manifest, Overrides(as_object))

    def attribute(
        self, canonical: CanonicalObject, intent: Intent, path: FieldPath, spelled: str
    ) -> str | None:
        if len(path) < 2:
            return "metadata[0]"
        name = re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", str(path[1]))
        return attribute_path("metadata", 0, name, *path[2:]) if path[1] in _METADATA else None

    def content(self, address: str) -> str:
        return f"{address}.data"

    def render(self, final: FinalObject) -> Rendered:
        canonical, intent = final.canonical, final.intent
        blocks = list(self.imports(final))
        ignored = [
            attribute_path("metadata", 0, path[1], key=key)
            for path, keys in intent.ignored_keys.items()
            for key in keys
        ]
        if canonical.traits.controller_paths(canonical.manifest):
            ignored += ["data", "binary_data"]
        # It only counts at creation. An import leaves it null, and a plan that sets it can fail.
        ignored.append("wait_for_service_account_token")
        arguments = {**_declared(canonical.manifest), "lifecycle.ignore_changes": ignored}
        before, lookup = lookup_before_apply(final, depends_on=final.cluster_makers or None)
        blocks.append(lookup)
        if intent.adopted:
            for name in ("type", "immutable"):
                if arguments[name] is None:
                    arguments[name] = Expression(f"{before}[0].{name}")
        resource = final.resource(arguments, final.overrides)
        finished = dig(resource, "resource", *final.address.split("."))
        blocks = [*_with_others_keys(finished, final, before), *blocks]
        return Rendered(final=final, sent=canonical.manifest, blocks=blocks)


def _declared(manifest: JsonObject) -> JsonObject:
    text, encoded = manifest.get("stringData") or None, manifest.get("data") or None
    if isinstance(text, dict) and isinstance(encoded, dict) and not is_token(encoded):
        # On the server stringData wins.
        encoded = {key: value for key, value in encoded.items() if key not in text} or None
    return {
        "metadata": {name: manifest["metadata"].get(name) for name in _METADATA[:4]},
        "type": manifest.get("type"),
        "immutable": manifest.get("immutable"),
        "data": text,
        "binary_data": encoded,
        # kubectl does not wait for the token controller either.
        "wait_for_service_account_token": False,
    }


def _with_others_keys(
    resource: JsonObject, final: FinalObject, before: str
) -> Iterator[JsonObject]:
    """The resource and what it reads. The declared maps go into a local, overrides and all.

    Args:
        before: Code for the lookup that is read at plan.
    """
    adopted = final.intent.adopted
    name = f"{final.address.partition('.')[2]}_declared"
    maps = {field: resource.get(field) for field in ("data", "binary_data")}
    maps |= {field: resource["metadata"].get(field) for field in ("labels", "annotations")}
    yield {"locals": {name: {field: value or {} for field, value in maps.items()}}}

    changes = f"terraform_data.{final.child_id('changes')}"
    data = f"[local.{name}.data, local.{name}.binary_data]"
    digest = Expression(f"sensitive(sha256(jsonencode({data})))")
    yield block_at(changes, {"triggers_replace": digest})
    objects, lookup = lookup_before_apply(final, "current", depends_on=[changes])
    yield lookup

    def others(*path: str) -> str:
        source = before if path[0] == "metadata" else objects
        live = f"{source}[0].{'.'.join(path)}"
        if adopted and source == objects:
            # New data would replace an immutable Secret, so there it must be known at plan.
            live = f"{before}[0].immutable == true ? {before}[0].data : {live}"
        test = "true" if adopted else _is_others(source, path)
        return f"{{for k, v in try(merge({live}), {{}}) : k => v if {test}}}"

    metadata = {
        field: Expression(f"merge({others('metadata', field)}, local.{name}.{field})")
        for field in ("labels", "annotations")
    }
    if adopted:
        # `kubectl apply` keeps a copy of all the values in one of them.
        metadata["annotations"] = Expression(f"sensitive({metadata['annotations'].code})")
    values: dict[str, Any] = {}
    if resource.get("immutable") is not True or adopted:
        declared = f"keys(merge(local.{name}.data, local.{name}.binary_data))"
        theirs = f"for k, v in {others('data')} : k => %s if !contains({declared}, k) && %s"
        # The provider reads a key that it does not know as text, so only the rest is binary.
        is_text = "try(base64encode(base64decode(v)) == v, false)"
        for field, form in (
            ("data", ("base64decode(v)", is_text)),
            ("binary_data", ("v", f"!{is_text}")),
        ):
            values[field] = Expression(
                f"sensitive(merge({{{theirs % form}}}, local.{name}.{field}))"
            )
    merged = {
        **resource,
        **escape(values),
        "metadata": {**resource["metadata"], **escape(metadata)},
    }
    yield nested_at(final.address, merged)


def _is_others(objects: str, path: tuple[str, ...]) -> str:
    """Code that is true if another field manager owns the key `k` of a map."""
    owned = "".join(f'["f:{step}"]' for step in path)
    managers = f"try({objects}[0].metadata.managedFields, [])"
    test = f'm.manager != "{TYPED_RESOURCES}" && can(m.fieldsV1{owned}["f:${{k}}"])'
    is_seen = f"(!can(regex({hcl(_UNSEEN_KEY)}, k)) || can(regex({hcl(_SEEN_ANYWAY)}, k)))"
    return f"anytrue([for m in {managers} : {test}])" + (f" && {is_seen}" if path[1:] else "")
