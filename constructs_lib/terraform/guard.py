"""Protection: what makes `destroy`, and deleting a resource from the code, fail.

`prevent_destroy` disappears with the block that holds it. It does cover an instance that is
dropped from a `for_each`, though, so each stack has a guard with one instance for each protected
address.
"""

from collections.abc import Iterator, Mapping
from typing import Any, Literal, Protocol

from constructs_lib.errors import Finding
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.dependencies import nested_at
from constructs_lib.terraform.literals import Expression, escape, hcl
from constructs_lib.terraform.stack_parts import StackPart, StackParts
from constructs_lib.terraform.warnings import report

GUARD = "terraform_data.protected_until_released_or_protect_false"
_UNGUARDED = "terraform_data.unprotected"
_INTERLOCK = "terraform_data.deploy_release_before_destroy"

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
        by_state: dict[Protection | None, list[str]] = {}
        forgotten: list[str] = []
        for resource, protection in self._resources.items():
            by_state.setdefault(protection, []).append(resource.address)
            forgotten += resource.former_addresses()
            if protection in ("protected", "unprotected"):
                for earlier in resource.predecessors():
                    yield _moved(GUARD, earlier, GUARD, resource.address)
        protected = sorted(by_state.get("protected", ()))
        forgotten = sorted({*forgotten, *by_state.get("released", ())})
        let_go = sorted([*forgotten, *by_state.get("unprotected", ())])

        if self.provided or protected or let_go:
            yield _instances(GUARD, protected, lifecycle={"prevent_destroy": True})
        if let_go:
            yield _instances(_UNGUARDED, let_go)
            yield from (_moved(GUARD, address, _UNGUARDED, address) for address in let_go)
        yield from map(removed, forgotten)
        if protected or forgotten:
            yield _interlock(protected, forgotten)


def removed(address: str) -> JsonObject:
    """The block that takes an address out of the state, and deletes nothing."""
    return {"removed": [{"from": address, "lifecycle": {"destroy": False}}]}


def _moved(source: str, source_key: str, target: str, target_key: str) -> JsonObject:
    return {"moved": [{"from": f'{source}["{source_key}"]', "to": f'{target}["{target_key}"]'}]}


def _instances(address: str, keys: list[str], **arguments: JsonObject) -> JsonObject:
    return nested_at(address, escape({"for_each": Expression(f"toset({hcl(keys)})"), **arguments}))


def _interlock(protected: list[str], forgotten: list[str]) -> JsonObject:
    """Stops a `destroy` that comes before the release was deployed.

    `destroy` ignores `removed` blocks, so it would delete what was just released. This resource
    remembers what was protected at the last deploy and is destroyed before any of it.
    """
    arguments: JsonObject = {"input": protected}
    if protected:
        arguments["depends_on"] = protected
    if forgotten:
        pending = f"length(setintersection(self.input, {hcl(forgotten)})) > 0"
        refuse = "echo Nothing protected was deleted. Deploy the release, then destroy. && exit 1"
        command = Expression(f'{pending} ? {hcl(refuse)} : "exit 0"')
        arguments["provisioner"] = [{"local-exec": {"when": "destroy", "command": command}}]
    return nested_at(_INTERLOCK, escape(arguments))
