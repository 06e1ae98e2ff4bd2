"""Write the file of a stack's objects, which `readers.objects_file` describes."""

import json
from collections.abc import Collection
from typing import Any

from constructs_lib.kubernetes.rendering import Rendered
from constructs_lib.kubernetes.secret import is_secret, secret_paths
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import JsonObject, copied, dig, put
from constructs_lib.readers import UNKNOWN
from constructs_lib.readers.objects_file import FILE_NAME, VERSION, cluster_name
from constructs_lib.terraform.dependencies import address_of
from constructs_lib.terraform.engine import IConstruct, framework
from constructs_lib.terraform.literals import Expression
from constructs_lib.terraform.model import StackModel


def objects_file(
    stack: StackModel, tree: Collection[IConstruct], rendered: list[Rendered], output: JsonObject
) -> dict[str, bytes]:
    """The file's content, by its name."""
    clusters = {
        cluster_name(each.provider_key): {
            "context": _known(each.connection.config_context) if each.connection else None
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
    content = {
        "version": VERSION,
        "stack": stack.name,
        "clusters": clusters,
        "objects": list(map(_entry, rendered)),
        "bookkeeping": sorted(
            a for a, is_own in resources.items() if is_own and a.startswith("terraform_data.")
        ),
        "other_resources": sorted(a for a, is_own in resources.items() if not is_own),
    }
    return {FILE_NAME: json.dumps(content).encode()}


def _entry(rendered: Rendered) -> JsonObject:
    final, body = rendered.final, rendered.sent
    if hidden := secret_paths(final.traits, body):
        body = copied(body)
        for path in hidden:
            put(body, path, UNKNOWN)
        if is_secret(final.identity) and (texts := body.pop("stringData", None)):
            # As the server stores it.
            is_known = all(isinstance(m, dict) for m in (texts, body.get("data", {})))
            body["data"] = {**body.get("data", {}), **texts} if is_known else UNKNOWN
    return {
        "address": final.address,
        "cluster": cluster_name(final.provider_key),
        "body": _known(body),
        "adopted": final.intent.adopted,
        "field_manager": _known(final.delivery.manager(final.intent)),
        "ignored": final.intent.paths_left_to_others(),
    }


def _known(value: Any) -> Any:
    if isinstance(value, Expression) or is_token(value):
        return UNKNOWN
    if isinstance(value, dict):
        has_unknown_key = any(map(is_token, value))
        return UNKNOWN if has_unknown_key else {key: _known(item) for key, item in value.items()}
    return list(map(_known, value)) if isinstance(value, list | tuple) else value
