"""Write the file of a stack's objects, which `readers.objects_file` describes."""

import json
from collections.abc import Collection

from constructs_lib.kubernetes.delivery.base import Rendered
from constructs_lib.kubernetes.secret import known_values
from constructs_lib.objects.values import JsonObject, dig
from constructs_lib.review.readers.objects_file import FILE_NAME, VERSION, cluster_name
from constructs_lib.terraform.dependencies import address_of
from constructs_lib.terraform.engine import IConstruct, framework
from constructs_lib.terraform.model import StackModel


def objects_file(
    stack: StackModel, tree: Collection[IConstruct], rendered: list[Rendered], output: JsonObject
) -> dict[str, bytes]:
    """The file's content, by its name."""
    clusters = {
        cluster_name(each.provider_key): {
            "context": known_values(each.connection.config_context) if each.connection else None
        }
        for each in {each.final.provider_key: each.final for each in rendered}.values()
    }
    resources = {
        address_of(each): each in stack.blocks
        for each in tree
        if isinstance(each, framework.TerraformResource)
    }
    mentioned = (f"terraform_data.{n}" for n in dig(output, "resource", "terraform_data") or ())
    resources = dict.fromkeys(mentioned, True) | resources
    removed = (block["from"] for block in output.get("removed", ()))
    content = {
        "version": VERSION,
        "stack": stack.name,
        "fleet_member": stack.fleet_member,
        "clusters": clusters,
        "objects": [_entry(stack, each) for each in rendered],
        "forgotten": sorted(a for a in removed if not a.startswith("terraform_data.")),
        "bookkeeping": sorted(
            a for a, is_own in resources.items() if is_own and a.startswith("terraform_data.")
        ),
        "other_resources": sorted(a for a, is_own in resources.items() if not is_own),
    }
    return {FILE_NAME: json.dumps(content).encode()}


def _entry(stack: StackModel, rendered: Rendered) -> JsonObject:
    final = rendered.final
    return {
        "address": final.address,
        "former_addresses": final.lineage.chain[:-1],
        "path": "/".join((stack.path, *stack.paths[final.construct])),
        "cluster": cluster_name(final.provider_key),
        "body": rendered.known_body,
        "adopted": final.intent.adopted,
        "field_manager": known_values(final.delivery.manager(final.intent)),
        "ignored": final.intent.paths_left_to_others(),
    }
