"""One Kubernetes object as one Terraform resource."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from constructs_lib.errors import ConfigError, FieldPath, Finding, raise_errors
from constructs_lib.kinds.document_set import DocumentSet
from constructs_lib.kinds.pipeline import Prepared, prepare
from constructs_lib.kubernetes.delivery.base import Delivery, Site, lookup_arguments
from constructs_lib.kubernetes.delivery.before_write import (
    prerequisite_addresses,
    steps_before_write,
)
from constructs_lib.kubernetes.delivery.renames import RenameAlarm
from constructs_lib.kubernetes.delivery.versions import VersionHistory
from constructs_lib.kubernetes.intent import Intent, check_switches
from constructs_lib.kubernetes.inventory import Inventory
from constructs_lib.kubernetes.metadata_keys import MetadataMap, declared_but_ignored, with_keys
from constructs_lib.kubernetes.provider import ClusterProvider, delivery_of
from constructs_lib.kubernetes.restarts import check_restart_on, with_restart_marks
from constructs_lib.kubernetes.secret import literal_values, reveals_secret
from constructs_lib.kubernetes.wait import Wait
from constructs_lib.objects import Identity, Kind, Traits
from constructs_lib.objects.tokens import contains_token
from constructs_lib.objects.values import JsonObject, dig, listed
from constructs_lib.readers.base import INTENT_COMMENT
from constructs_lib.terraform.dependencies import Dependencies, depend, nested_at
from constructs_lib.terraform.engine import (
    Construct,
    framework,
    unseen_by_node,
)
from constructs_lib.terraform.literals import Expression, hcl
from constructs_lib.terraform.logical_ids import logical_id_at
from constructs_lib.terraform.moves import Moves, declare_move, parse_origin
from constructs_lib.terraform.paths import parse_path
from constructs_lib.terraform.rendered import RenderedResource
from constructs_lib.terraform.resources import DataSource, providers_by_key
from constructs_lib.terraform.stack_parts import StackParts, errors_at
from constructs_lib.terraform.timeouts import Timeouts
from constructs_lib.terraform.warnings import report, restate

_Source = Kind | Mapping[str, Any] | Prepared


def id_in_bundle(identity: Identity) -> str:
    """The id of an object's `Manifest` in a `Bundle`."""
    # Only a name may have "_", and only a group "."; so no two objects share an id.
    return "_".join(filter(None, (identity.kind, identity.group, *identity[2:])))


