"""Which block of a stack waits for which: a graph of addresses."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter

from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.blocks import nested_at
from constructs_lib.terraform.dependencies import Block, address_of, depend
from constructs_lib.terraform.engine import IConstruct, framework
from constructs_lib.terraform.model import StackModel, errors_at


def follow_node_dependencies(stack: StackModel, constructs: Iterable[IConstruct]) -> None:
    """Honour `node.add_dependency`, which cdktf ignores, where either end is the library's."""

    def is_the_librarys(construct: IConstruct) -> bool:
        return any(each in StackModel.of(each).blocks for each in _blocks_below(construct))

    for dependent in constructs:
        for dependency in dependent.node.dependencies:
            if is_the_librarys(dependent) or is_the_librarys(dependency):
                with errors_at(dependent):
                    depend(dependent, dependency)


def _blocks_below(construct: IConstruct) -> list[IConstruct]:
    return [each for each in construct.node.find_all() if isinstance(each, Block)]


class Order:
    """Made at synth, when constructs have all their children and final ids."""

    def __init__(self, stack: StackModel) -> None:
        self._gone = stack.edges.gone
        self.needs: dict[str, set[str]] = {}
        """The addresses that each address waits for directly."""
        awaited: dict[IConstruct, list[str]] = {}
        declared: dict[str, set[str]] = {}
        for dependent, dependencies in stack.edges.needs.items():
            for each in dependencies.keys() - awaited.keys():
                awaited[each] = list(map(address_of, self._awaited(each)))
            addresses = {address for each in dependencies for address in awaited[each]}
            for block in self._blocks_in(dependent):
                if not isinstance(block, framework.TerraformModule):
                    declared.setdefault(address_of(block), set()).update(addresses)
        for address, addresses in declared.items():
            self.add(address, addresses)

    def add(self, address: str, awaited: Iterable[str]) -> None:
        """More edges. None leads from a block to itself."""
        if others := set(awaited) - {address}:
            self.needs.setdefault(address, set()).update(others)

    def before(self, address: str) -> set[str]:
        """All that an address waits for, directly or not."""
        reached, pending = set[str](), [address]
        while pending:
            new = self.needs.get(pending.pop(), set()) - reached
            reached |= new
            pending += new
        return reached

    def ancestors(self, counts: Callable[[str], bool]) -> dict[str, frozenset[str]]:
        """For each address, those that count among all that it waits for. Empty in a cycle."""
        found: dict[str, frozenset[str]] = {}
        for address in self._sorted():
            needs = self.needs.get(address, ())
            inherited = {found[each] for each in needs}
            found[address] = frozenset(filter(counts, needs)).union(*inherited)
        return found

    def descendants(self, addresses: Sequence[str]) -> dict[str, int]:
        """For each of these, a number that two share only if the same things wait for them."""
        bits = dict.fromkeys(addresses, 0)
        for index, address in enumerate(reversed(self._sorted() if addresses else [])):
            for each in self.needs.get(address, ()):
                bits[each] = bits.get(each, 0) | bits.get(address, 0) | 1 << index
        return bits

    def _sorted(self) -> list[str]:
        return [] if self.cycle() else list(TopologicalSorter(self.needs).static_order())

    def cycle(self) -> list[str]:
        """Addresses of which each waits for the next, and the last for the first. Mostly none."""
        try:
            TopologicalSorter(self.needs).prepare()
        except CycleError as error:
            return list(error.args[1][:0:-1])
        return []

    def blocks(self) -> Iterator[JsonObject]:
        """The `depends_on` arguments."""
        return (nested_at(a, {"depends_on": sorted(needs)}) for a, needs in self.needs.items())

    def _awaited(self, construct: IConstruct) -> list[Block]:
        """A construct stands for all the resources in it, unless its `completion` names others."""
        if not hasattr(construct, "completion"):
            return self._blocks_in(construct)
        return [
            block
            for part in construct.completion()
            for block in (self._blocks_in if part is construct else self._awaited)(part)
        ]

    def _blocks_in(self, construct: IConstruct) -> list[Block]:
        if construct in self._gone:
            return []
        if isinstance(construct, Block):
            return [construct]
        # Not data sources: a depends_on puts off their reading until apply.
        managed = framework.TerraformResource | framework.TerraformModule
        return [child for child in construct.node.find_all() if isinstance(child, managed)]
