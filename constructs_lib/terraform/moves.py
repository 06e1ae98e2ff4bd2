"""`moved_from=`: a construct had another id, or was in another stack."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from constructs_lib.errors import Finding, did_you_mean
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.addresses import Addresses
from constructs_lib.terraform.dependencies import address_of
from constructs_lib.terraform.engine import Construct, framework
from constructs_lib.terraform.logical_ids import path_in_stack
from constructs_lib.terraform.resources import Resource
from constructs_lib.terraform.stack_parts import StackPart, StackParts
from constructs_lib.terraform.warnings import report

_APP_MOVES = "_constructs_lib_moves"


@dataclass(frozen=True)
class Origin:
    """Where a construct was."""

    stack: str
    path: tuple[str, ...]
    """The ids from below the stack down to it."""

    def __str__(self) -> str:
        return "/".join((self.stack, *self.path))


def parse_origin(scope: Construct, moved_from: object) -> Origin | None:
    """What a `moved_from=` means for a construct in `scope`."""
    if moved_from is None:
        return None
    steps = moved_from.split("/") if isinstance(moved_from, str) else [""]
    if not all(steps) or is_token(moved_from):
        message = 'must be the former id, or the whole former path, as in "stack/id".'
        raise Finding(("moved_from",), message).as_error()
    if len(steps) > 1:
        return Origin(steps[0], tuple(steps[1:]))
    return Origin(StackParts.of(scope).stack.node.id, (*path_in_stack(scope), steps[0]))


def declare_move(construct: Construct, origin: Origin | None) -> None:
    """Note where a construct, and everything in it, was."""
    if origin is not None:
        Moves.of(construct).origins[path_in_stack(construct)] = construct, origin


def moved_blocks(addresses: Sequence[str]) -> Iterator[JsonObject]:
    """Blocks that lead from any of `addresses` to the last. Only one may lead to each."""
    return ({"moved": [{"from": old, "to": new}]} for old, new in pairwise(addresses))


class Moves(StackPart):
    """The moves into a stack and within it."""

    def __init__(self, parts: StackParts) -> None:
        super().__init__(parts)
        self.origins: dict[tuple[str, ...], tuple[Construct, Origin]] = {}
        self.name = parts.stack.node.id
        self._app: list[Moves] = vars(parts.stack.node.root).setdefault(_APP_MOVES, [])
        self._app.append(self)

    def origin_of(self, resource: Resource) -> Origin | None:
        """Where a resource was, by the nearest construct around it that says."""
        path = Addresses.of(self.parts).paths[resource] if self.origins else ()
        for length in range(len(path), 0, -1):
            if declared := self.origins.get(path[:length]):
                return Origin(declared[1].stack, (*declared[1].path, *path[length:]))
        return None

    def arrives(self, resource: Resource) -> bool:
        """Whether a resource comes from another stack."""
        origin = self.origin_of(resource)
        return origin is not None and origin.stack != self.name

    def renamed(self) -> dict[Resource, list[str]]:
        """For each resource that moved within the stack, the addresses that it may have had."""
        return _unambiguous(self._candidates(self))

    def departed(self) -> dict[Resource, list[str]]:
        """For each resource that left for another stack, the addresses that it may have had."""
        others = (moves._candidates(self) for moves in self._app if moves is not self)
        return _unambiguous({r: found for candidates in others for r, found in candidates.items()})

    def blocks(self) -> Iterator[JsonObject]:
        for resource, addresses in self.renamed().items():
            if not getattr(resource, "released", False):
                yield from moved_blocks([*addresses, address_of(resource)])

    def check(self) -> None:
        stacks = {moves.name: moves for moves in self._app}
        in_use = cache(Moves._paths_in_use)
        for construct, origin in self.origins.values():
            if origin.stack not in stacks:
                hint = did_you_mean(origin.stack, stacks) or (
                    " The former stack must stay in the app, with its provider, until it has "
                    "been deployed."
                )
                _refuse(construct, f'there is no stack "{origin.stack}" with a provider.{hint}')
            elif origin.path in in_use(stacks[origin.stack]):
                _refuse(
                    construct, f"{origin} is still in the code. Name the construct that is not."
                )
        for resource in self._resources():
            if self.arrives(resource) and not resource.can_change_stacks():
                message = (
                    "to take this from another stack, Terraform needs its id. Pass adopt= too."
                )
                _refuse(resource, message)

    def _paths_in_use(self) -> set[tuple[str, ...]]:
        tree = self.parts.constructs()
        return {path for block, path in Addresses.of(self.parts).paths.items() if block in tree}

    def _resources(self) -> list[Resource]:
        blocks = Addresses.of(self.parts).paths if self.origins else ()
        return [block for block in blocks if isinstance(block, Resource)]

    def _candidates(self, source: "Moves") -> dict[Resource, list[str]]:
        """The addresses in `source` that this stack's resources may have had, and nothing has."""
        candidates = {
            resource: resource.addresses_at(source.parts, origin.path)
            for resource in self._resources()
            if (origin := self.origin_of(resource)) and origin.stack == source.name
        }
        blocks = source.parts.constructs() if candidates else ()
        taken = {address_of(b) for b in blocks if isinstance(b, framework.TerraformResource)}
        return {r: [a for a in found if a not in taken] for r, found in candidates.items()}


def _unambiguous(candidates: dict[Resource, list[str]]) -> dict[Resource, list[str]]:
    """An address that several claim would have been that of a construct around them all."""
    claims = Counter(address for addresses in candidates.values() for address in addresses)
    return {r: [a for a in found if claims[a] == 1] for r, found in candidates.items()}


def _refuse(construct: Construct, message: str) -> None:
    report(construct, [Finding(("moved_from",), message)])