class Manifest(RenderedResource):
    """One object, checked at synth.

    It is itself the Terraform resource, so `add_override` and cdktf's other methods work on it:
    a `kubectl_manifest` under `KubectlProvider`, and otherwise a `kubernetes_manifest`, or for a
    Secret a `kubernetes_secret_v1`.

    Args:
        manifest: A typed kind or a dict. Without a namespace, a namespaced kind goes to `default`.
        provider: Default: the stack's `KubectlProvider`, or else its kubernetes provider.
        adopt: Take over an object that exists, keeping the fields that are not declared. Default:
            the object is created, and the deploy fails if it exists.
        protect: Whether `destroy` and deletion from the code fail. Default: adopted objects,
            CRDs and Namespaces are protected. To lift protection, deploy `protect=False`.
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
            earlier in the app. Default: it has a namespace exactly when one is declared.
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
        restart_on: "Manifest | Iterable[Manifest]" = (),
        depends_on: Dependencies = (),
        moved_from: str | None = None,
    ) -> None:
        self._inventory = inventory = Inventory.of(scope)
        with errors_at(scope, id):
            check_switches(
                adopt=adopt, protect=protect, force_conflicts=force_conflicts, namespaced=namespaced
            )
            origin = parse_origin(scope, moved_from)
            prepared = self._prepare(manifest, namespaced, adopt)
            if prepared.traits.adopt_only and not adopt:
                message = (
                    "the platform makes this object, so it cannot be created. Pass adopt=True."
                )
                raise ConfigError(message).about(str(prepared.identity))
            ignored = with_keys({}, prepared, "annotations", ignore_annotations)
            intent = Intent(
                adopted=bool(adopt),
                force_conflicts=force_conflicts,
                field_manager=field_manager,
                computed_fields=tuple(listed(computed_fields)),
                ignored_keys=with_keys(ignored, prepared, "labels", ignore_labels),
                wait=wait,
                timeouts=timeouts,
                previous_api_versions=tuple(listed(previous_api_versions)),
            )
            VersionHistory(prepared.manifest["apiVersion"], intent.previous_api_versions)
            self._restart_on = (
                list(restart_on) if isinstance(restart_on, Iterable) else [restart_on]
            )
            check_restart_on(prepared, self._restart_on)
            self._provider = provider or inventory.default_provider
            self.delivery: Delivery = delivery_of(self._provider, prepared.identity)
            warnings = self._check(prepared, intent)
        if protect is None and (adopt or prepared.traits.protected):
            protect = True
        super().__init__(
            scope,
            id,
            self.delivery.resource_type,
            protect=protect,
            provider=self._provider,
            depends_on=depends_on,
        )
        self._prepared, self._intent = prepared, intent
        self._chosen_id: str | None = None
        self._rendered: tuple[object, list[JsonObject]] = None, []
        self.identity: Identity = prepared.identity
        if logical_id := self.delivery.logical_id(prepared, intent, self.id_from_path):
            if self.delivery.chooses_address or not adopt:
                self.fix_logical_id(logical_id)
            else:
                # Released stacks may have an override_logical_id on top of this one.
                self.override_logical_id(logical_id)
        if not self.delivery.chooses_address:
            RenameAlarm.of(self).objects.append(self)
        if self._restart_on:
            depend(self, self._restart_on)
        declare_move(self, origin)
        self._names_its_origin = origin is not None
        restate(self, warnings)
        inventory.add(self, by_default=provider is None)

    @property
    def body(self) -> JsonObject:
        """The object in the form that the server stores. Change it through `update`."""
        return self._prepared.manifest

    @property
    def traits(self) -> Traits:
        """What is special about the object's kind."""
        return self._prepared.traits

    @property
    def adopted(self) -> bool:
        """Whether the object existed before this stack took it over."""
        return self._intent.adopted

    @property
    def is_replaceable(self) -> bool:
        """Whether an edit can delete the object and create it again."""
        return any(self.traits.immutable_paths(self.body)) or self._intent.replaced_with is not None

    def update(self, manifest: Kind | Mapping[str, Any] | Prepared) -> None:
        """Declare the same object anew. The options and any overrides stay."""
        with errors_at(self):
            prepared = self._prepare(manifest, self.traits.namespaced, self.adopted)
            if (prepared.identity, prepared.manifest["apiVersion"]) != (
                self.identity,
                self.body["apiVersion"],
            ):
                raise ConfigError(f"update: must keep the apiVersion and stay {self.identity}.")
            restate(self, self._check(prepared, self._intent))
        self._prepared = prepared

    def ignore(self, field: MetadataMap, keys: Iterable[str], *, pod_template: bool = True) -> None:
        """Leave annotation or label keys to others, as `ignore_annotations` does."""
        ignored = with_keys(self._intent.ignored_keys, self._prepared, field, keys, pod_template)
        self._intent = replace(self._intent, ignored_keys=ignored)

    def amend(self, **intent: Any) -> None:
        """For the library's constructs, which learn some of an object's intent only later."""
        self._intent = replace(self._intent, **intent)

    def report(self, finding: Finding) -> None:
        """Report a finding about this object at synth."""
        report(self, [self._prepared.place(finding)])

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

    def lookup(self, id: str, *, after_apply: bool) -> DataSource:
        """A child whose `objects` are the one live object, or none."""
        provider = self._provider
        return DataSource(
            self,
            id,
            "kubernetes_resources",
            lookup_arguments(self.body["apiVersion"], self.identity),
            provider=provider.lookup_provider()
            if isinstance(provider, ClusterProvider)
            else provider,
            depends_on=self if after_apply else (),
        )

    def render(self) -> list[JsonObject]:
        intent = self._intent
        if dig(self.body, "spec", "replicas") is not None and self._inventory.is_autoscaled(self):
            intent = replace(intent, computed_fields=(*intent.computed_fields, "spec.replicas"))
        if Moves.of(self).arrives(self):
            intent = replace(intent, from_another_stack=True)
        site, configs = self._site(), [each.body for each in self._restart_on]
        # cdktf asks more than once in each synth.
        if self._rendered[0] != (inputs := (self._prepared, intent, site, configs)):
            prepared, blocks = self._prepared, list[JsonObject]()
            if configs:
                prepared, blocks = with_restart_marks(
                    prepared, configs, self.provider_key.partition(".")[2]
                )
            blocks = self.delivery.render(prepared, intent, site) + blocks
            if intent.prerequisite or intent.patch_ahead:
                checks = [
                    a for a in self.delivery.first_addresses(self.address) if a != self.address
                ]
                blocks += steps_before_write(self.body, intent, site, checks)
            if comment := intent.comment():
                blocks.append(
                    nested_at(self.address, {INTENT_COMMENT[0]: {INTENT_COMMENT[1]: comment}})
                )
            self._rendered = inputs, blocks
        return self._rendered[1]

    @unseen_by_node
    def move_from_id(self, id: str) -> None:
        """Take the place of a resource of the same type in the state, given its whole address."""
        super().move_from_id(id)
        self.amend(from_another_address=True)

    @unseen_by_node
    def override_logical_id(self, new_logical_id: str) -> None:
        self._chosen_id = new_logical_id
        if "address" not in vars(self):
            super().override_logical_id(new_logical_id)

    def __setattr__(self, name: str, value: Any) -> None:
        if name != "provider":
            super().__setattr__(name, value)
            return
        with errors_at(self):
            if delivery_of(value, self.identity) is not self.delivery:
                message = "decides the resource's type and address. Pass it to the constructor."
                raise Finding(("provider",), message).as_error()
        self._provider = value
        self.use_provider(value)

    def address_under(self, delivery: Delivery, path: tuple[str, ...] | None = None) -> str:
        """The address that a delivery gives the object, with its construct here or at `path`."""
        own = self.id_from_path if path is None else partial(logical_id_at, path)
        logical_id = delivery.logical_id(self._prepared, self._intent, own) or own()
        return f"{delivery.resource_type}.{logical_id}"

    def addresses_at(self, stack: StackParts, path: tuple[str, ...]) -> list[str]:
        deliveries = [self.delivery]
        if stack is not self._inventory.parts:
            # That stack may have used any of its providers.
            providers = [
                p for p in providers_by_key(stack).values() if isinstance(p, ClusterProvider)
            ]
            deliveries = [delivery_of(each, self.identity) for each in (None, *providers)]
        paths = [path]
        if self._names_its_origin and not contains_token(self.identity):
            paths.insert(0, (*path, id_in_bundle(self.identity)))
        addresses = [self.address_under(each, at) for each in deliveries for at in paths]
        return list(dict.fromkeys([*self._chosen_addresses(), *addresses]))

    def can_change_stacks(self) -> bool:
        return True

    def former_addresses(self) -> list[str]:
        if self.released and self.delivery.chooses_address:
            return self._retired_addresses()
        return self.delivery.former_addresses(self._prepared, self._intent, self.address)

    def predecessors(self) -> list[str]:
        return self._retired_addresses() if self.delivery.migrates else super().predecessors()

    def first_addresses(self) -> list[str]:
        own = self.delivery.first_addresses(self.address)
        return [*own, *prerequisite_addresses(self._intent, self.address)]

    def last_addresses(self) -> list[str]:
        if self._intent.awaited(self.traits) is None:
            return [self.address]
        return self.delivery.last_addresses(self._prepared, self._intent, self._site())

    def _site(self) -> Site:
        return Site(
            address=self.address,
            helper_id=self.helper_id,
            meta_arguments=self.meta_arguments,
            overrides=self.overrides,
            kubectl=self._inventory.kubectl_access(self.provider_key),
            cluster_makers=self._inventory.cluster_makers(self.provider_key),
            retired=tuple(self._retired_addresses()),
        )

    def _chosen_addresses(self) -> list[str]:
        """What `override_logical_id` makes of the address under `KubernetesProvider`."""
        resource_type = delivery_of(None, self.identity).resource_type
        return [f"{resource_type}.{self._chosen_id}"] if self._chosen_id else []

    def _retired_addresses(self) -> list[str]:
        """Where `KubernetesProvider` would have the object, if this delivery is another."""
        if not self.delivery.chooses_address:
            return []
        former = delivery_of(None, self.identity)
        addresses = [*self._chosen_addresses(), self.address_under(former)]
        moves = Moves.of(self)
        if (origin := moves.origin_of(self)) and not moves.arrives(self):
            addresses.append(self.address_under(former, origin.path))
        earlier = (
            e for a in addresses for e in former.former_addresses(self._prepared, self._intent, a)
        )
        return list(dict.fromkeys([*earlier, *addresses]))

    def _prepare(self, source: _Source, namespaced: bool | None, adopted: bool) -> Prepared:
        if isinstance(source, Prepared):
            return source
        if isinstance(source, Mapping):
            return DocumentSet((), crds=self._inventory.crds).prepare(
                source, namespaced, adopted=adopted
            )
        return prepare(source, namespaced=namespaced, adopted=adopted)

    def _check(self, prepared: Prepared, intent: Intent) -> list[Finding]:
        """Raise the errors about a declaration, and return its warnings."""
        found = [
            *literal_values(prepared),
            *self.delivery.findings(prepared, intent),
            *declared_but_ignored(prepared, intent.ignored_keys),
        ]
        return raise_errors([*prepared.warnings, *map(prepared.place, found)])

    def _live(self, conversion: str, path: str) -> framework.IResolvable:
        with errors_at(self):
            steps = parse_path(path)
            if reveals_secret(self._prepared, steps):
                raise Finding(steps, "would reveal the Secret. Use its source.").as_error()
        if attribute := self.delivery.attribute(self._prepared, self._intent, steps, path):
            value = hcl(self._attribute(attribute))
        else:
            value = self._looked_up(steps, path, exists=self._attribute("id", path))
        return framework.Token.as_any(Expression(conversion.format(value)).template())

    def _looked_up(self, steps: FieldPath, path: str, exists: framework.IResolvable) -> str:
        if steps[0] != "metadata" or not self.traits.hides_metadata:
            return hcl(self._after_apply.interpolation_for_attribute(f"objects[0].{path}"))
        if (declared := dig(self.body, *steps)) is None:
            message = "the provider cannot read this for this kind."
            raise Finding(steps, message).as_error().within(self.node.path)
        return f"[{hcl(declared)}, {hcl(exists)}][0]"

    @cached_property
    def _after_apply(self) -> DataSource:
        return self.lookup("live", after_apply=True)
