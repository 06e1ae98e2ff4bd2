"""The resources that a value comes from."""

import json
import re
from functools import cached_property
from typing import Any

from constructs_lib.terraform.dependencies import address_of
from constructs_lib.terraform.engine import Construct, framework
from constructs_lib.terraform.logical_ids import name_validly

Source = framework.TerraformResource | framework.TerraformModule | framework.TerraformVariable

_Addressed = framework.TerraformResource | framework.TerraformModule | framework.TerraformDataSource
_ADDRESS = re.compile(r"(?<![\w.-])(?:data\.)?[A-Za-z_][\w-]*\.[A-Za-z_][\w-]*")


def without_waiting(scope: Construct, id: str, value: str) -> str:
    """A resource's attribute, for a lookup that must also be read while the resource is changing.

    Terraform puts off a lookup that names a changing resource, even if the attribute is known.
    A provider that is fed by it then has no cluster to refresh its objects from. A local value in
    between leaves only the dependency on the value.
    """
    return local_string(scope, id, value)


def local_string(scope: Construct, id: str, value: str) -> str:
    """A token for a new local value."""
    local = framework.TerraformLocal(scope, id, value)
    name_validly(local, scope, id)
    return local.as_string


def addresses_in(stack: framework.TerraformStack, value: Any) -> list[str]:
    """The addresses that the tokens in `value` name. Call it at synth."""
    resolver = framework.DefaultTokenResolver(framework.StringConcat())
    resolved = framework.Tokenization.resolve(value, scope=stack, resolver=resolver, preparing=True)
    return _ADDRESS.findall(json.dumps(resolved))


class References:
    """Follows tokens to their sources. Make it at synth, when the stack is complete."""

    def __init__(self, stack: framework.TerraformStack) -> None:
        self._stack = stack

    def behind(self, value: Any) -> list[Source]:
        """The resources, modules and variables in `value`, also through lookups and locals."""
        found, pending, seen = [], [value], set()
        while pending:
            for address in addresses_in(self._stack, pending.pop()):
                element = None if address in seen else self._elements.get(address)
                seen.add(address)
                if isinstance(element, Source):
                    found.append(element)
                elif element is not None:
                    pending.append(element.to_terraform())
        return found

    @cached_property
    def _elements(self) -> dict[str, framework.TerraformElement]:
        elements: dict[str, framework.TerraformElement] = {}
        for child in self._stack.node.find_all():
            if isinstance(child, framework.TerraformVariable):
                elements[f"var.{child.friendly_unique_id}"] = child
            elif isinstance(child, framework.TerraformLocal):
                elements[f"local.{child.friendly_unique_id}"] = child
            elif isinstance(child, _Addressed):
                elements[address_of(child)] = child
        return elements
