"""Notice at plan that an object has a new address, which would delete it and create it at once.

Each address gets a timestamp when it is first deployed, which `moved` blocks carry along. Each
object keeps the timestamp of the address that it first had. So the two differ exactly when an
object has changed its address without a move.
"""

from collections.abc import Iterator

from constructs_lib.deploy.description import MARKED_TYPES
from constructs_lib.kubernetes.declaration import Declaration
from constructs_lib.kubernetes.delivery.versions import ADDRESSES_FIRST_DEPLOYED
from constructs_lib.kubernetes.providers.base import ClusterProvider, delivery_of
from constructs_lib.kubernetes.synth.addresses import address_under
from constructs_lib.kubernetes.synth.clusters import Clusters
from constructs_lib.kubernetes.synth.finishing import ByCluster
from constructs_lib.objects import Identity
from constructs_lib.objects.tokens import contains_token
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.blocks import block_at, instance, instances, moved_blocks, removed
from constructs_lib.terraform.literals import Expression, hcl
from constructs_lib.terraform.model import StackModel
from constructs_lib.terraform.references import References
from constructs_lib.terraform.resources import precondition
from constructs_lib.terraform.state.moves import Lineages

_OBJECTS = "terraform_data.object_first_deployed"
FIRST_DEPLOYED = (ADDRESSES_FIRST_DEPLOYED, _OBJECTS)
_FROZEN = {"ignore_changes": ["input"]}
_ADVICE = (
    "%s was deployed at another address, so this plan would delete it. Its construct has a new id "
    'or scope: pass it moved_from="<the former id>", or restore the id. '
    "It was first deployed as %s."
)


def rename_alarm_blocks(
    stack: StackModel, lineages: Lineages, references: References
) -> Iterator[JsonObject]:
    """For the objects whose addresses come from their constructs."""
    declarations = [
        d for d in stack.of_class(Declaration) if d.delivery.resource_type not in MARKED_TYPES
    ]
    keys = {each: (stack.blocks[each.construct], each.identity) for each in declarations}
    released = {keys[d]: [d.construct.address] for d in declarations if d.construct.released}
    histories, addresses = [], {}
    for each in declarations:
        if (lineage := lineages.own.get(each.construct)) and not each.construct.released:
            histories.append([*released.get(keys[each], ()), *lineage.ended, *lineage.chain])
            addresses[keys[each]] = lineage.address
    providers = [key for key in references.providers if key.partition(".")[0] == "kubernetes"]
    for each in stack.app.of_class(Declaration) if lineages.left else ():
        # Still watched, because a wrong former id would have this stack delete the object.
        former = lineages.left[each.construct].chain if each.construct in lineages.left else ()
        if history := [address for address in former if address.startswith("kubernetes_")]:
            histories.append(history)
            for key in providers:
                addresses.setdefault((key, each.identity), history[-1])
    if histories and (
        declarations or not all(p.is_kubectl for p in stack.of_class(ClusterProvider))
    ):
        named = {_name(*key): a for key, a in addresses.items() if not contains_token(key[1])}
        yield from _blocks(histories, named)


def provider_swap_blocks(stack: StackModel, by_cluster: ByCluster) -> Iterator[JsonObject]:
    """What has its provider's alias in its address must not be deleted when it takes another."""
    declarations: dict[object, Declaration] = {
        each.construct: each for each in stack.of_class(Declaration)
    }
    for provider in stack.of_class(ClusterProvider):
        cluster = Clusters.of_app(stack.app).behind(stack, provider.key)
        for each in by_cluster.get(cluster, ()):
            if each.provider_key != provider.key and (
                provider.is_kubectl or each.delivery.contents
            ):
                delivery = delivery_of(provider, each.identity)
                # The address of an object with a token in its name has no alias in it.
                if (there := address_under(declarations[each.construct], delivery)) != each.address:
                    yield removed(there)


def _name(provider_key: str, identity: Identity) -> str:
    kind = ".".join(filter(None, (identity.kind, identity.group)))
    alias = provider_key.partition(".")[2]
    return f"{identity._replace(kind=kind)}{alias and f' on {alias}'}"


def _blocks(histories: list[list[str]], addresses: dict[str, str]) -> Iterator[JsonObject]:
    timestamp = Expression('"${each.key} ${plantimestamp()}"')
    yield instances(
        ADDRESSES_FIRST_DEPLOYED,
        sorted({h[-1] for h in histories}),
        input=timestamp,
        lifecycle=_FROZEN,
    )
    for history in histories:
        yield from moved_blocks(
            [instance(ADDRESSES_FIRST_DEPLOYED, address) for address in dict.fromkeys(history)]
        )
    # A destroy knows only the timestamps that are in the state.
    is_same = f"self.input == try({ADDRESSES_FIRST_DEPLOYED}[each.value].input, self.input)"
    message = Expression(f'format({hcl(_ADVICE)}, each.key, split(" ", self.input)[0])')
    arguments = {
        "for_each": addresses,
        "input": Expression(f'try({ADDRESSES_FIRST_DEPLOYED}[each.value].input, "")'),
        "lifecycle": {**_FROZEN, "postcondition": [precondition(is_same, message)]},
    }
    yield block_at(_OBJECTS, arguments)
