"""Helper resources that run `steps.sh` when they are created, and cost a plan next to nothing."""

import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from constructs_lib.kubernetes.delivery.base import FinalObject
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.blocks import nested_at
from constructs_lib.terraform.literals import Expression, escape, hcl
from constructs_lib.terraform.scripts import run_script, unmarked

SCRIPT_LOCAL = "kubectl_steps"


@cache
def _environment(variables: tuple[tuple[str, str | Expression], ...]) -> str:
    """The one that all the steps on one cluster share."""
    given = {name: unmarked(value) for name, value in variables}
    return Expression(hcl({**given, "STEP_SCRIPT": Expression(f"local.{SCRIPT_LOCAL}")})).template()


def step(
    address: str,
    function: str,
    manifest: JsonObject,
    final: FinalObject,
    inputs: Mapping[str, str | Expression | None],
    **arguments: object,
) -> JsonObject:
    """The blocks of a `terraform_data` that runs a function of the script on one object.

    Args:
        inputs: The function's variables, without their `STEP_`.
        arguments: More arguments of the resource.
    """
    name, shared = f"{SCRIPT_LOCAL}_without_provider", "${{}}"
    if final.connection:
        name = f"{SCRIPT_LOCAL}_on_" + re.sub(r"\W", "_", final.provider_key)
        shared = _environment(tuple(final.connection.script_variables("STEP").items()))
    given = {**object_inputs(manifest), **inputs}
    variables = {f"STEP_{key}": unmarked(v) for key, v in given.items() if v is not None}
    environment = Expression(f"merge(local.{name}, {hcl({'STEP': function, **variables})})")
    resource = escape({**arguments, "provisioner": run_script("STEP_SCRIPT", environment)})
    return {
        **nested_at(address, resource | final.repetition()),
        "locals": {SCRIPT_LOCAL: _script(), name: shared},
    }


def object_inputs(manifest: JsonObject) -> dict[str, str | None]:
    """The inputs by which the script finds an object."""
    group, _, version = manifest["apiVersion"].rpartition("/")
    return {
        "TYPE": f"{manifest['kind']}.{version}.{group}",
        "NAMESPACE": manifest["metadata"].get("namespace"),
        "NAME": manifest["metadata"]["name"],
    }


def step_address(resource_address: str, name: str) -> str:
    """The address of one of a resource's helpers."""
    return f"terraform_data.{resource_address.partition('.')[2]}_{name}"


@cache
def _script() -> str:
    text: str = escape(files(__package__).joinpath("steps.sh").read_text(encoding="utf-8"))
    return text
