"""The Terraform arguments for one object: `kubernetes_manifest`, or the typed Secret."""

from dataclasses import dataclass, field

from constructs_lib.errors import Finding, raise_errors
from constructs_lib.kinds.pipeline import Prepared
from constructs_lib.kubernetes import secret
from constructs_lib.kubernetes.computed import DEFAULTS, computed_fields
from constructs_lib.kubernetes.metadata_keys import IgnoredKeys
from constructs_lib.kubernetes.wait import Wait
from constructs_lib.objects import Identity
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.literals import Expression, hcl
from constructs_lib.terraform.paths import attribute_path, parse_path
from constructs_lib.terraform.timeouts import Timeouts


@dataclass(kw_only=True)
class Form:
    """An object and the options that shape its resource."""

    prepared: Prepared
    imported: bool
    force_conflicts: bool | None
    field_manager: str | None
    computed_fields: list[str]
    wait: Wait | None
    timeouts: Timeouts | None
    ignored: IgnoredKeys = field(default_factory=dict)

    def __post_init__(self) -> None:
        for path in self.computed_fields:
            parse_path(path)
        raise_errors(
            Finding((name,), f"must be a {expected.__name__}, not a {type(value).__name__}.")
            for name, value, expected in (
                ("wait", self.wait, Wait),
                ("timeouts", self.timeouts, Timeouts),
            )
            if not isinstance(value, expected | None)
        )
        if self.is_secret:
            raise_errors(
                Finding((name,), f"does not apply to a Secret, which is a {secret.RESOURCE_TYPE}.")
                for name in ("field_manager", "computed_fields", "wait", "timeouts")
                if getattr(self, name)
            )

    @property
    def is_secret(self) -> bool:
        """Whether the object is a Secret."""
        return secret.is_secret(self.prepared.identity)

    @property
    def resource_type(self) -> str:
        """The Terraform resource type."""
        return secret.RESOURCE_TYPE if self.is_secret else "kubernetes_manifest"

    def findings(self) -> list[Finding]:
        """The object's own warnings, and what this form adds."""
        added = secret.secret_findings(self.prepared.manifest) if self.is_secret else ()
        return [*self.prepared.warnings, *map(self.prepared.place, added)]

    def import_id(self) -> str:
        """The id by which the provider finds the live object."""
        _, kind, namespace, name = self.prepared.identity
        if self.is_secret:
            return f"{namespace}/{name}"
        scope = f"namespace={namespace}," if namespace else ""
        return f"apiVersion={self.prepared.manifest['apiVersion']},kind={kind},{scope}name={name}"

    def arguments(self, live_secret: str | None = None) -> JsonObject:
        """The resource's arguments, by dotted path."""
        own_maps = {path[1]: keys for path, keys in self.ignored.items() if len(path) == 2}
        if self.is_secret:
            prefix: tuple[str | int, ...] = ("metadata", 0)
            arguments = secret.secret_arguments(self.prepared.manifest, live_secret)
        else:
            prefix = ("manifest", "metadata")
            arguments = self._manifest_arguments([str(name) for name in own_maps])
        ignored = [
            attribute_path(*prefix, name, key=key)
            for name, keys in own_maps.items()
            for key in keys
        ]
        if self.is_secret:
            ignored += secret.ignored_arguments(self.prepared.manifest)
        return {**arguments, "lifecycle.ignore_changes": ignored or None}

    def _manifest_arguments(self, maps_with_ignored_keys: list[str]) -> JsonObject:
        manifest, traits = self.prepared.manifest, self.prepared.traits
        if not self.imported:
            # Not on an imported object, where a default would overwrite the live value.
            manifest = traits.with_server_defaults(manifest)
        # A JSON object is an object to Terraform, and ignoring one key of it freezes them all.
        # In a real map the other keys stay editable.
        real_maps = {
            name: Expression(f"tomap({hcl(manifest['metadata'].get(name, {}))})")
            for name in maps_with_ignored_keys
        }
        in_template = [attribute_path(*path) for path in self.ignored if len(path) > 2]
        computed = computed_fields(
            self.prepared, [*in_template, *self.computed_fields], adopted=self.imported
        )
        force = self.force_conflicts
        if force is None:
            force = self.imported or traits.forces_conflicts(manifest)
        wait = self.wait or (Wait.for_condition(c) if (c := traits.wait_condition) else None)
        manager = {"name": self.field_manager, "force_conflicts": force or None}
        return {
            "manifest": {**manifest, "metadata": {**manifest["metadata"], **real_maps}},
            "computed_fields": computed if computed != list(DEFAULTS) or real_maps else None,
            "field_manager": manager if any(manager.values()) else None,
            "wait": wait and wait.block,
            "timeouts": self.timeouts and self.timeouts.block(),
        }


def lookup_arguments(api_version: str, identity: Identity) -> JsonObject:
    """The arguments of a `kubernetes_resources` lookup that finds one object, or none."""
    return {
        "api_version": api_version,
        "kind": identity.kind,
        "namespace": identity.namespace or None,
        "field_selector": f"metadata.name={identity.name}",
    }
