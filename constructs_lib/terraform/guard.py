"""One guard for each stack, which makes deleting a protected resource from the code fail.

`prevent_destroy` disappears with the block that holds it. It does cover an instance that is
dropped from a `for_each`, though, so the guard has one instance for each protected address.
"""

from collections.abc import Iterator
from typing import Literal, Protocol

from constructs_lib.errors import Finding
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.dependencies import nested_at
from constructs_lib.terraform.ledger import Ledger, StackPart
from constructs_lib.terraform.literals import Expression, escape, hcl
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

    def former_addresses(self) -> list[str]:
        """Addresses that it had, and that must be forgotten without deleting anything."""

    def own_blocks(self) -> list[JsonObject]:
        """Top-level blocks that it needs while it is in the stack, such as `import`."""


class Guard(StackPart):
    """The guard, and the `import`, `moved` and `removed` blocks that go with protection."""

    def __init__(self, ledger: Ledger) -> None:
        super().__init__(ledger)
        self.resources: dict[Guarded, Protection | None] = {}
        self.provided = False

    def check(self) -> None:
        if not self.provided and "protected" in self.resources.values():
            message = (
                "no provider in this stack is one of constructs_lib's, so the guard vanishes with "
                "the last protected construct, and deleting that one from the code deletes it."
            )
            report(self.ledger.stack, [Finding.warning((), message, "unanchored-guard")])

    def blocks(self) -> Iterator[JsonObject]:
        by_state: dict[Protection | None, list[str]] = {}
        forgotten: list[str] = []
        for resource, protection in self.resources.items():
            by_state.setdefault(protection, []).append(resource.address)
            forgotten += resource.former_addresses()
            if protection != "released":
                yield from resource.own_blocks()
        protected = sorted(by_state.get("protected", ()))
        forgotten = sorted([*forgotten, *by_state.get("released", ())])
        let_go = sorted([*forgotten, *by_state.get("unprotected", ())])

        if self.provided or protected or let_go:
            yield _instances(GUARD, protected, lifecycle={"prevent_destroy": True})
        if let_go:
            yield _instances(_UNGUARDED, let_go)
            yield {
                "moved": [{"from": f'{GUARD}["{a}"]', "to": f'{_UNGUARDED}["{a}"]'} for a in let_go]
            }
        if forgotten:
            yield {"removed": [{"from": a, "lifecycle": {"destroy": False}} for a in forgotten]}
        if protected or forgotten:
            yield _interlock(protected, forgotten)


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
