"""A stack's description, for the deploy and the review."""

from collections.abc import Collection
from dataclasses import replace

from constructs_lib.deploy.description import Declared, Description, cluster_name
from constructs_lib.deploy.objects import Ref
from constructs_lib.kubernetes.checks.schedule import Schedule
from constructs_lib.kubernetes.delivery.base import Rendered
from constructs_lib.kubernetes.providers.gate import gate_name
from constructs_lib.kubernetes.secret import known_values
from constructs_lib.kubernetes.settings import StackSettings
from constructs_lib.objects.values import JsonObject, dig
from constructs_lib.terraform.dependencies import address_of
from constructs_lib.terraform.engine import IConstruct, framework
from constructs_lib.terraform.model import StackModel


def describe(
    stack: StackModel,
    tree: Collection[IConstruct],
    rendered: list[Rendered],
    schedule: Schedule,
    output: JsonObject,
) -> Description:
    """Given all of the stack's blocks but its gates."""
    resources = {
        address_of(each): each in stack.blocks
        for each in tree
        if isinstance(each, framework.TerraformResource)
    }
    mentioned = (f"terraform_data.{n}" for n in dig(output, "resource", "terraform_data") or ())
    resources = dict.fromkeys(mentioned, True) | resources
    removed = (block["from"] for block in output.get("removed", ()))
    connections = {each.final.provider_key: each.final.connection for each in rendered}
    gates = {key: gate_name(key) for key in connections}
    clusters = {key: cluster_name(key) for key in connections}
    return Description(
        stack=stack.name,
        fleet_member=stack.single(StackSettings).fleet_member,
        contexts={
            clusters[key]: known_values(connection.config_context) if connection else None
            for key, connection in connections.items()
        },
        gates={each.name: each.guarded for each in schedule.tasks.values()},
        objects=[
            Declared(
                address=each.address,
                former_addresses=each.final.lineage.chain[:-1],
                path="/".join((stack.path, *stack.paths[each.final.construct])),
                cluster=clusters[each.final.provider_key],
                gate=gates[each.final.provider_key],
                body=each.known_body,
                **each.known_fields(),
            )
            for each in rendered
        ],
        released=[replace(e, ref=Ref(*known_values(e.ref))) for e in schedule.released],
        forgotten=sorted(a for a in removed if not _is_helper(a)),
        bookkeeping=sorted(a for a, is_own in resources.items() if is_own and _is_helper(a)),
        other_resources=sorted(a for a, is_own in resources.items() if not is_own),
    )


def _is_helper(address: str) -> bool:
    return address.startswith("terraform_data.")
