"""An object as a `kubectl_manifest`, which sends what is declared and nothing else."""

import hashlib
import re
from collections.abc import Callable, Iterator

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.kinds.pipeline import CanonicalObject
from constructs_lib.kubernetes.delivery import kubectl_body
from constructs_lib.kubernetes.delivery.base import (
    Delivery,
    FinalObject,
    prerequisite_addresses,
    replacing_values,
)
from constructs_lib.kubernetes.delivery.left_to_others import hand_over_inputs, others_fields
from constructs_lib.kubernetes.delivery.steps import step, step_address
from constructs_lib.kubernetes.delivery.waiting import pattern_findings, waiter, waiter_address
from constructs_lib.kubernetes.intent import Intent
from constructs_lib.kubernetes.secret import is_secret
from constructs_lib.objects.tokens import contains_token
from constructs_lib.objects.values import JsonObject, copied, dig, leaves, remove
from constructs_lib.terraform.blocks import block_at
from constructs_lib.terraform.literals import Expression, hcl
from constructs_lib.terraform.overrides import Overrides

_IDENTITY_FIELDS = {("apiVersion",), ("kind",), ("metadata", "name"), ("metadata", "namespace")}


class KubectlManifest(Delivery):
    """Every kind under `KubectlProvider`.

    Args:
        provider: The `provider` argument of each resource.
        alias: Goes into the addresses, because two clusters may have the same object.
        migrates: Whether to take over what `KubernetesProvider` deployed.
    """

    resource_type = "kubectl_manifest"
    plans_without_cluster = True
    chooses_address = True
    takes_any_scope = True
    sends_only_what_is_declared = True

    def __init__(self, *, provider: str, alias: str | None, migrates: bool) -> None:
        self._provider, self._alias = provider, alias
        self.migrates = migrates

    def findings(self, canonical: CanonicalObject, intent: Intent) -> Iterator[Finding]:
        yield from kubectl_body.unreadable_findings(canonical)
        yield from pattern_findings(intent.wait)
        for path in others_fields(canonical, intent).inseparable:
            message = (
                "is inside a list that is written whole, or inside a token. A plan ignores it, but "
                "the next edit of the object writes the declared value back. Declare the live "
                "value before you edit."
            )
            yield Finding.warning(path, message, "written-back")
        if intent.timeouts and intent.timeouts.delete:
            message = "kubectl_manifest waits 20 minutes for a deletion, whatever this says."
            yield Finding.warning(("timeouts", "delete"), message, "ignored-timeout")

    def logical_id(self, canonical: CanonicalObject, intent: Intent, own: Callable[[], str]) -> str:
        group, kind, namespace, name = canonical.identity
        if contains_token([namespace, name]):
            readable = unique = f"{kind.lower()}_{own()}"
        else:
            # For a kind whose scope is unknown, the provider takes no namespace for `default`.
            namespace = "" if namespace == "default" else namespace
            readable = "_".join(filter(None, (self._alias, kind.lower(), namespace, name)))
            unique = "/".join((self._alias or "", group, kind, namespace, name))
        digest = hashlib.sha256(unique.encode()).hexdigest()[:8]
        return f"{re.sub(r'[^A-Za-z0-9_-]', '-', readable)[:120]}_{digest}"

    def final_findings(self, final: FinalObject) -> Iterator[Finding]:
        if final.meta_argument("for_each") is not None:
            message = "an object has one address under KubectlProvider. Use a loop in Python."
            yield Finding(("for_each",), message)

    def edited(self, manifest: JsonObject, overrides: Overrides) -> JsonObject:
        for _, namespace in overrides.split("override_namespace")[0].entries if overrides else ():
            overrides = overrides.plus("manifest.metadata.namespace", namespace)
        return super().edited(manifest, overrides)

    def first_addresses(self, final: FinalObject) -> list[str]:
        return [step_address(final.address, "check"), *prerequisite_addresses(final)]

    def last_addresses(self, final: FinalObject) -> list[str]:
        own = [final.address]
        return [*own, waiter_address(final.address)] if final.intent.awaited(final.traits) else own

    def attribute(
        self, canonical: CanonicalObject, intent: Intent, path: FieldPath, spelled: str
    ) -> str | None:
        is_attribute = path in [("metadata", name) for name in ("name", "namespace", "uid")]
        return str(path[1]) if is_attribute else None

    def content(self, address: str) -> str:
        return f"{address}.yaml_body"

    def render(self, final: FinalObject) -> tuple[JsonObject, list[JsonObject]]:
        canonical, intent = final.canonical, final.intent
        whole = kubectl_body.declared_object(canonical, adopted=intent.adopted)
        others = others_fields(canonical, intent)
        fixed = replacing_values(canonical, intent)
        steps = {step_address(final.address, "check"): self._check(final)}
        sent = whole
        if paths := [("data", *p[1:]) if p[0] == "stringData" else p for p in others.separable]:
            sent = copied(whole)
            for path in paths:
                remove(sent, *path)
            address = step_address(final.address, "left_to_others")
            steps[address] = self._hand_over(address, final, whole, paths, [*steps])

        blocks = list(steps.values())
        ignored = [".".join(map(str, path)) for path in (*others.respelled, *others.inseparable)]
        arguments = {
            **_body_arguments(sent, canonical, final, blocks),
            "provider": self._provider,
            "server_side_apply": True,
            "field_manager": intent.manager,
            "force_conflicts": intent.force_conflicts is not False,
            "ignore_fields": ignored or None,
            "wait_for_rollout": False,
            # A deletion ends when the object is gone, so that no replacement meets a dying one.
            "wait": True,
            "delete_cascade": "Background",
            "depends_on": list(steps),
            # Or a new apiVersion would replace the object. The core group has only ever had one.
            "lifecycle.ignore_changes": ["api_version"] if canonical.identity.group else None,
        }
        if fixed:
            trigger = step_address(final.address, "immutable_fields")
            blocks.append(block_at(trigger, {"triggers_replace": fixed}))
            arguments["lifecycle.replace_triggered_by"] = [trigger]
        if wait := intent.awaited(canonical.traits):
            blocks.append(waiter(wait, final))
        return sent, [final.resource(arguments, final.overrides.split("manifest")[1]), *blocks]

    def _check(self, final: FinalObject) -> JsonObject:
        """The provider would take over an object that exists, and create one that is adopted."""
        canonical, intent = final.canonical, final.intent
        name = list(final.identity[2:])
        is_named_later = contains_token(name)
        # An object with nothing but a name has no field, and so no field manager.
        is_bare = all(path in _IDENTITY_FIELDS for path, _ in leaves(canonical.manifest))
        inputs = {
            "LEAVES_NO_TRACE": "true" if is_bare else None,
            "OWNER": _owner(final),
            "MANAGER": intent.field_manager,
            "MIGRATE": "true" if self.migrates or intent.from_another_stack else None,
            "IN_STATE": "true" if final.lineage.succeeds and not self.migrates else None,
            "MOVED_IN": "true" if intent.from_another_stack else None,
            # The check is repeated whenever the name is unknown at plan, though it may be the same.
            "ACCEPT_OWN": "true" if is_named_later else None,
        }
        return step(
            step_address(final.address, "check"),
            "expect_present" if intent.adopted else "expect_absent",
            final.body,
            final,
            {
                **({} if intent.adopted else inputs),
                "NEEDS_NAMESPACE": "true" if canonical.namespace_is_assumed else None,
            },
            triggers_replace=name if is_named_later else None,
        )

    def _hand_over(
        self,
        address: str,
        final: FinalObject,
        whole: JsonObject,
        paths: list[FieldPath],
        after: list[str],
    ) -> JsonObject:
        canonical, intent = final.canonical, final.intent
        name = f"{_owner(final)}_at_creation"
        body = kubectl_body.evaluated_body(f"local.{name}", _owner(final))
        inputs = {
            **hand_over_inputs(whole, canonical.traits, paths),
            "MANAGER": intent.field_manager,
            # Compressed, because one environment variable holds 128 KiB at most.
            "BODY": Expression(f"base64gzip({body.code})"),
        }
        values = hcl({".".join(map(str, path)): dig(whole, *path) for path in paths})
        if is_secret(canonical.identity):
            values = f"sensitive({values})"
        # A replacement is a creation too.
        triggers = [
            Expression(values),
            replacing_values(canonical, intent) or "",
            *canonical.identity[2:],
        ]
        blocks = step(
            address,
            "hand_over",
            final.body,
            final,
            inputs,
            triggers_replace=triggers,
            depends_on=after,
        )
        return {**blocks, "locals": {**blocks["locals"], name: _overridden(whole, final)}}


def _owner(final: FinalObject) -> str:
    return final.address.partition(".")[2]


def _overridden(manifest: JsonObject, final: FinalObject) -> JsonObject:
    """An override under `manifest` edits the object, as it does on a `kubernetes_manifest`."""
    edited = final.overrides.split("manifest")[0].applied_to(
        {"manifest": kubectl_body.as_local(manifest)}
    )
    result: JsonObject = edited["manifest"]
    return result


def _body_arguments(
    sent: JsonObject, canonical: CanonicalObject, final: FinalObject, blocks: list[JsonObject]
) -> JsonObject:
    if not contains_token(canonical.manifest) and not final.overrides.split("manifest")[0]:
        return {
            "yaml_body": kubectl_body.literal_body(sent, _owner(final)),
            "sensitive_fields": kubectl_body.sensitive_fields(sent, None, canonical),
        }
    local, escaped = f"local.{_owner(final)}", _overridden(sent, final)
    blocks.append({"locals": {_owner(final): escaped}})
    return {
        "yaml_body": kubectl_body.evaluated_body(local, _owner(final)),
        "sensitive_fields": kubectl_body.sensitive_fields(escaped, local, canonical),
    }
