"""Protection: what makes `destroy`, and deleting a resource from the code, fail.

`prevent_destroy` disappears with the block that holds it. It does cover an instance that is
dropped from a `for_each`, though, so each stack has a guard with one instance for each protected
address.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, Protocol

from constructs_lib.errors import Finding
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.dependencies import nested_at
from constructs_lib.terraform.engine import Construct
from constructs_lib.terraform.literals import Expression, escape, hcl
from constructs_lib.terraform.moves import Moves, moved_blocks
from constructs_lib.terraform.paths import attribute_path
from constructs_lib.terraform.stack_parts import StackPart, StackParts, errors_at
from constructs_lib.terraform.warnings import report

GUARD = "terraform_data.protected_until_released_or_protect_false"
_UNGUARDED = "terraform_data.unprotected"
_INTERLOCK = "terraform_data.deploy_release_before_destroy"
_RESOURCE = re.compile(r"(module\.[\w-]+\.)*[\w-]+\.[\w-]+")
_ADVICE = "was protected: put adopt or protect=True back, or deploy protect=False"

Protection = Literal["protected", "unprotected", "released"]


class Guarded(Protocol):
    """A resource that has a say in the guard."""

    @property
    def address(self) -> str:
        """Its Terraform address."""

    def set_arguments(self, arguments: Mapping[str, Any]) -> None:
        """Set arguments by dotted path."""

    def former_addresses(self) -> list[str]:
        """Addresses that it had, and that must be forgotten without deleting anything."""

    def predecessors(self) -> list[str]:
        """Addresses that it takes the place of, and whose protection becomes its own."""


class Guard(StackPart):
    """The one owner of a stack's protection, and of the `removed` blocks that end it."""

    def __init__(self, parts: StackParts) -> None:
        super().__init__(parts)
        self._resources: dict[Guarded, Protection | None] = {}
        self.provided = False
        self.forgotten: set[str] = set()
        self._moves = Moves.of(parts)

    def protect(self, resource: Guarded, protect: bool | None) -> None:
        """Protect a resource, lift its protection, or with None only follow its addresses."""
        if protect is None:
            self._resources.setdefault(resource, None)
        elif self._resources.get(resource) != "released":
            self._resources[resource] = "protected" if protect else "unprotected"
            resource.set_arguments({"lifecycle.prevent_destroy": protect or None})

    def release(self, resource: Guarded) -> None:
        """Have Terraform forget a resource that has left the stack."""
        self._resources[resource] = "released"

    def check(self) -> None:
        if not self.provided and "protected" in self._resources.values():
            message = (
                "no provider in this stack is one of constructs_lib's, so the guard vanishes with "
                "the last protected construct, and deleting that one from the code deletes it."
            )
            report(self.parts.stack, [Finding.warning((), message, "unanchored-guard")])

    def blocks(self) -> Iterator[JsonObject]:
        renamed: dict[object, list[str]] = dict(self._moves.renamed().items())
        in_tree: set[object] = set(self.parts.constructs())
        forgotten = {address for found in self._moves.departed().values() for address in found}
        forgotten |= self.forgotten
        by_state: dict[Protection | None, list[str]] = {}
        for resource, protection in self._resources.items():
            forgotten.update(resource.former_addresses())
            addresses = [*renamed.get(resource, ()), *resource.predecessors(), resource.address]
            if protection == "released":
                # A `removed` block cannot name an instance.
                for keyed in (address for address in addresses if "[" in address):
                    yield from moved_blocks([keyed, resource.address])
                forgotten.update(address for address in addresses if "[" not in address)
            elif resource in in_tree:
                by_state.setdefault(protection, []).append(resource.address)
                # Terraform's error has the key in it, and otherwise only advises -target.
                lost = [] if protection else [f"{resource.address} {_ADVICE}"]
                yield from moved_blocks([instance(GUARD, key) for key in (*addresses, *lost)])
        protected = sorted(by_state.get("protected", ()))
        let_go = sorted([*forgotten, *by_state.get("unprotected", ())])

        if self.provided or protected or let_go:
            yield instances(GUARD, protected, lifecycle={"prevent_destroy": True})
        if let_go:
            yield instances(_UNGUARDED, let_go)
            for address in let_go:
                yield from moved_blocks([instance(GUARD, address), instance(_UNGUARDED, address)])
        yield from map(removed, sorted(forgotten))
        if by_state or forgotten:
            staying = sorted(address for addresses in by_state.values() for address in addresses)
            yield _interlock(staying, sorted(forgotten))


def forget_resources(scope: Construct, *addresses: str) -> None:
    """Take resources that are not in the code out of the stack's state, and delete nothing.

    Args:
        addresses: Without instance keys, such as `module.dns.helm_release.external_dns`.
    """
    with errors_at(scope):
        for address in addresses:
            if not _RESOURCE.fullmatch(address):
                message = f'"{address}" is not an address without keys, such as module.a.type.name.'
                raise Finding(("forget_resources",), message).as_error()
    Guard.of(scope).forgotten.update(addresses)


def removed(address: str) -> JsonObject:
    """The block that takes an address out of the state, and deletes nothing."""
    return {"removed": [{"from": address, "lifecycle": {"destroy": False}}]}


def instance(address: str, key: str) -> str:
    """The address of one of a resource's `instances`."""
    return address + attribute_path(key=key)


def instances(address: str, keys: Sequence[str], **arguments: object) -> JsonObject:
    """A resource with one instance for each key."""
    return nested_at(address, escape({"for_each": Expression(f"toset({hcl(keys)})"), **arguments}))


def _interlock(staying: list[str], forgotten: list[str]) -> JsonObject:
    """Stops a `destroy` that comes before the release was deployed.

    `destroy` ignores `removed` blocks, so it would delete what was just released. This resource
    remembers what the last deploy forgot, and is destroyed before anything that it kept.
    """
    done = [f"forgot {address}" for address in forgotten]
    arguments: JsonObject = {"input": done, "depends_on": staying or None}
    if forgotten:
        pending = f"length(setsubtract({hcl(done)}, self.input)) > 0"
        refuse = "echo No object was deleted. Deploy the release, then destroy. && exit 1"
        command = Expression(f'{pending} ? {hcl(refuse)} : "exit 0"')
        arguments["provisioner"] = [{"local-exec": {"when": "destroy", "command": command}}]
    return nested_at(_INTERLOCK, escape(arguments))
