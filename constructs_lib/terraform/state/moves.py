"""`moved_from=`: a construct had another id, or was in another stack."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace

from constructs_lib.errors import Finding, did_you_mean
from constructs_lib.objects.tokens import is_token
from constructs_lib.terraform.dependencies import address_of
from constructs_lib.terraform.engine import Construct, IConstruct, framework
from constructs_lib.terraform.lineage import Lineage, Origin, departed
from constructs_lib.terraform.model import StackModel
from constructs_lib.terraform.resources import Resource
from constructs_lib.terraform.warnings import report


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
    stack = StackModel.of(scope)
    return Origin(stack.name, (*stack.path_of(scope), steps[0]))


def declare_move(construct: Construct, origin: Origin | None) -> None:
    """Note where a construct, and everything in it, was."""
    if origin is not None:
        stack = StackModel.of(construct)
        stack.origins[stack.path_of(construct)] = construct, origin


def arrives(resource: IConstruct) -> bool:
    """Whether a resource comes from another stack."""
    stack = StackModel.of(resource)
    origin = stack.origin_of(resource)
    return origin is not None and origin.stack != stack.name


@dataclass(frozen=True, eq=False)
class Lineages:
    """The lineage of everything that a stack's state may have."""

    own: dict[IConstruct, Lineage]
    """Of its resources, released ones included."""
    left: dict[IConstruct, Lineage]
    """Of those that have gone to another stack."""
    named: list[Lineage]
    """Of what `forget_resources` names."""

    def all(self) -> list[Lineage]:
        """Every one."""
        return [*self.own.values(), *self.left.values(), *self.named]


def trace_lineages(stack: StackModel, tree: Collection[IConstruct]) -> Lineages:
    """Add to what each resource knows of itself what follows from the app's `moved_from=`."""
    renamed = _former_addresses([stack], stack, tree)
    own: dict[IConstruct, Lineage] = {}
    for resource in (each for each in stack.blocks if isinstance(each, Resource)):
        lineage = resource.lineage()
        if resource in renamed:
            lineage = replace(lineage, renamed_from=renamed[resource])
        if resource in tree or lineage.protection == "released":
            own[resource] = lineage
    others = [each for each in stack.app.stacks if each is not stack]
    left = _former_addresses(others, stack, tree)
    return Lineages(
        own,
        {each: departed(former, each.lineage()) for each, former in left.items() if former},
        [departed((address,)) for address in sorted(stack.forgotten)],
    )


def check_moves(stack: StackModel) -> None:
    """Report each `moved_from=` that cannot be."""
    stacks = {each.name: each for each in stack.app.stacks} if stack.origins else {}
    in_use: dict[str, set[tuple[str, ...]]] = {}
    for construct, origin in stack.origins.values():
        if (former := stacks.get(origin.stack)) is None:
            hint = did_you_mean(origin.stack, stacks) or (
                " The former stack must stay in the app, with its provider, until it has "
                "been deployed."
            )
            _refuse(construct, f'there is no stack "{origin.stack}" with a provider.{hint}')
            continue
        if former.name not in in_use:
            in_use[former.name] = {former.paths[b] for b in former.tree() if b in former.blocks}
        if origin.path in in_use[former.name]:
            _refuse(construct, f"{origin} is still in the code. Name the construct that is not.")
    for block in stack.blocks if stack.origins else ():
        if isinstance(block, Resource) and arrives(block) and not block.can_change_stacks():
            message = "to take this from another stack, Terraform needs its id. Pass adopt= too."
            _refuse(block, message)


def _former_addresses(
    stacks: list[StackModel], source: StackModel, tree: Collection[IConstruct]
) -> dict[Resource, tuple[str, ...]]:
    """The addresses in `source` that the resources of `stacks` may have had, and nothing has."""
    candidates = {
        block: block.addresses_at(source, origin.path)
        for stack in stacks
        for block in (stack.blocks if stack.origins else ())
        if isinstance(block, Resource)
        and (origin := stack.origin_of(block))
        and origin.stack == source.name
    }
    if not candidates:
        return {}
    taken = {address_of(each) for each in tree if isinstance(each, framework.TerraformResource)}
    # An address that several name would have been that of a construct around them all.
    counts = Counter(address for addresses in candidates.values() for address in addresses)
    return {
        resource: tuple(a for a in found if counts[a] == 1 and a not in taken)
        for resource, found in candidates.items()
    }


def _refuse(construct: Construct, message: str) -> None:
    report(construct, [Finding(("moved_from",), message)])
