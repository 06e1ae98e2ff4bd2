"""An object as a `kubernetes_manifest`, which sends its last state along with what is declared."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.kinds.pipeline import Prepared
from constructs_lib.kubernetes.delivery.base import (
    Delivery,
    Site,
    digest_of,
    helper,
    lookup_before_apply,
    replacing_values,
)
from constructs_lib.kubernetes.delivery.computed import DEFAULTS, computed_fields, if_shared
from constructs_lib.kubernetes.delivery.renames import was_deployed_elsewhere
from constructs_lib.kubernetes.delivery.unsendable import sendable, unsendable_findings
from constructs_lib.kubernetes.delivery.versions import VersionHistory
from constructs_lib.kubernetes.delivery.waiting import pattern_findings, waiter, waiter_address
from constructs_lib.kubernetes.intent import Intent
from constructs_lib.kubernetes.wait import Wait
from constructs_lib.objects.metadata import written_by_server
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import JsonObject, dig
from constructs_lib.readers.base import DIGEST_PREFIX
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
        """The blocks that bring in an object that is adopted, or was at another address."""
        if intent.adopted:
            yield import_block(site.address, self.import_id(prepared))
        elif intent.from_another_stack or intent.previous_api_versions:
            # Only if the object exists, so that the same code also deploys to an empty cluster.
            objects, lookup = lookup_before_apply(prepared, site)
            is_ours = "true" if intent.from_another_stack else was_deployed_elsewhere(site.address)
            found = Expression(f'toset([for _ in {objects} : "live" if {is_ours}])')
            yield lookup
            yield import_block(site.address, self.import_id(prepared), for_each=found)


class KubernetesManifest(ImportingDelivery):
    """Every kind but Secret, under `KubernetesProvider`."""

    resource_type = "kubernetes_manifest"
    plans_without_cluster = False
    prints_sensitive_values = True

    def findings(self, prepared: Prepared, intent: Intent) -> Iterator[Finding]:
        return (each.about(prepared.declared_name) for each in unsendable_findings(prepared))

    def attribute(
        self, prepared: Prepared, intent: Intent, path: FieldPath, spelled: str
    ) -> str | None:
        # The resource drops what the server writes, and has the object as it was before any wait.
        is_stale = intent.wait is not None and path[0] != "metadata"
        return None if is_stale or written_by_server(path) else f"object.{spelled}"

    def content(self, address: str) -> str:
        return f"{address}.manifest"

    def last_addresses(self, prepared: Prepared, intent: Intent, site: Site) -> list[str]:
        own = [site.address]
        return [*own, waiter_address(site.address)] if _wait_apart(intent, site) else own

    def render(self, prepared: Prepared, intent: Intent, site: Site) -> list[JsonObject]:
        blocks = list(self.imports(prepared, intent, site))
        traits = prepared.traits
        imported = intent.adopted or bool(intent.previous_api_versions)
        wait = intent.awaited(traits)
        if apart := _wait_apart(intent, site):
            content = self.content(site.address)
            blocks.append(waiter(apart, intent.timeouts, prepared.manifest, site, content))
            wait = None

        manifest = sendable(prepared)
        if not imported:
            # The provider fills each undeclared field from its state, by position: a Service whose
            # port changes would keep the old one as its target. A declared field is never filled
            # in. On an imported object, though, a default would overwrite the live value.
            manifest = traits.with_server_defaults(manifest)
        if (traits.counts_templates or wait) and (at := traits.pod_template_path(manifest)):
            manifest = _with_template_digest(manifest, at)

        own_maps = {str(p[1]): keys for p, keys in intent.ignored_keys.items() if len(p) == 2}
        for field in own_maps:
            real_map, site = _as_real_map(manifest, field, site, blocks)
            manifest = {**manifest, "metadata": {**manifest["metadata"], field: real_map}}
        ignored = [
            attribute_path("manifest", "metadata", field, key=key)
            for field, keys in own_maps.items()
            for key in keys
        ]
        in_template = [attribute_path(*path) for path in intent.ignored_keys if len(path) > 2]
        always = computed_fields(
            prepared, [*in_template, *intent.computed_fields], adopted=imported
        )
        computed = always if always != list(DEFAULTS) or ignored else None

        force = intent.force_conflicts
        if force is None:
            force = imported or traits.forces_conflicts(manifest)
        manager = {"name": intent.field_manager, "force_conflicts": force or None}
        timeouts = intent.timeouts or Timeouts(delete=traits.deletion_time)
        arguments = {
            "manifest": manifest,
            "computed_fields": if_shared(prepared, computed, intent.manager, site, blocks),
            "field_manager": manager if any(manager.values()) else None,
            "wait": wait and wait.block,
            "timeouts": timeouts.block() or None,
            "lifecycle.ignore_changes": ignored or None,
        }
        if fixed := replacing_values(prepared, intent):
            trigger = f"terraform_data.{site.helper_id('immutable-fields')}"
            blocks.append(helper(trigger, {"triggers_replace": fixed}))
            arguments["lifecycle.replace_triggered_by"] = [trigger]
        return [site.resource(arguments), *blocks]


def _history(prepared: Prepared, intent: Intent) -> VersionHistory:
    return VersionHistory(prepared.manifest["apiVersion"], intent.previous_api_versions)


def _wait_apart(intent: Intent, site: Site) -> Wait | None:
    """The user's wait, unless only the provider can do it.

    A CRD's own wait stays with the provider, so that a stack without waits needs no kubectl.
    """
    return intent.wait if site.kubectl and not any(pattern_findings(intent.wait)) else None


def _with_template_digest(manifest: JsonObject, template: FieldPath) -> JsonObject:
    """The provider lets the annotations come back changed only if the declared ones changed."""
    annotations = manifest["metadata"].get("annotations", {})
    digest = digest_of(dig(manifest, *template))
    mark = {f"{DIGEST_PREFIX}template": digest}
    marked = (
        Expression(f"merge({hcl(annotations)}, {hcl(mark)})")
        if is_token(annotations)
        else annotations | mark
    )
    return {**manifest, "metadata": {**manifest["metadata"], "annotations": marked}}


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
