"""The resources that a value comes from."""

import json
import re
from typing import Any

from constructs_lib.terraform.dependencies import address_of
from constructs_lib.terraform.engine import Construct, framework

_ADDRESS = re.compile(r"(?<![\w.-])(?:data\.)?[A-Za-z_][\w-]*\.[A-Za-z_][\w-]*")


def without_waiting(scope: Construct, id: str, value: str) -> str:
    """A resource's attribute, for a lookup that must also be read while the resource is changing.

    Terraform puts off a lookup that names a changing resource, even if the attribute is known.
    A provider that is fed by it then has no cluster to refresh its objects from. A local value in
    between leaves only the dependency on the value.
    """
    return framework.TerraformLocal(scope, id, value).as_string


def addresses_in(stack: framework.TerraformStack, value: Any) -> list[str]:
    """The addresses that the tokens in `value` name. Call it at synth."""
    resolver = framework.DefaultTokenResolver(framework.StringConcat())
    resolved = framework.Tokenization.resolve(value, scope=stack, resolver=resolver, preparing=True)
    return _ADDRESS.findall(json.dumps(resolved))


def resources_behind(
    stack: framework.TerraformStack, value: Any
) -> list[framework.TerraformResource]:
    """The stack's own resources that `value` refers to, directly or through lookups and locals.

    Call it at synth, when references to other stacks have been turned into remote state.
    """
    elements: dict[str, framework.TerraformElement] = {}
    for child in stack.node.find_all():
        if isinstance(child, framework.TerraformResource | framework.TerraformDataSource):
            elements[address_of(child)] = child
        elif isinstance(child, framework.TerraformLocal):
            elements[f"local.{child.friendly_unique_id}"] = child

    found = []
    pending = [value]
    while pending:
        for address in addresses_in(stack, pending.pop()):
            element = elements.pop(address, None)
            if isinstance(element, framework.TerraformResource):
                found.append(element)
            elif element is not None:
                pending.append(element.to_terraform())
    return found
