"""Writes and deletions of objects that are not the state's, by the rule that a gate applies."""

import os
from collections.abc import Iterator, Mapping

from constructs_lib.deploy.gate import Claim, may_write, resumable
from constructs_lib.deploy.helm.crds import owner_annotations
from constructs_lib.deploy.helm.releases import obstacle
from constructs_lib.deploy.ownership import RESUME, Owner, marks_of, resumed_owner
from constructs_lib.deploy.state import Recorded
from constructs_lib.errors import Finding
from constructs_lib.objects.values import JsonObject
from constructs_lib.review.plan.changes import Change, Plan
from constructs_lib.review.plan.clusters import Asked
from constructs_lib.review.readers.releases import OBJECT_TYPE

_MARKED = ("kubectl_manifest", "helm_release")


def check_owners(plan: Plan, asked: Mapping[str, Asked]) -> Iterator[tuple[Change, Finding]]:
    """A finding for each such object, and for each adopted one that does not exist."""
    recorded = [
        Recorded(each.resource, "", each.before.get("uid") or each.before.get("input") or "", {})
        for each in plan.changes
        if each.before and (each.type in _MARKED or each.address.endswith("_receipt"))
    ]
    owner, strangers = Owner(plan.owner, lambda: recorded), []
    for change in (each for each in plan.changes if each.address in asked):
        found = asked[change.address]
        if change.type == OBJECT_TYPE:
            yield from ((change, each) for each in _refused_by_helm(change, found, asked))
            continue
        if change.type == "helm_release" and found.live and change.after:
            problems = filter(None, [obstacle(found.live)])
            yield from (
                (change, Finding((), p.partition(": ")[2], code="refused")) for p in problems
            )
        claim = Claim(
            found.ref,
            [each for each in (change.previous_resource, change.resource) if each],
            manager=change.after.get("field_manager") or "Terraform",
            adopted=change.is_adopted,
            **plan.takeovers.get(change.resource, {}),
        )
        if found.live and not _may_touch(change, claim, found.live, owner):
            strangers.append((change, claim, found.live))
        elif _adopts_nothing(change, found) and not plan.waits_for_more_than_its_gate(change):
            message = "is to be adopted, but does not exist. Remove adopt=True to create it."
            yield change, Finding((), message, code="not-owned")
    candidates = {name for _, claim, live in strangers for name in resumable(claim, live)}
    resumed = resumed_owner(os.environ.get(RESUME, ""), candidates)
    for change, claim, live in strangers:
        if resumed not in resumable(claim, live):
            verb, way_out = "write", "Pass adopt=True to take it over, or rename it."
            if change.actions == ("delete",):
                verb, way_out = "delete", "To leave it alone, release() it."
            message = f"the plan would {verb} it, but {owner.describe(live)}. {way_out}"
            yield change, Finding((), message, code="not-owned")


def _refused_by_helm(change: Change, found: Asked, asked: Mapping[str, Asked]) -> Iterator[Finding]:
    """Helm takes an object that exists only if it has the release's annotations."""
    is_exempt = change.after.get("is_remade") or change.after.get("is_shared")
    if found.live and change.actions == ("create",) and not is_exempt:
        annotations = found.live["metadata"].get("annotations") or {}
        if not owner_annotations(asked[change.resource].ref).items() <= annotations.items():
            message = "exists, and is not the release's. Pass take_ownership=True, or rename it."
            yield Finding((), message, code="not-owned")


def _may_touch(change: Change, claim: Claim, live: JsonObject, owner: Owner) -> bool:
    if change.type == "helm_release":
        return may_write(claim, live, owner)
    if change.type == "kubectl_manifest":
        is_a_users_own = change.before and not marks_of(change.recorded_body)
        # Format version 2 has no gate that says what it migrates.
        is_migrated = change.imports and not owner.id
        return bool(is_a_users_own or is_migrated) or may_write(claim, live, owner)
    # HashiCorp's resources leave no mark, and keep no uid.
    return change.imports or (change.keeps_its_object and not owner.others(live))


def _adopts_nothing(change: Change, found: Asked) -> bool:
    is_new = not change.before and not change.vanished
    return is_new and change.is_adopted and found.reply.code == 404
