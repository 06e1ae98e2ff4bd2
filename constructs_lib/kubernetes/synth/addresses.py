"""An object's Terraform address, and the addresses that it may have had."""

from dataclasses import replace
from functools import partial

from constructs_lib.kubernetes.declaration import Declaration
from constructs_lib.kubernetes.delivery.base import Delivery
from constructs_lib.kubernetes.delivery.versions import VersionHistory
from constructs_lib.kubernetes.providers.base import ClusterProvider, delivery_of
from constructs_lib.kubernetes.synth.clusters import has_foreign_cluster_scope
from constructs_lib.objects import Identity
from constructs_lib.objects.tokens import contains_token
from constructs_lib.terraform.lineage import Lineage
from constructs_lib.terraform.logical_ids import logical_id_at, logical_id_of
from constructs_lib.terraform.model import StackModel


def id_in_bundle(identity: Identity) -> str:
    """The id of an object's `Manifest` in a `Bundle`."""
    # Only a name may have "_", and only a group "."; so no two objects share an id.
    return "_".join(filter(None, (identity.kind, identity.group, *identity[2:])))


def id_from_path(declared: Declaration) -> str:
    """The logical id that cdktf would give the resource."""
    return logical_id_of(declared.construct, declared.scope, declared.id)


def address_under(
    declared: Declaration, delivery: Delivery, path: tuple[str, ...] | None = None
) -> str:
    """The address that a delivery gives the object, with its construct here or at `path`."""
    own = partial(id_from_path, declared) if path is None else partial(logical_id_at, path)
    logical_id = delivery.logical_id(declared.canonical, declared.intent, own) or own()
    return f"{delivery.resource_type}.{logical_id}"


def addresses_at(declared: Declaration, stack: StackModel, path: tuple[str, ...]) -> list[str]:
    """The addresses that the object may have had when its construct was at a path in a stack."""
    deliveries = [declared.delivery]
    if stack is not declared.stack:
        # That stack may have used any of its providers.
        providers = (None, *stack.of_class(ClusterProvider))
        deliveries = [delivery_of(each, declared.identity) for each in providers]
    paths = [path]
    if declared.names_its_origin and not contains_token(declared.identity):
        paths.insert(0, (*path, id_in_bundle(declared.identity)))
    addresses = [address_under(declared, each, at) for each in deliveries for at in paths]
    return list(dict.fromkeys([*_chosen_addresses(declared), *addresses]))


def lineage_of(declared: Declaration, as_resource: Lineage) -> Lineage:
    """A resource's lineage, with what follows from its being an object."""
    elsewhere = partial(_under_kubernetes_provider, declared)
    if as_resource.protection or declared.intent.previous_api_versions:
        as_resource = _in_words(declared, as_resource)
    lineage = declared.delivery.lineage(declared.canonical, declared.intent, as_resource, elsewhere)
    if lineage.alternatives and (more := _without_namespace(declared)):
        return replace(lineage, alternatives=(*lineage.alternatives, *more))
    return lineage


def _in_words(declared: Declaration, lineage: Lineage) -> Lineage:
    _, kind, namespace, name = identity = declared.identity
    parts = declared.delivery.protected_parts(declared.canonical.traits, declared.edited_body())
    # A CRD that turns up later can give an object `default`, or take that away.
    named = name if namespace in ("", "default") else f"{namespace}/{name}"
    return replace(
        lineage,
        sort=kind,
        name="" if contains_token(identity) else named,
        parts=tuple(each for each, is_at_risk in parts.items() if is_at_risk),
        dropped_parts=(*declared.intent.dropped_parts, *(e for e in parts if not parts[e])),
    )


def _chosen_addresses(declared: Declaration) -> list[str]:
    """What `override_logical_id` makes of the address under `KubernetesProvider`."""
    resource_type = delivery_of(None, declared.identity).resource_type
    return [f"{resource_type}.{declared.chosen_id}"] if declared.chosen_id else []


def _under_kubernetes_provider(declared: Declaration) -> tuple[str, ...]:
    former, stack = delivery_of(None, declared.identity), declared.stack
    addresses = [*_chosen_addresses(declared), address_under(declared, former)]
    if (origin := stack.origin_of(declared.construct)) and origin.stack == stack.name:
        addresses.append(address_under(declared, former, origin.path))
    history = VersionHistory(
        declared.canonical.manifest["apiVersion"], declared.intent.previous_api_versions
    )
    earlier = (each for address in addresses for each in history.former_addresses(address))
    return tuple(dict.fromkeys([*earlier, *addresses]))


def _without_namespace(declared: Declaration) -> list[str]:
    """Format version 2 let another cluster's CRD take the namespace out of the address."""
    if not has_foreign_cluster_scope(declared):
        return []
    body = declared.canonical.manifest
    bare = {**body, "metadata": {"name": body["metadata"]["name"]}}
    former = replace(declared, canonical=replace(declared.canonical, manifest=bare))
    address = address_under(former, declared.delivery)
    return [address] if address != declared.construct.address else []
