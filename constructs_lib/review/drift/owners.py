"""Which of a stack's live objects are not its own, by the rule that a gate applies."""

from collections.abc import Sequence
from dataclasses import replace

from constructs_lib.deploy.marks import OWNER, marks_of, owner_prefix, stack_of
from constructs_lib.deploy.objects import Ref
from constructs_lib.deploy.ownership import Owner, Seen, judge
from constructs_lib.deploy.recorded import Recorded, recorded_in
from constructs_lib.objects.values import JsonObject, dig
from constructs_lib.review.drift.stack import Compared, Stack


def not_owned(stack: Stack, found: Sequence[tuple[Compared, JsonObject | None]]) -> dict[str, str]:
    """By address, why an object is not."""
    pairs = [
        (replace(each.described, ref=Ref.of(each.manifest)), live)
        for each, live in found
        if each.described and live
    ]
    declared = [code for code, _ in pairs]
    # HashiCorp's resources leave no mark. Without the state, one is taken to have been deployed.
    recorded = [Recorded(each.address, ref=each.ref) for each in declared if not each.is_marked]
    recorded += recorded_in(stack.state)
    ids = [
        dig(each.attributes, "input", "value") or each.attributes["input"]
        for each in stack.state
        if each.address == OWNER
    ]
    if not stack.state:
        owners = (mark.owner for _, live in pairs for mark in marks_of(live))
        ids = [each for each in owners if stack_of(each) == owner_prefix(stack.name)]
    seen = {code.ref.key: Seen(live) for code, live in pairs}
    addresses = {each.address for each in declared}
    verdict = judge(
        Owner(next(iter(ids), ""), recorded),
        declared,
        seen,
        recorded=[each for each in recorded if each.address in addresses],
    )
    return {each.address: each.message for each in verdict.refusals if each.code == "not-owned"}
