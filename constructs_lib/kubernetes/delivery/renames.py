"""Notice at plan that an object has a new address, which would delete it and create it at once.

Each address gets a stamp when it is first deployed, and `moved` blocks carry the stamp along. Each
object keeps the stamp of the address that it first had. So the two differ exactly when an object
has changed its address without a move.
"""

from collections.abc import Iterator
from typing import Protocol, runtime_checkable

from constructs_lib.objects import Identity
from constructs_lib.objects.tokens import contains_token
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.dependencies import nested_at
from constructs_lib.terraform.guard import instance, instances
from constructs_lib.terraform.literals import Expression, escape, hcl
from constructs_lib.terraform.moves import Moves, moved_blocks
from constructs_lib.terraform.resources import precondition, providers_by_key
from constructs_lib.terraform.stack_parts import StackPart, StackParts

_STAMPS = "terraform_data.address_first_deployed"
_OBJECTS = "terraform_data.object_first_deployed"
STAMP_RESOURCES = (_STAMPS, _OBJECTS)
_FROZEN = {"ignore_changes": ["input"]}
_ADVICE = (
    "%s was deployed at another address, so this plan would delete it. Its construct has a new id "
    'or scope: pass it moved_from="<the former id>", or restore the id. '
    "It was first deployed as %s."
)


@runtime_checkable
class Addressed(Protocol):
    """What the alarm needs of a `Manifest`."""

    identity: Identity
    provider_key: str
    released: bool

    @property
    def address(self) -> str: ...
    def former_addresses(self) -> list[str]: ...
    def predecessors(self) -> list[str]: ...


class RenameAlarm(StackPart):
    """For the objects whose addresses come from their constructs."""

    def __init__(self, parts: StackParts) -> None:
        super().__init__(parts)
        self.objects: list[Addressed] = []

    def blocks(self) -> Iterator[JsonObject]:
        histories, addresses = self._staying()
        for resource, former in Moves.of(self.parts).departed().items():
            # Still watched, because a wrong former id would have this stack delete the object.
            history = [address for address in former if address.startswith("kubernetes_")]
            if history and isinstance(resource, Addressed):
                histories.append(history)
                for key in providers_by_key(self.parts):
                    if key.partition(".")[0] == "kubernetes":
                        addresses.setdefault((key, resource.identity), history[-1])
        if histories:
            named = {_name(*key): a for key, a in addresses.items() if not contains_token(key[1])}
            yield from _blocks(histories, named)

    def _staying(self) -> tuple[list[list[str]], dict[tuple[str, Identity], str]]:
        renamed: dict[object, list[str]] = dict(Moves.of(self.parts).renamed().items())
        tree = self.parts.constructs() if self.objects else {}
        released = {(o.provider_key, o.identity): [o.address] for o in self.objects if o.released}
        histories, addresses = [], {}
        for each in filter(tree.__contains__, self.objects):
            key = (each.provider_key, each.identity)
            former = [*released.get(key, ()), *each.former_addresses(), *renamed.get(each, ())]
            histories.append([*former, *each.predecessors(), each.address])
            addresses[key] = each.address
        return histories, addresses


def was_deployed_elsewhere(address: str) -> str:
    """Code that is true if the state had this resource under one of its former addresses."""
    own = hcl(f"{address} ")
    return f'!startswith(try({_STAMPS}["{address}"].input, {own}), {own})'


def _name(provider_key: str, identity: Identity) -> str:
    kind = ".".join(filter(None, (identity.kind, identity.group)))
    alias = provider_key.partition(".")[2]
    return f"{identity._replace(kind=kind)}{alias and f' on {alias}'}"


def _blocks(histories: list[list[str]], addresses: dict[str, str]) -> Iterator[JsonObject]:
    stamp = Expression('"${each.key} ${plantimestamp()}"')
    yield instances(_STAMPS, sorted({h[-1] for h in histories}), input=stamp, lifecycle=_FROZEN)
    for history in histories:
        yield from moved_blocks([instance(_STAMPS, address) for address in dict.fromkeys(history)])
    # A destroy knows only the stamps that are in the state.
    is_same = f"self.input == try({_STAMPS}[each.value].input, self.input)"
    message = Expression(f'format({hcl(_ADVICE)}, each.key, split(" ", self.input)[0])')
    arguments = {
        "for_each": addresses,
        "input": Expression(f'try({_STAMPS}[each.value].input, "")'),
        "lifecycle": {**_FROZEN, "postcondition": [precondition(is_same, message)]},
    }
    yield nested_at(_OBJECTS, escape(arguments))
