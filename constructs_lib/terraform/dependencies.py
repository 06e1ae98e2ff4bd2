"""`depends_on` for resources and whole constructs, within a stack and across stacks."""

from collections.abc import Iterable
from typing import TypeAlias

from constructs_lib.errors import ConfigError, Finding
from constructs_lib.terraform.engine import Construct, IConstruct, framework
from constructs_lib.terraform.model import StackModel

Dependencies: TypeAlias = IConstruct | Iterable[IConstruct]
"""One or several resources, constructs or stacks."""

Block: TypeAlias = (
    framework.TerraformResource | framework.TerraformDataSource | framework.TerraformModule
)


def address_of(block: Block) -> str:
    """A resource's, data source's or module's Terraform address."""
    # The library's resources know theirs, often without a round trip to Node.
    if hasattr(block, "lineage"):
        return str(block.address)  # type: ignore[union-attr]
    if isinstance(block, framework.TerraformModule):
        return f"module.{block.friendly_unique_id}"
    prefix = "data." if isinstance(block, framework.TerraformDataSource) else ""
    return f"{prefix}{block.terraform_resource_type}.{block.friendly_unique_id}"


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
    stack = StackModel.of(dependent)
    for dependency in as_list(dependencies):
        if (other := StackModel.of(dependency)) is stack:
            stack.edges.needs.setdefault(dependent, {})[dependency] = None
        elif other.construct.depends_on(stack.construct):
            message = f"stack {other.name} already depends on this one, so the two would wait "
            raise ConfigError(Finding(("depends_on",), message + "for each other. Drop one."))
        else:
            stack.construct.add_dependency(other.construct)


def stop_depending(dependent: IConstruct, dependencies: Dependencies) -> None:
    """Undo `depend` within a stack."""
    for dependency in as_list(dependencies):
        StackModel.of(dependent).edges.needs.get(dependent, {}).pop(dependency, None)


def forget(block: IConstruct) -> None:
    """Drop a resource that has left the stack from every `depends_on`."""
    StackModel.of(block).edges.gone.add(block)
