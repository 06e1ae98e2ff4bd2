"""One Kubernetes object as one Terraform resource."""

import copy
import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from constructs_lib.errors import ConfigError, Finding, raise_errors
from constructs_lib.kinds.pipeline import Prepared, prepare
from constructs_lib.kubernetes.forms import Form, lookup_arguments
from constructs_lib.kubernetes.inventory import Inventory
from constructs_lib.kubernetes.metadata_keys import MetadataMap, declared_but_ignored, with_keys
from constructs_lib.kubernetes.versions import VersionHistory
from constructs_lib.kubernetes.wait import Wait
from constructs_lib.objects import Identity, Kind, Traits
from constructs_lib.objects.metadata import written_by_server
from constructs_lib.objects.tokens import contains_token
from constructs_lib.objects.values import JsonObject, dig, listed
from constructs_lib.terraform.adoption import AdoptableResource
from constructs_lib.terraform.dependencies import Dependencies, address_of
from constructs_lib.terraform.engine import Construct, framework
from constructs_lib.terraform.guard import Guard
from constructs_lib.terraform.ledger import errors_at
from constructs_lib.terraform.literals import Expression, hcl
from constructs_lib.terraform.paths import parse_path
from constructs_lib.terraform.resources import DataSource, Resource
from constructs_lib.terraform.timeouts import Timeouts
from constructs_lib.terraform.warnings import report


