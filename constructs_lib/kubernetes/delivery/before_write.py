"""The steps that an object's write waits for, under any delivery."""

from collections.abc import Iterator

from constructs_lib.kubernetes.delivery.base import Site
from constructs_lib.kubernetes.delivery.steps import object_inputs, step, step_address
from constructs_lib.kubernetes.delivery.waiting import wait_inputs
from constructs_lib.kubernetes.intent import Intent
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.dependencies import nested_at


def prerequisite_addresses(intent: Intent, address: str) -> list[str]:
    """The step that waits for another object. It comes after the object's own dependencies."""
    return [step_address(address, "prerequisite")] if intent.prerequisite else []


def steps_before_write(
    manifest: JsonObject, intent: Intent, site: Site, checks: list[str]
) -> Iterator[JsonObject]:
    """Their blocks. `checks` are the delivery's own, which tell that the object is this stack's."""
    if needed := intent.prerequisite:
        (address,) = prerequisite_addresses(intent, site.address)
        inputs = wait_inputs(needed.wait, intent.timeouts)
        yield step(address, "wait_until_ready", needed.manifest, site, inputs)
        yield nested_at(site.address, {"depends_on": [address]})
    if ahead := intent.patch_ahead:
        address = step_address(site.address, "patch_ahead")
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
            site,
            inputs,
            triggers_replace=ahead.on_change_of,
            depends_on=checks,
        )
        yield nested_at(site.address, {"depends_on": [address]})
