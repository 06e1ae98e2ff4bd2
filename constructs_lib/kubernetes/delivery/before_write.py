"""The steps that an object's write waits for, under any delivery."""

from collections.abc import Iterator

from constructs_lib.kubernetes.delivery.base import FinalObject, prerequisite_addresses
from constructs_lib.kubernetes.delivery.steps import object_inputs, step, step_address
from constructs_lib.kubernetes.delivery.waiting import wait_inputs
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.blocks import nested_at


def steps_before_write(final: FinalObject) -> Iterator[JsonObject]:
    """Their blocks."""
    manifest, intent = final.body, final.intent
    if needed := intent.prerequisite:
        (address,) = prerequisite_addresses(final)
        inputs = wait_inputs(needed.wait, intent.timeouts)
        yield step(address, "wait_until_ready", needed.manifest, final, inputs)
        yield nested_at(final.address, {"depends_on": [address]})
    if ahead := intent.patch_ahead:
        address = step_address(final.address, "patch_ahead")
        inputs = {
            f"{name}_{index}": value
            for index, (target, template) in enumerate(ahead.templates)
            for name, value in {**object_inputs(target), "TEMPLATE": template}.items()
        }
        inputs["MANAGER"] = intent.field_manager
        yield step(
            address,
            "patch_ahead",
            manifest,
            final,
            inputs,
            triggers_replace=ahead.on_change_of,
            depends_on=[step_address(final.address, "check")],
        )
        yield nested_at(final.address, {"depends_on": [address]})
