"""One Kubernetes object as one Terraform resource."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from constructs_lib.admission.rules import Patches, with_patches
from constructs_lib.errors import ConfigError, Finding
from constructs_lib.kinds.document_set import DocumentSet
from constructs_lib.kinds.pipeline import CanonicalObject, prepare
from constructs_lib.kubernetes import live_values
from constructs_lib.kubernetes.declaration import Declaration, checked
from constructs_lib.kubernetes.delivery.versions import VersionHistory
from constructs_lib.kubernetes.intent import Intent, check_switches
from constructs_lib.kubernetes.metadata_keys import MetadataMap, with_keys
from constructs_lib.kubernetes.providers.base import default_provider, delivery_of
from constructs_lib.kubernetes.secret import with_secrets_concealed
from constructs_lib.kubernetes.synth import addresses
from constructs_lib.kubernetes.synth.clusters import crds_so_far, register
from constructs_lib.kubernetes.synth.passes import synthesized
from constructs_lib.kubernetes.synth.restarts import check_restart_on
from constructs_lib.kubernetes.synth.scoped import patches_around
from constructs_lib.kubernetes.wait import Wait
from constructs_lib.objects import Document, Identity, Kind, Traits
from constructs_lib.objects.values import JsonObject, listed
from constructs_lib.terraform.blocks import merged
from constructs_lib.terraform.dependencies import Dependencies, depend
from constructs_lib.terraform.engine import (
    Construct,
    Node,
    framework,
    unseen_by_node,
)
from constructs_lib.terraform.lineage import Lineage
from constructs_lib.terraform.model import StackModel, errors_at
from constructs_lib.terraform.resources import DataSource
from constructs_lib.terraform.state.adoption import AdoptableResource
from constructs_lib.terraform.state.moves import declare_move, parse_origin
from constructs_lib.terraform.synth_hooks import StackHooks
from constructs_lib.terraform.timeouts import Timeouts
from constructs_lib.terraform.warnings import report


class Manifest(AdoptableResource):
    """One object, checked at synth.

    It is itself the Terraform resource, so `add_override` and cdktf's other methods work on it:
    a `kubectl_manifest` under `KubectlProvider`, and otherwise a `kubernetes_manifest`, or for a
    Secret a `kubernetes_secret_v1`.

    Args:
        manifest: A typed kind or a dict. Without a namespace, a namespaced kind goes to `default`.
        provider: Default: the stack's `KubectlProvider`, or else its kubernetes provider.
        adopt: Take over an object that exists, keeping the fields that are not declared. Default:
            the object is created, and the deploy fails if it exists.
        protect: Whether `destroy` and deletion from the code fail. Default: they do for
            what is adopted, and for claims, volumes, CRDs, Namespaces and EKS Anywhere's
            clusters. To lift protection, deploy `protect=False`.
        force_conflicts: Whether to take declared fields back from other managers, or to fail the
            deploy. Default: true under `KubectlProvider`, and otherwise for adopted objects.
        field_manager: The server-side apply manager. Default: `Terraform`.
        ignore_annotations: Keys that a controller writes, on the object or its pod template.
        ignore_labels: The same for labels.
        computed_fields: Paths whose live value may differ from the declared one. They are added
            to what the kind's controllers write.
        wait: What to wait for after each write. Default: only a CRD waits, to be established.
        timeouts: Default: ten minutes.
        previous_api_versions: Under `KubernetesProvider`, the apiVersions that this construct was
            deployed with, oldest first. With them, a new apiVersion keeps the object; without, it
            replaces the object. They are part of the Terraform address, so they stay in the code.
        namespaced: The scope of a kind that is neither built in, typed, nor defined by a CRD
            that the app has for the same cluster. Default: it has a namespace exactly when one is
            declared.
        restart_on: The `Manifest`s of ConfigMaps and Secrets. They are deployed first, and a change
            to their data rolls this workload's pods. Default: none.
        depends_on: Resources, constructs or stacks to deploy first. The object's Namespace and
            CRD need not be listed.
        moved_from: The id of the `Manifest` or `Bundle` that the object was deployed by, or a
            whole path such as `"stack/id"`, also in another stack. Default: under
            `KubernetesProvider`, a new id fails the plan.
    """

    def __init__(
        self,
        scope: Construct,
        id: str,
        manifest: Kind | Mapping[str, Any] | CanonicalObject,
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
        restart_on: "Manifest | Iterable[Manifest]" = (),
        depends_on: Dependencies = (),
        moved_from: str | None = None,
    ) -> None:
        stack = synthesized(scope)
        with errors_at(scope, id):
            check_switches(
                adopt=adopt, protect=protect, force_conflicts=force_conflicts, namespaced=namespaced
            )
            adopt, protect, provider = stack.options_in(scope, adopt, protect, provider)
            origin = parse_origin(scope, moved_from)
            chosen = provider or default_provider(stack)
            canonical = _canonical(manifest, scope, chosen, namespaced, adopted=adopt)
            if canonical.traits.adopt_only and not adopt:
                message = (
                    "the platform makes this object, so it cannot be created. Pass adopt=True."
                )
                raise ConfigError(message).about(str(canonical.identity))
            ignored = with_keys({}, canonical, "annotations", ignore_annotations)
            intent = Intent(
                adopted=bool(adopt),
                force_conflicts=force_conflicts,
                field_manager=field_manager,
                computed_fields=tuple(listed(computed_fields)),
                ignored_keys=with_keys(ignored, canonical, "labels", ignore_labels),
                wait=wait,
                timeouts=timeouts,
                previous_api_versions=tuple(listed(previous_api_versions)),
            )
            VersionHistory(canonical.manifest["apiVersion"], intent.previous_api_versions)
            configs = list(restart_on) if isinstance(restart_on, Iterable) else [restart_on]
            check_restart_on(canonical, configs)
            delivery = delivery_of(chosen, canonical.identity)
            warnings = checked(canonical, intent, delivery)
        self.identity: Identity = canonical.identity
        known = delivery.name_of(canonical.identity)
        self._address = known and f"{delivery.resource_type}.{known}"
        declared = Declaration(
            construct=self,
            scope=scope,
            id=id,
            stack=stack,
            canonical=with_secrets_concealed(canonical, scope, id),
            intent=intent,
            warnings=warnings,
            provider=chosen,
            names_its_provider=provider is not None,
            delivery=delivery,
            restart_on=[each.declaration for each in configs],
            names_its_origin=origin is not None,
        )
        self.declaration: Declaration = declared
        if protect is None and (adopt or canonical.traits.holds_data(canonical.manifest)):
            protect = True
        super().__init__(
            scope,
            id,
            delivery.resource_type,
            {},
            protect=protect,
            provider=chosen,
            depends_on=depends_on,
            logical_id=known,
        )
        own = partial(addresses.id_from_path, declared)
        if not known and (name := delivery.logical_id(canonical, intent, own)):
            if delivery.has_fixed_address(intent):
                self.fix_logical_id(name)
            else:
                # Released stacks may have an override_logical_id on top of this one.
                self.override_logical_id(name)
        depend(self, configs)
        declare_move(self, origin)
        register(declared)

    @property
    def address(self) -> str:
        """The Terraform address, such as `kubernetes_manifest.route`."""
        # cdktf, too, keeps the id that it first gave out.
        if self._address is None:
            declared = self.declaration
            is_usual = declared.chosen_id is None
            name = addresses.id_from_path(declared) if is_usual else self.friendly_unique_id
            self._address = f"{declared.delivery.resource_type}.{name}"
        return self._address

    @property
    def body(self) -> JsonObject:
        """The object in the form that the server stores. Change it through `update`."""
        return self.declaration.canonical.manifest

    @property
    def traits(self) -> Traits:
        """What is special about the object's kind."""
        return self.declaration.canonical.traits

    @property
    def adopted(self) -> bool:
        """Whether the object existed before this stack took it over."""
        return self.declaration.intent.adopted

    def update(self, manifest: Kind | Mapping[str, Any] | CanonicalObject) -> None:
        """Declare the same object anew. The options and any overrides stay."""
        declared = self.declaration
        with errors_at(self):
            new = _canonical(
                manifest,
                declared.scope,
                declared.provider,
                self.traits.namespaced,
                adopted=self.adopted,
            )
            if (new.identity, new.manifest["apiVersion"]) != (
                self.identity,
                self.body["apiVersion"],
            ):
                raise ConfigError(f"update: must keep the apiVersion and stay {self.identity}.")
            declared.warnings = checked(new, declared.intent, declared.delivery)
        declared.canonical = with_secrets_concealed(new, declared.scope, declared.id)

    def ignore(self, field: MetadataMap, keys: Iterable[str], *, pod_template: bool = True) -> None:
        """Leave annotation or label keys to others, as `ignore_annotations` does."""
        canonical, ignored = self.declaration.canonical, self.declaration.intent.ignored_keys
        self.amend(ignored_keys=with_keys(ignored, canonical, field, keys, pod_template))

    def amend(self, **intent: Any) -> None:
        """For the library's constructs, which learn some of an object's intent only later."""
        self.declaration.intent = replace(self.declaration.intent, **intent)

    def report(self, finding: Finding) -> None:
        """Report a finding about this object at synth."""
        report(self, [self.declaration.canonical.place(finding)])

    def live_string(self, path: str) -> str:
        """A token for a string in the live object, such as `spec.clusterIP` or `status.phase`."""
        return framework.Token.as_string(live_values.token(self.declaration, "tostring", path))

    def live_number(self, path: str) -> float:
        """A token for a number in the live object."""
        return framework.Token.as_number(live_values.token(self.declaration, "tonumber", path))

    def live_bool(self, path: str) -> framework.IResolvable:
        """A token for a boolean in the live object."""
        return live_values.token(self.declaration, "tobool", path)

    def live_value(self, path: str) -> framework.IResolvable:
        """A token for a list or an object in the live object, for outputs and other resources.

        Another manifest cannot take it before it is known, because it has no type until then.
        """
        return live_values.token(self.declaration, None, path)

    def lookup(self, id: str, *, after_apply: bool) -> DataSource:
        """A child whose `objects` are the one live object, or none."""
        return live_values.lookup(self.declaration, id, after_apply=after_apply)

    def lineage(self) -> Lineage:
        return addresses.lineage_of(self.declaration, super().lineage())

    def addresses_at(self, stack: StackModel, path: tuple[str, ...]) -> list[str]:
        return addresses.addresses_at(self.declaration, stack, path)

    def can_change_stacks(self) -> bool:
        return True

    def fix_logical_id(self, logical_id: str) -> None:
        """Give the resource its name for good."""
        super().override_logical_id(logical_id)
        self._address = f"{self.declaration.delivery.resource_type}.{logical_id}"

    # Node holds only the address. What cdktf's methods are told goes into the declaration, so no
    # argument outlives the reason for it, and the user's overrides can come last.

    def set_arguments(self, arguments: Mapping[str, Any]) -> None:
        self.declaration.meta_arguments.update(arguments)

    @unseen_by_node
    def add_override(self, path: str, value: Any) -> None:
        """Set an argument by its dotted path, after the library. `lifecycle` lists are added to."""
        self.declaration.overrides = self.declaration.overrides.plus(path, value)

    @unseen_by_node
    def override_logical_id(self, new_logical_id: str) -> None:
        self.declaration.chosen_id = new_logical_id
        if self._address is None:
            super().override_logical_id(new_logical_id)

    @unseen_by_node
    def to_terraform(self) -> Any:
        (hooks,) = self.declaration.stack.of_class(StackHooks)
        blocks = hooks.output().by_resource.get(self, ())
        return merged([*blocks, super().to_terraform()])

    @cached_property
    def node(self) -> Node:
        """The construct's node in the tree."""
        self.declaration.has_lent_its_node = True
        return super().node

    def __setattr__(self, name: str, value: Any) -> None:
        # As properties, these would have Node call back for each of them, for each object.
        if name == "provider":
            self._assign_provider(value)
            return
        super().__setattr__(name, value)
        if name in ("count", "for_each", "depends_on"):
            self.declaration.has_meta_arguments_in_node = True
        if name == "depends_on":
            # The order emits it, as the bare addresses that Terraform needs.
            super().add_override(name, None)

    def _assign_provider(self, provider: framework.TerraformProvider) -> None:
        with errors_at(self):
            if delivery_of(provider, self.identity) is not self.declaration.delivery:
                message = "decides the resource's type and address. Pass it to the constructor."
                raise Finding(("provider",), message).as_error()
        self.declaration.provider = provider
        self.use_provider(provider)