class Manifest(AdoptableResource):
    """One object, checked at synth and sent exactly as declared.

    It is itself the Terraform resource: a `kubernetes_manifest`, or for a Secret a
    `kubernetes_secret_v1`. So `add_override` and cdktf's other methods work on it.

    Args:
        manifest: A typed kind or a dict. Without a namespace, a namespaced kind goes to `default`.
        provider: Left out, the stack's default kubernetes provider.
        adopt: Take over an object that exists, keeping the fields that are not declared. Left
            out, the object is created, and the deploy fails if it exists.
        protect: Whether `destroy` and deletion from the code fail. Left out, adopted objects,
            CRDs and Namespaces are protected. To lift protection, deploy `protect=False`.
        force_conflicts: Whether to take declared fields back from other managers. Left out, that
            happens for adopted objects, and a conflict fails the deploy for the rest.
        field_manager: The server-side apply manager. Left out, `Terraform`.
        ignore_annotations: Keys that a controller writes, on the object or its pod template.
        ignore_labels: The same for labels.
        computed_fields: Paths whose live value may differ from the declared one. They are added
            to the object's annotations and labels, and to what the kind's controllers write.
        wait: What to wait for after each write. Left out, only a CRD waits, to be established.
        timeouts: Left out, the provider's ten minutes.
        previous_api_versions: The apiVersions that this construct was deployed with, oldest
            first. With them, a new apiVersion keeps the object; without, it replaces the object.
            They are part of the Terraform address, so they stay in the code.
        namespaced: The scope of a kind that is neither built in, typed, nor defined by a CRD
            earlier in the app. Left out, it has a namespace exactly when one is declared.
        depends_on: Resources, constructs or stacks to deploy first. The object's Namespace need
            not be listed.
    """

    def __init__(
        self,
        scope: Construct,
        id: str,
        manifest: Kind | Mapping[str, Any] | Prepared,
        *,
        provider: framework.TerraformProvider | None = None,
        adopt: bool = False,
        protect: bool | None = None,
        force_conflicts: bool | None = None,
        field_manager: str | None = None,
        ignore_annotations: str | Iterable[str] = (),
        ignore_labels: str | Iterable[str] = (),
        computed_fields: str | Iterable[str] = (),
        wait: Wait | None = None,
        timeouts: Timeouts | None = None,
        previous_api_versions: str | Sequence[str] = (),
        namespaced: bool | None = None,
        depends_on: Dependencies = (),
    ) -> None:
        inventory = Inventory.of(scope)
        with errors_at(scope, id):
            prepared = _prepare(manifest, namespaced, inventory)
            if prepared.traits.adopt_only and not adopt:
                message = (
                    "the platform makes this object, so it cannot be created. Pass adopt=True."
                )
                raise ConfigError(message).about(str(prepared.identity))
            history = VersionHistory(prepared.manifest["apiVersion"], previous_api_versions)
            form = Form(
                prepared=prepared,
                imported=adopt or bool(history),
                force_conflicts=force_conflicts,
                field_manager=field_manager,
                computed_fields=listed(computed_fields),
                wait=wait,
                timeouts=timeouts,
            )
            form.ignored = with_keys(form.ignored, prepared, "annotations", ignore_annotations)
            form.ignored = with_keys(form.ignored, prepared, "labels", ignore_labels)
            warnings = raise_errors(form.findings())
        super().__init__(
            scope,
            id,
            form.resource_type,
            {},
            import_id=form.import_id() if adopt else None,
            protect=True if protect is None and prepared.traits.protected else protect,
            provider=provider,
            depends_on=depends_on,
        )
        self._form = form
        self._history = history
        self._provider = provider
        self._written: dict[str, Any] = {}
        self.adopted = adopt
        self.identity: Identity = prepared.identity
        if history:
            self._move_to_new_version()
        self._write()
        report(self, warnings)
        inventory.add(self)

    @property
    def body(self) -> JsonObject:
        """The object in canonical form, as it is sent. Change it through `update`."""
        return self._form.prepared.manifest

    @property
    def traits(self) -> Traits:
        """What is special about the object's kind."""
        return self._form.prepared.traits

    def update(self, manifest: Kind | Mapping[str, Any] | Prepared) -> None:
        """Declare the same object anew. Call it before any `add_override` under `manifest`."""
        with errors_at(self):
            prepared = _prepare(manifest, self.traits.namespaced, Inventory.of(self))
            if (prepared.identity, prepared.manifest["apiVersion"]) != (
                self.identity,
                self.body["apiVersion"],
            ):
                raise ConfigError(f"update: must keep the apiVersion and stay {self.identity}.")
            form = copy.copy(self._form)
            form.prepared = prepared
            found = [*form.findings(), *declared_but_ignored(prepared, form.ignored)]
            report(self, raise_errors(found))
        self._form = form
        self._write()

    def ignore(self, field: MetadataMap, keys: Iterable[str], *, pod_template: bool = True) -> None:
        """Leave annotation or label keys to others, as `ignore_annotations` does."""
        form = self._form
        form.ignored = with_keys(form.ignored, form.prepared, field, keys, pod_template)
        self._write()

    def report(self, finding: Finding) -> None:
        """Report a finding about this object at synth."""
        report(self, [self._form.prepared.place(finding)])

    def live_string(self, path: str) -> str:
        """A token for a string in the live object, such as `spec.clusterIP` or `status.phase`."""
        return framework.Token.as_string(self._live("tostring({})", path))

    def live_number(self, path: str) -> float:
        """A token for a number in the live object."""
        return framework.Token.as_number(self._live("tonumber({})", path))

    def live_bool(self, path: str) -> framework.IResolvable:
        """A token for a boolean in the live object."""
        return self._live("tobool({})", path)

    def live_value(self, path: str) -> framework.IResolvable:
        """A token for a list or an object in the live object, for outputs and other resources.

        Another manifest cannot take it before it is known, because it has no type until then.
        """
        return self._live("{}", path)

    def former_addresses(self) -> list[str]:
        """The addresses that the object had under its previous apiVersions."""
        return self._history.former_addresses(self.address) if self._history else []

    def own_blocks(self) -> list[JsonObject]:
        """The `import` block of an object that is adopted, or moved to another apiVersion."""
        if self.adopted or not self._history:
            return super().own_blocks()
        # Only if the object exists, so that the same code also deploys to an empty cluster.
        found = Expression(f'toset([for _ in {address_of(self._before_apply)}.objects : "live"])')
        return [self._import_block(self._form.import_id(), for_each=found)]

    def _live(self, conversion: str, path: str) -> framework.IResolvable:
        with errors_at(self):
            steps = parse_path(path)
            if self._form.is_secret and steps[0] != "metadata":
                raise Finding(steps, "would reveal the Secret. Use its source.").as_error()
            if written_by_server(steps) and steps[0] == "metadata" and self.traits.hides_metadata:
                raise Finding(steps, "the provider cannot read this for this kind.").as_error()
        if self._form.is_secret:
            value = self._attribute(path.replace("metadata", "metadata[0]", 1))
        else:
            value = self._attribute(f"object.{path}")
            if written_by_server(steps):
                # The resource drops these, so they are looked up.
                value = self._after_apply.interpolation_for_attribute(f"objects[0].{path}")
        return framework.Token.as_any(Expression(conversion.format(hcl(value))).template())

    def _start_adopting(self) -> None:
        """For a subclass that learns only later that the object exists."""
        self.adopted = self._form.imported = True
        self._import_id = self._form.import_id()
        Guard.of(self).resources.setdefault(self, None)
        self._write()

    def _move_to_new_version(self) -> None:
        self.override_logical_id(self._history.logical_id(self.cdktf_stack.get_logical_id(self)))
        Guard.of(self).resources.setdefault(self, None)
        if not self.adopted:
            self.own_blocks()  # Makes the lookup now: the tree must not grow during synth.

    @cached_property
    def _before_apply(self) -> DataSource:
        return self._lookup("existing", depends_on=())

    @cached_property
    def _after_apply(self) -> DataSource:
        return self._lookup("live", depends_on=self)

    def _lookup(self, id: str, depends_on: Dependencies) -> DataSource:
        arguments = lookup_arguments(self.body["apiVersion"], self.identity)
        return DataSource(
            self,
            id,
            "kubernetes_resources",
            arguments,
            provider=self._provider,
            depends_on=depends_on,
        )

    def _write(self) -> None:
        """Send Node the arguments that differ from the last time."""
        live_secret = None
        if self.adopted and self._form.is_secret:
            live_secret = f"{address_of(self._before_apply)}.objects[0]"
        arguments = self._form.arguments(live_secret)
        self.set_arguments({k: v for k, v in arguments.items() if self._written.get(k) != v})
        self._written = arguments
        if fixed := [dig(self.body, *path) for path in self.traits.immutable_paths(self.body)]:
            self._immutable_fields.set_arguments({"triggers_replace": _fingerprint(fixed)})

    @cached_property
    def _immutable_fields(self) -> Resource:
        trigger = Resource(self, "immutable-fields", "terraform_data", {})
        self.add_override("lifecycle.replace_triggered_by", [address_of(trigger)])
        return trigger


def _prepare(
    source: Kind | Mapping[str, Any] | Prepared, namespaced: bool | None, inventory: Inventory
) -> Prepared:
    if isinstance(source, Prepared):
        return source
    if namespaced is None and isinstance(source, Mapping):
        namespaced = inventory.scopes.get(Identity.of(source)[:2])
    return prepare(source, namespaced=namespaced)


def _fingerprint(value: Any) -> Any:
    if contains_token(value):
        return value
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
