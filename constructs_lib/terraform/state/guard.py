"""Protection: what makes `destroy`, and deleting a resource from the code, fail.

`prevent_destroy` disappears with the block that holds it. It does cover an instance that is
dropped from a `for_each`, though, so each stack has a guard with one instance for each protected
address.
"""

from collections.abc import Collection, Iterator

from constructs_lib.errors import Finding
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.blocks import block_at, instance, instances, moved_blocks
from constructs_lib.terraform.lineage import Lineage
from constructs_lib.terraform.literals import Expression, hcl

GUARD = "terraform_data.protected_until_released_or_protect_false"
_UNGUARDED = "terraform_data.unprotected"
_RELEASES_DEPLOYED = "terraform_data.deploy_release_before_destroy"
_ADVICE = "was protected: put adopt or protect=True back, or deploy protect=False"
# Each plan compares every `moved` block with every other.
_MOST_WITH_ADVICE = 500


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
    for each in staying:
        # Terraform's error has the key in it, and otherwise only advises -target.
        has_advice = not each.protection and len(staying) <= _MOST_WITH_ADVICE
        lost = [f"{each.address} {_ADVICE}"] if has_advice else []
        yield from moved_blocks([instance(GUARD, key) for key in (*each.chain, *lost)])
    forgotten = sorted({address for each in lineages for address in each.forgotten})
    protected = sorted(each.address for each in staying if each.protection == "protected")
    let_go = sorted([*forgotten, *(e.address for e in staying if e.protection == "unprotected")])

    if has_own_provider or protected or let_go:
        yield instances(GUARD, protected, lifecycle={"prevent_destroy": True})
    if let_go:
        yield instances(_UNGUARDED, let_go)
        for address in let_go:
            yield from moved_blocks([instance(GUARD, address), instance(_UNGUARDED, address)])
    if staying or forgotten:
        yield _stop_for_early_destroy(sorted(each.address for each in staying), forgotten)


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
