"""What a gate would refuse of a plan, and what Helm would."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace

from constructs_lib.deploy.description import Declared
from constructs_lib.deploy.ownership import RESUME, Owner, Seen, judge
from constructs_lib.deploy.recorded import Recorded, recorded_in
from constructs_lib.deploy.releases import is_part_of
from constructs_lib.deploy.state import Instance
from constructs_lib.errors import Finding
from constructs_lib.review.plan.changes import Change, Plan
from constructs_lib.review.plan.clusters import Asked, ref_after
from constructs_lib.review.plan.releases import ReleaseChange
from constructs_lib.review.readers.releases import OBJECT_TYPE

_NO_DESCRIPTION = (
    " If the code says migrate=True or moved_from=, name the stack's folder, or put its "
    "constructs-lib.json beside the plan."
)


def check_owners(plan: Plan, asked: Mapping[str, Asked]) -> Iterator[tuple[Change, Finding]]:
    """A finding for each object that may not be written or deleted."""
    recorded = {c.address: entry for c in plan.changes if (entry := _recorded(c))}
    owner = Owner(plan.owner, list(recorded.values()))
    touched = [c for c in plan.changes if c.touches and (c.reader or isinstance(c, ReleaseChange))]
    for change in (c for c in touched if c.type == OBJECT_TYPE and c.address in asked):
        yield from ((change, each) for each in _refused_by_helm(change, asked))
    # The library vouches for no resource that a user has written.
    own = [
        each
        for each in touched
        if each.type != OBJECT_TYPE and (each.address not in recorded or recorded[each.address].ref)
    ]
    for cluster in {each.cluster for each in own}:
        changes = [each for each in own if each.cluster in (cluster, None)]
        found = [asked[c.address] for c in changes if c.address in asked]
        verdict = judge(
            owner,
            [code for c in changes if (code := _declared(plan, c))],
            {each.ref.key: Seen(each.live) for each in found if each.reply.code != 403},
            recorded=[recorded[c.address] for c in changes if c.address in recorded],
            resume=os.environ.get(RESUME, ""),
        )
        by_address = {a: c for c in changes for a in (c.previous_resource, c.resource)}
        for each in verdict.refusals:
            is_in_doubt = each.message.startswith("exists") and plan.description is None
            message = each.message + _NO_DESCRIPTION * is_in_doubt
            yield by_address[each.address], Finding((), message, code=each.code)


def _recorded(change: Change) -> Recorded | None:
    address = change.previous_resource or change.resource
    if not change.before or "importing" in change.raw:
        return Recorded(address, ref=ref_after(change)) if change.vanished else None
    if isinstance(change, ReleaseChange):
        return Recorded(address, ref=change.ref, marked_as=[address])
    instance = Instance(address, change.type, change.before, [], "", is_tainted=change.is_tainted)
    if found := next(recorded_in([instance]), None):
        return found
    ref, identity = ref_after(change), change.identity
    if not (change.reader and ref and identity) or change.type == OBJECT_TYPE:
        return None
    return Recorded(address, ref=ref._replace(namespace=identity.namespace, name=identity.name))


def _declared(plan: Plan, change: Change) -> Declared | None:
    described = plan.described.get(change.resource)
    ref = ref_after(change) or (described and described.ref)
    if not (change.after and ref):
        return None
    code = described or Declared(
        change.resource,
        ref,
        path=change.resource,
        field_manager=change.after.get("field_manager") or "Terraform",
        has_later_gate=plan.waits_for_more_than_its_gate(change),
    )
    return replace(
        code,
        ref=ref,
        former_addresses=[*code.former_addresses, *filter(None, [change.previous_resource])],
        adopted=change.is_adopted if code.is_marked else change.imports,
        # A dry run says more about the kind.
        namespace_is_assumed=False,
    )


def _refused_by_helm(change: Change, asked: Mapping[str, Asked]) -> Iterator[Finding]:
    """Helm takes an object that exists only if it has the release's annotations."""
    live, release = asked[change.address].live, asked[change.resource].ref
    is_exempt = change.after.get("is_remade") or change.after.get("is_shared")
    if live and change.actions == ("create",) and not is_exempt and not is_part_of(release, live):
        message = "exists, and is not the release's. Pass take_ownership=True, or rename it."
        yield Finding((), message, code="not-owned")
