"""Protection: what makes `destroy`, and deleting a resource from the code, fail.

`prevent_destroy` disappears with the block that holds it. It does cover an instance that is
dropped from a `for_each`, though, so each stack has a guard with one instance for each protected
thing. Terraform's error quotes that instance's key, so the key says what it is and what to do.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from constructs_lib.errors import Finding
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.blocks import block_at, instance, instances, moved_blocks
from constructs_lib.terraform.engine import IConstruct
from constructs_lib.terraform.lineage import Lineage
from constructs_lib.terraform.literals import Expression, hcl
from constructs_lib.terraform.model import AppModel, StackModel

GUARD = "terraform_data.protected_until_released_or_protect_false"
AFTER_GUARD = Expression(f"[null, {GUARD}][0]")
"""A null for a provider's block. If the guard stops a plan, that provider then plans nothing."""

_UNGUARDED = "terraform_data.unprotected"
_RELEASES_DEPLOYED = "terraform_data.deploy_release_before_destroy"
# States have these words in their keys, so new ones would need `moved` blocks.
_OF_A_RESOURCE = (
    "{} is protected. If a plan fails on it, undo the edit, pass moved_from=, or first deploy "
    "release() or protect=False ({})"
)
_OF_A_PART = (
    "{} of {} is protected. If a plan fails on it, undo the edit, or first deploy protect=False "
    "({})"
)


@dataclass(frozen=True)
class _Lifted:
    path: str


def lift_protection(scope: IConstruct) -> None:
    """Protect nothing below a scope, so that a rehearsal or a test is destroyed in one step.

    It wins over `protect=True` and over adoption, so `destroy` deletes adopted things too. A stack
    that was deployed without it needs one deploy with it first.

    Args:
        scope: The app, a stack or any construct.
    """
    AppModel.of(scope).add(_Lifted(scope.node.path))


def is_lifted(construct: IConstruct) -> bool:
    """Whether `lift_protection` reaches a construct."""
    stack = StackModel.of(construct)
    if not (lifted := stack.app.of_class(_Lifted)):
        return False
    path = "/".join((stack.path, *stack.path_of(construct), ""))
    return any(not each.path or path.startswith(f"{each.path}/") for each in lifted)


def guard_findings(lineages: Collection[Lineage], *, has_own_provider: bool) -> Iterator[Finding]:
    """A warning if nothing keeps the guard in the stack."""
    if not has_own_provider and any(each.protection == "protected" for each in lineages):
        message = (
            "no provider in this stack is one of constructs_lib's, so the guard vanishes with "
            "the last protected construct, and deleting that one from the code deletes it."
        )
        yield Finding.warning((), message, "unanchored-guard")


def guard_blocks(lineages: Collection[Lineage], *, has_own_provider: bool) -> Iterator[JsonObject]:
    """The guard, and the moves that take its instances along with their resources.

    Args:
        has_own_provider: The stack has a provider of the library's, and so a guard even when empty.
    """
    staying = [each for each in lineages if each.is_guarded and each.protection != "released"]
    protected: list[str] = []
    let_go: dict[str, dict[str, None]] = {}
    for each in lineages:
        for part in ("", *each.parts, *each.dropped_parts):
            for address in each.forgotten:
                keys = _keys(each, [address], part)
                let_go.setdefault(f"{address} {part}".strip(), {}).update(dict.fromkeys(keys))
            if each.protection in ("protected", "unprotected"):
                keys, short = _keys(each, each.chain, part), f"{each.address} {part}".strip()
                if each.protection == "unprotected" or part in each.dropped_parts:
                    let_go[short] = dict.fromkeys(keys)
                else:
                    protected.append(keys[-1])
                    guarded = (instance(GUARD, key) for key in keys)
                    yield from moved_blocks([instance(_UNGUARDED, short), *guarded])

    if has_own_provider or protected or let_go:
        yield instances(GUARD, sorted(protected), lifecycle={"prevent_destroy": True})
    if let_go:
        yield instances(_UNGUARDED, sorted(let_go))
        for short, former in sorted(let_go.items()):
            guarded = (instance(GUARD, key) for key in former)
            yield from moved_blocks([*guarded, instance(_UNGUARDED, short)])
    forgotten = sorted({address for each in lineages for address in each.forgotten})
    if staying or forgotten:
        yield _stop_for_early_destroy(sorted(each.address for each in staying), forgotten)


def _keys(lineage: Lineage, addresses: Collection[str], part: str) -> list[str]:
    """Those that the guard may have had for something, and last the one that it has now."""
    titles = {address: _title(lineage, address) for address in addresses if lineage.sort}
    if part:
        return [_OF_A_PART.format(part, title, address) for address, title in titles.items()]
    # Up to format 3, the key was the address alone.
    return [*addresses, *(_OF_A_RESOURCE.format(title, a) for a, title in titles.items())]


def _title(lineage: Lineage, address: str) -> str:
    path = re.sub(r"_[0-9A-F]{8}$", "", address.partition(".")[2]).replace("_", "/")
    return f"{lineage.sort} {lineage.name or path}"


def _stop_for_early_destroy(staying: list[str], forgotten: list[str]) -> JsonObject:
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
    return block_at(_RELEASES_DEPLOYED, arguments)
