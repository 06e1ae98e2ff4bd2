"""Before a deploy or a destroy touches what the state has: is all of that still as it seems?

Terraform deletes before it runs a gate, and repairs drift without running one. This runs first, as
a destroy-time provisioner. So it has no tokens: it reads the stack's file of objects, and reaches
the cluster only through a kubeconfig whose path is a literal.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from constructs_lib.deploy.kubectl import Kubectl
from constructs_lib.deploy.objects import DEFAULT_ALIAS, Failure, Json, Ref
from constructs_lib.deploy.ownership import Owner, marks_of, resumed_owner
from constructs_lib.deploy.state import Recorded

_UNKNOWN = "${TfToken[known.after.apply]}"


def recheck(
    owner: Owner, alias: str, stack: Json, kubectl: Kubectl | None, resume: str
) -> list[str]:
    """Raise unless the provider with this alias may go on. Return the addresses that it has.

    Args:
        stack: The content of the file of objects.
    """
    declared = {a: o for o in stack["objects"] for a in (*o["former_addresses"], o["address"])}
    forgotten = set(stack["forgotten"])
    recorded = [
        each
        for each in owner.recorded or ()
        if each.alias == alias and marks_of(each.body) and each.address not in forgotten
    ]
    kept = {declared[address]["address"] for address in owner.addresses & declared.keys()}
    new = [
        each
        for each in stack["objects"]
        if each["address"] not in kept and each["address"].startswith("kubectl_manifest.")
    ]
    problems = [
        *(
            p
            for each in recorded
            if each.address not in declared
            for p in _renames(each, new, alias)
        ),
        *(p for each in recorded for p in _taints(each, declared.get(each.address))),
        *(_strangers(owner, recorded, declared, kubectl, resume) if kubectl else ()),
    ]
    if problems:
        raise Failure("\n".join([*problems, "No object was changed or deleted."]))
    return [each.address for each in recorded]


def _renames(old: Recorded, new: Sequence[Json], alias: str) -> Iterator[str]:
    """An address comes from the object's name, unless that has a token in it."""
    for each in (each for each in new if each["cluster"] in (alias, _unaliased(alias))):
        ref = Ref.of(each["body"])
        if all(mine in (theirs, _UNKNOWN) for mine, theirs in zip(ref.key, old.ref.key)):
            yield (
                f"{old.ref}: would be deleted, and {each['path']} may declare the same object "
                f'under another address. If so, call move_from_id("{old.address}") on it, or pass '
                "moved_from= if only its id is new. If not, remove the one in a deploy of its own."
            )


def _unaliased(alias: str) -> str:
    return "default" if alias == DEFAULT_ALIAS else alias


def _taints(each: Recorded, declared: Json | None) -> Iterator[str]:
    if each.is_tainted and declared and declared["adopted"] and not each.is_never_deleted:
        yield (
            f"{each.ref}: is adopted and tainted, so Terraform would delete it, with others' "
            f"fields. Run `terraform untaint {each.address}`."
        )


def _strangers(
    owner: Owner,
    recorded: Sequence[Recorded],
    declared: dict[str, Json],
    kubectl: Kubectl,
    resume: str,
) -> Iterator[str]:
    watched = [each for each in recorded if not declared.get(each.address, {}).get("adopted")]
    strangers = [
        (each, live)
        for each, live in zip(watched, kubectl.get([each.ref for each in watched]))
        if live and not owner.owns(live, [mark.address for mark in marks_of(each.body)])
    ]
    resumed = resumed_owner(
        resume, {other for _, live in strangers for other in owner.others(live)}
    )
    for each, live in strangers:
        if resumed not in owner.others(live):
            way_out = f'forget_resources(stack, "{each.address}") leaves it alone'
            if each.address in declared:
                way_out = "Pass adopt=True to take it over, or release() it"
            yield f"{each.ref}: is no longer this state's: {owner.describe(live)}. {way_out}."
