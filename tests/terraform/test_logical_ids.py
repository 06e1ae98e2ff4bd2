"""A wrong former address would delete an object, so ours must be exactly cdktf's."""

import random

from cdktf import TerraformElement, TerraformStack
from constructs import Construct

from constructs_lib.terraform.logical_ids import is_valid_name, logical_id_of

STEPS = [
    "a",
    "b-a",
    "Default",
    "Resource",
    "pg-1.10",
    "配置",
    "x" * 200,
    "y" * 300,
    "a/b",
    "a b",
    "😀",
]


def test_ids_are_cdktfs_for_any_path(app):
    chance = random.Random(1)
    for number in range(150):
        scope = stack = TerraformStack(Construct(app, f"group-{number}"), f"stack-{number}")
        *parents, id = [*chance.choices(STEPS, k=chance.randint(0, 3)), chance.choice(STEPS[3:])]
        for parent in parents:
            scope = Construct(scope, parent)
        element = TerraformElement(scope, id)
        theirs, ours = stack.get_logical_id(element), logical_id_of(element, scope, id)
        assert ours == theirs if is_valid_name(theirs) else is_valid_name(ours)


def test_a_stack_that_names_its_blocks_itself_is_asked(app):
    class Shouting(TerraformStack):
        def _allocate_logical_id(self, element):
            return super()._allocate_logical_id(element).upper()

    stack = Shouting(app, "stack")
    assert logical_id_of(TerraformElement(stack, "quiet"), stack, "quiet") == "QUIET"
