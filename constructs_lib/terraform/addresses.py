"""Every block that the library makes gets a valid address, and one that no other block has."""

from constructs_lib.errors import Finding
from constructs_lib.terraform.dependencies import address_of
from constructs_lib.terraform.engine import Construct, framework
from constructs_lib.terraform.logical_ids import is_valid_name, path_in_stack
from constructs_lib.terraform.stack_parts import StackPart, StackParts
from constructs_lib.terraform.warnings import report

_Block = framework.TerraformResource | framework.TerraformDataSource


class Addresses(StackPart):
    """The library's resources and data sources in a stack."""

    def __init__(self, parts: StackParts) -> None:
        super().__init__(parts)
        self.paths: dict[Construct, tuple[str, ...]] = {}
        """Each one's path in the stack, also after it has left the tree."""

    def add(self, block: Construct, scope: Construct, id: str) -> None:
        """Record a new block."""
        self.paths[block] = (*path_in_stack(scope), id.replace("/", "--"))

    def check(self) -> None:
        # cdktf would merge two such blocks into one, and Terraform then delete an object.
        owners: dict[str, Construct] = {}
        for block in self.parts.constructs():
            if not isinstance(block, _Block):
                continue
            address = address_of(block)
            owner = owners.setdefault(address, block)
            if owner is not block and (block in self.paths or owner in self.paths):
                message = (
                    f"has the same Terraform address as {owner.node.path}: {address}. An address "
                    "keeps only an id's ASCII letters, digits, '-' and '_'. Change one of the ids."
                )
                report(block, [Finding((), message)])
            elif block in self.paths and not is_valid_name(address.rpartition(".")[2]):
                message = f"{address} is no Terraform address. Correct its override_logical_id."
                report(block, [Finding((), message)])
