"""Make up plans, and review them."""

import json

from constructs_lib.review.plan import review_plan
from tests.support.command import run


def change(before, after, actions=("update",), address="kubernetes_manifest.a", **more):
    sides = {"before": before and {"manifest": before}, "after": after and {"manifest": after}}
    return {
        "address": address,
        "type": address.partition(".")[0],
        "change": {"actions": list(actions), **sides, **more},
    }


def shown(plan, format="text"):
    result = run("diff", "--format", format, "-", input=json.dumps(plan))
    assert (result.code, result.stderr) == (0, "")
    return result.stdout


def verdicts(plan):
    return {(each.finding.code, *each.finding.path) for each in review_plan(json.dumps(plan.json))}


def saved(sandbox, plan, name="test"):
    """The stack's folder, with a plan in it as `constructs-lib plan` leaves one."""
    folder = sandbox.terraform.folder / "stacks" / name
    (folder / "plan.json").write_text(json.dumps(plan.json))
    return folder