def _canonical(
    source: Kind | Mapping[str, Any] | CanonicalObject,
    scope: Construct,
    provider: framework.TerraformProvider | None,
    namespaced: bool | None,
    *,
    adopted: bool,
) -> CanonicalObject:
    stack = synthesized(scope)
    is_final = isinstance(source, CanonicalObject) and source.is_patched
    if patches := () if is_final else patches_around(stack, scope):
        source = _patched(source, patches, DocumentSet((), crds=crds_so_far(stack, provider)))
    if isinstance(source, CanonicalObject):
        return source
    if isinstance(source, Mapping):
        document_set = DocumentSet((), crds=crds_so_far(stack, provider))
        return document_set.prepare(source, namespaced, adopted=adopted)
    return prepare(source, namespaced=namespaced, adopted=adopted)


def _patched(
    source: Kind | Mapping[str, Any] | CanonicalObject, patches: Patches, document_set: DocumentSet
) -> Kind | Mapping[str, Any] | CanonicalObject:
    if isinstance(source, CanonicalObject):
        given: Mapping[str, Any] = source.with_blanks()
        given = (
            source.document.with_fields(given) if isinstance(source.document, Document) else given
        )
    else:
        given = source.to_input() if isinstance(source, Kind) else source
    edited = with_patches(given, patches, document_set)
    return source if edited is given else edited
