"""`depends_on` for resources and whole constructs, within a stack and across stacks."""

from collections.abc import Iterable, Iterator
from typing import Protocol, TypeAlias, runtime_checkable

from constructs_lib.errors import ConfigError, Finding
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.engine import Construct, IConstruct, framework, stack_of
from constructs_lib.terraform.stack_parts import StackPart, StackParts, errors_at

Dependencies: TypeAlias = IConstruct | Iterable[IConstruct]
"""One or several resources, constructs or stacks."""

_Block: TypeAlias = framework.TerraformResource | framework.TerraformDataSource


@runtime_checkable
class Completes(Protocol):
    """A construct that names what to wait for. Any other stands for all the resources in it."""

    def completion(self) -> Iterable[IConstruct]:
        """The resources or constructs that are done when this one is."""


class HasHelpers:
    """A resource that comes with blocks which must be ordered along with it."""

    @property
    def address(self) -> str:
        """Its own address."""
        raise NotImplementedError

    def first_addresses(self) -> list[str]:
        """What must wait for the resource's dependencies."""
        return [self.address]

    def last_addresses(self) -> list[str]:
        """What the resource's dependents must wait for."""
        return [self.address]


def address_of(block: _Block | framework.TerraformModule) -> str:
    """A resource's, data source's or module's Terraform address."""
    if isinstance(block, HasHelpers):
        return block.address
    if isinstance(block, framework.TerraformModule):
        return f"module.{block.friendly_unique_id}"
    prefix = "data." if isinstance(block, framework.TerraformDataSource) else ""
    return f"{prefix}{block.terraform_resource_type}.{block.friendly_unique_id}"


def nested_at(address: str, arguments: JsonObject) -> JsonObject:
    """Terraform JSON that adds `arguments` to the resource or data source at `address`."""
    steps = address.split(".")
    for step in reversed(steps if len(steps) == 3 else ["resource", *steps]):
        arguments = {step: arguments}
    return arguments


def as_list(dependencies: Dependencies) -> list[IConstruct]:
    """The constructs in a `depends_on` argument."""
    listed = list(dependencies) if isinstance(dependencies, Iterable) else [dependencies]
    for dependency in listed:
        if not isinstance(dependency, Construct):
            message = f"takes resources, constructs and stacks, not a {type(dependency).__name__}."
            raise ConfigError(Finding(("depends_on",), message))
    return listed


def depend(dependent: IConstruct, dependencies: Dependencies) -> None:
    """Deploy `dependent` after `dependencies`. One in another stack orders the two stacks."""
    parts, edges = StackParts.of(dependent), _Edges.of(dependent)
    for dependency in as_list(dependencies):
        if StackParts.of(dependency) is parts:
            edges.add(dependent, dependency)
        elif (other := stack_of(dependency)).depends_on(parts.stack):
            message = f"stack {other.node.id} already depends on this one, so the two would wait "
            raise ConfigError(Finding(("depends_on",), message + "for each other. Drop one."))
        else:
            parts.stack.add_dependency(other)


def edge_blocks(scope: IConstruct) -> Iterator[JsonObject]:
    """The `depends_on` arguments that `depend` has led to in the stack around `scope`."""
    return _Edges.of(scope).blocks()


def forget(block: IConstruct) -> None:
    """Drop a resource that has left the stack from every `depends_on`."""
    _Edges.of(block).gone.add(block)


def _has_the_librarys_blocks(construct: IConstruct) -> bool:
    return any(hasattr(each, "provider_key") for each in construct.node.find_all())


def _first(block: _Block) -> list[str]:
    return block.first_addresses() if isinstance(block, HasHelpers) else [address_of(block)]


def _last(block: _Block | framework.TerraformModule) -> list[str]:
    return block.last_addresses() if isinstance(block, HasHelpers) else [address_of(block)]


class _Edges(StackPart):
    """Edges are written at synth, when constructs have all their children and final ids."""

    def __init__(self, parts: StackParts) -> None:
        super().__init__(parts)
        self._edges: dict[IConstruct, dict[IConstruct, None]] = {}
        self.gone: set[IConstruct] = set()

    def add(self, dependent: IConstruct, dependency: IConstruct) -> None:
        self._edges.setdefault(dependent, {})[dependency] = None

    def check(self) -> None:
        # cdktf ignores `node.add_dependency`. Whoever has called it has asked for the node.
        for dependent in self.parts.constructs():
            if isinstance(dependent, HasHelpers) and "node" not in vars(dependent):
                continue
            for dependency in dependent.node.dependencies:
                if any(map(_has_the_librarys_blocks, (dependent, dependency))):
                    with errors_at(dependent):
                        depend(dependent, dependency)

    def blocks(self) -> Iterator[JsonObject]:
        known: dict[IConstruct, list[str]] = {}

        def addresses(construct: IConstruct) -> list[str]:
            if construct not in known:
                known[construct] = [a for block in self._awaited(construct) for a in _last(block)]
            return known[construct]

        needs: dict[str, set[str]] = {}
        for dependent, dependencies in self._edges.items():
            awaited = {address for each in dependencies for address in addresses(each)}
            for block in self._blocks_in(dependent):
                if not isinstance(block, framework.TerraformModule):
                    others = awaited.difference(_last(block))
                    for address in _first(block):
                        needs.setdefault(address, set()).update(others)
        for address, awaited in needs.items():
            if awaited:
                yield nested_at(address, {"depends_on": sorted(awaited)})

    def _awaited(self, construct: IConstruct) -> list[_Block | framework.TerraformModule]:
        if isinstance(construct, Completes):
            return [
                block
                for part in construct.completion()
                for block in (self._blocks_in if part is construct else self._awaited)(part)
            ]
        return self._blocks_in(construct)

    def _blocks_in(self, construct: IConstruct) -> list[_Block | framework.TerraformModule]:
        if construct in self.gone:
            return []
        if isinstance(construct, _Block | framework.TerraformModule):
            return [construct]
        # Not data sources: a depends_on puts off their reading until apply.
        managed = framework.TerraformResource | framework.TerraformModule
        return [child for child in construct.node.find_all() if isinstance(child, managed)]
