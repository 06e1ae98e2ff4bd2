"""An object as a `kubernetes_manifest`, which sends its last state along with what is declared."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.kinds.pipeline import Prepared
from constructs_lib.kubernetes.delivery.base import (
    Delivery,
    Site,
    helper,
    immutable_values,
    lookup_before_apply,
)
from constructs_lib.kubernetes.delivery.computed import DEFAULTS, computed_fields
from constructs_lib.kubernetes.delivery.unsendable import sendable, unsendable_findings
from constructs_lib.kubernetes.delivery.versions import VersionHistory
from constructs_lib.kubernetes.intent import Intent
from constructs_lib.kubernetes.wait import Wait
from constructs_lib.objects.metadata import written_by_server
from constructs_lib.objects.values import JsonObject, dig
from constructs_lib.terraform.adoption import import_block
from constructs_lib.terraform.literals import Expression, escape, hcl
from constructs_lib.terraform.paths import attribute_path
from constructs_lib.terraform.timeouts import Timeouts


class ImportingDelivery(Delivery):
    """What the resources of `hashicorp/kubernetes` share: they adopt with an `import` block."""

    def import_id(self, prepared: Prepared) -> str:
        """The id by which the provider finds the live object."""
        _, kind, namespace, name = prepared.identity
        scope = f"namespace={namespace}," if namespace else ""
        return f"apiVersion={prepared.manifest['apiVersion']},kind={kind},{scope}name={name}"

    def logical_id(self, prepared: Prepared, intent: Intent, own: Callable[[], str]) -> str | None:
        history = _history(prepared, intent)
        return history.logical_id(own()) if history else None

    def former_addresses(self, prepared: Prepared, intent: Intent, address: str) -> list[str]:
        return _history(prepared, intent).former_addresses(address)

    def imports(self, prepared: Prepared, intent: Intent, site: Site) -> Iterator[JsonObject]:
        """The blocks that bring in an object that is adopted, or moved to another apiVersion."""
        if intent.adopted:
            yield import_block(site.address, self.import_id(prepared))
        elif intent.previous_api_versions:
            # Only if the object exists, so that the same code also deploys to an empty cluster.
            objects, lookup = lookup_before_apply(prepared, site)
            found = Expression(f'toset([for _ in {objects} : "live"])')
            yield lookup
            yield import_block(site.address, self.import_id(prepared), for_each=found)


class KubernetesManifest(ImportingDelivery):
    """Every kind but Secret, under `KubernetesProvider`."""

    resource_type = "kubernetes_manifest"
    plans_without_cluster = False

    def findings(self, prepared: Prepared, intent: Intent) -> Iterator[Finding]:
        return (each.about(prepared.declared_name) for each in unsendable_findings(prepared))

    def attribute(self, prepared: Prepared, path: FieldPath, spelled: str) -> str | None:
        # The resource drops what the server writes.
        return None if written_by_server(path) else f"object.{spelled}"

    def content(self, address: str) -> str:
        return f"{address}.manifest"

    def render(self, prepared: Prepared, intent: Intent, site: Site) -> list[JsonObject]:
        blocks = list(self.imports(prepared, intent, site))
        traits = prepared.traits
        imported = intent.adopted or bool(intent.previous_api_versions)
        manifest = sendable(prepared)
        if not imported:
            # The provider fills each undeclared field from its state, by position: a Service whose
            # port changes would keep the old one as its target. A declared field is never filled
            # in. On an imported object, though, a default would overwrite the live value.
            manifest = traits.with_server_defaults(manifest)

        ignored: list[str] = []
        computed = list(intent.computed_fields)
        for path, keys in reversed(intent.ignored_keys.items()):
            if len(path) > 2:
                computed.insert(0, attribute_path(*path))
                continue
            ignored[:0] = [attribute_path("manifest", *path, key=key) for key in keys]
            real_map, site = _as_real_map(manifest, str(path[1]), site, blocks)
            manifest = {**manifest, "metadata": {**manifest["metadata"], path[1]: real_map}}
        computed = computed_fields(prepared, computed, adopted=imported)

        force = intent.force_conflicts
        if force is None:
            force = imported or traits.forces_conflicts(manifest)
        manager = {"name": intent.field_manager, "force_conflicts": force or None}
        timeouts = intent.timeouts or Timeouts(delete=traits.deletion_time)
        arguments = {
            "manifest": manifest,
            "computed_fields": computed if computed != list(DEFAULTS) or ignored else None,
            "field_manager": manager if any(manager.values()) else None,
            "wait": _wait_block(intent.awaited(traits)),
            "timeouts": timeouts.block() or None,
            "lifecycle.ignore_changes": ignored or None,
        }
        if fixed := immutable_values(prepared):
            trigger = f"terraform_data.{site.helper_id('immutable-fields')}"
            blocks.append(helper(trigger, {"triggers_replace": fixed}))
            arguments["lifecycle.replace_triggered_by"] = [trigger]
        return [site.resource(arguments), *blocks]


def _history(prepared: Prepared, intent: Intent) -> VersionHistory:
    return VersionHistory(prepared.manifest["apiVersion"], intent.previous_api_versions)


def _as_real_map(
    manifest: JsonObject, field: str, site: Site, blocks: list[JsonObject]
) -> tuple[Expression, Site]:
    """A JSON object is an object to Terraform, and ignoring one key of it freezes them all."""
    declared = manifest["metadata"].get(field, {})
    inside, rest = site.overrides.split("manifest", "metadata", field)
    if not inside:
        return Expression(f"tomap({hcl(declared)})"), site
    # An override is JSON syntax, which only a local can carry into an expression.
    edited = inside.applied_to({"manifest": {"metadata": {field: escape(declared)}}})
    name = site.helper_id(field)
    blocks.append({"locals": {name: dig(edited, "manifest", "metadata", field) or {}}})
    return Expression(f"tomap(local.{name})"), replace(site, overrides=rest)


def _wait_block(wait: Wait | None) -> JsonObject | None:
    if wait is None:
        return None
    conditions = [{"type": name, "status": status} for name, status in wait.conditions.items()]
    return {
        "condition": conditions or None,
        "fields": wait.patterns or None,
        "rollout": wait.rollout or None,
    }
