"""Helper resources that run `steps.sh` when they are created, and cost a plan next to nothing."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from constructs_lib.kubernetes.access import Connection
from constructs_lib.kubernetes.delivery.base import KubectlAccess, Site
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.dependencies import nested_at
from constructs_lib.terraform.literals import Expression, escape, hcl
from constructs_lib.terraform.scripts import run_script, unmarked

SCRIPT_LOCAL = "kubectl_steps"


def kubectl_access(provider_name: str, connection: Connection) -> KubectlAccess:
    """The environment that all the steps on one cluster share."""
    variables = {name: unmarked(v) for name, v in connection.script_variables("STEP").items()}
    variables["STEP_SCRIPT"] = Expression(f"local.{SCRIPT_LOCAL}")
    return KubectlAccess(
        f"{SCRIPT_LOCAL}_on_{provider_name}", Expression(hcl(variables)).template()
    )


def step(
    address: str,
    function: str,
    manifest: JsonObject,
    site: Site,
    inputs: Mapping[str, str | Expression | None],
    **arguments: object,
) -> JsonObject:
    """The blocks of a `terraform_data` that runs a function of the script on one object.

    Args:
        inputs: The function's variables, without their `STEP_`.
        arguments: More arguments of the resource.
    """
    access = site.kubectl or KubectlAccess(f"{SCRIPT_LOCAL}_without_provider", "${{}}")
    given = {**object_inputs(manifest), **inputs}
    variables = {f"STEP_{name}": unmarked(v) for name, v in given.items() if v is not None}
    environment = Expression(f"merge(local.{access.name}, {hcl({'STEP': function, **variables})})")
    resource = escape({**arguments, "provisioner": run_script("STEP_SCRIPT", environment)})
    return {
        **nested_at(address, resource),
        "locals": {SCRIPT_LOCAL: _script(), access.name: access.value},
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
