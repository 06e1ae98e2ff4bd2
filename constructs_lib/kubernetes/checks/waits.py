"""The waits: tasks that run after objects are written, and before what depends on them.

A wait is a resource of its own, because a timeout inside the object's would have it replaced.
Objects share one if exactly the same things come after them, so that sharing delays nothing.
"""

import math
from collections.abc import Hashable
from datetime import timedelta

from constructs_lib.errors import format_path
from constructs_lib.kubernetes.checks.task import Task, when_made_anew
from constructs_lib.kubernetes.delivery.base import Rendered, ref_of
from constructs_lib.kubernetes.intent import Prerequisite
from constructs_lib.kubernetes.secret import secret_paths
from constructs_lib.kubernetes.wait import Wait
from constructs_lib.objects.tokens import STRING_TOKEN, contains_token
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.literals import Expression
from constructs_lib.terraform.order import Order
from constructs_lib.terraform.paths import parse_path
from constructs_lib.terraform.timeouts import Timeouts

_DEFAULT_TIMEOUT = timedelta(minutes=10)


def assign_waits(rendered: list[Rendered], order: Order) -> dict[str, Task]:
    """The wait of each object that has one, by the object's address."""
    wanted = [each for each in rendered if each.wait or each.creates]
    after = order.descendants([each.address for each in wanted])
    groups: dict[Hashable, list[Rendered]] = {}
    for each in wanted:
        alone = each.address if each.final.repetition() else ""
        groups.setdefault((each.final.provider_key, after[each.address], alone), []).append(each)
    tasks: dict[str, Task] = {}
    for members in groups.values():
        tasks |= dict.fromkeys((each.address for each in members), _task(members))
    return tasks


def prerequisite_entry(needed: Prerequisite, timeouts: Timeouts | None) -> JsonObject:
    """The program's input for a wait for another object."""
    return _entry(needed.manifest, needed.wait, timeouts, has_secrets=False)


def _task(members: list[Rendered]) -> Task:
    waits, first_values = [], []
    for each in members:
        final, claim = each.final, each.claim or {}
        if each.wait:
            has_secrets = contains_token(final.body) or bool(secret_paths(final.traits, final.body))
            waits.append(
                _entry(final.body, each.wait, final.intent.timeouts, has_secrets=has_secrets)
            )
        if each.creates:
            first_values.append(
                {"ref": claim["ref"], "manager": final.intent.manager, "left": claim["left"]}
            )
    # The digest outlasts an interrupted apply. Following the objects also sees drift being undone.
    contents = ", ".join(each.final.content() for each in members)
    return Task.named_after(
        members[0].final,
        "wait",
        {"waits": waits or None, "first_values": first_values or None},
        settings={},
        triggers=[
            Expression(f"sensitive(sha256(jsonencode([{contents}])))"),
            when_made_anew(members),
        ],
        for_review={each.address: _in_words(each) for each in members},
        follows=[each.address for each in members],
    )


def _in_words(each: Rendered) -> str:
    wait, left = each.wait or Wait(), (each.claim or {}).get("left", ())
    parts = [
        *(["its rollout"] if wait.rollout else []),
        *(f"the condition {name} to be {status}" for name, status in wait.conditions.items()),
        *(f"{path} to match its pattern" for path in wait.patterns),
        *(f"{field['path']} to have a value" for field in left),
    ]
    return STRING_TOKEN.sub("?", ", ".join(parts))


def _entry(
    manifest: JsonObject, wait: Wait, timeouts: Timeouts | None, *, has_secrets: bool
) -> JsonObject:
    limits = [limit for limit in (timeouts.create, timeouts.update) if limit] if timeouts else []
    patterns = [
        {
            "path": format_path(steps := parse_path(path)),
            "steps": list(steps),
            "pattern": pattern,
            "shown": not contains_token(pattern) and (steps[0] == "status" or not has_secrets),
        }
        for path, pattern in wait.patterns.items()
    ]
    entry = {
        "ref": ref_of(manifest),
        "timeout": math.ceil(max(limits, default=_DEFAULT_TIMEOUT).total_seconds()),
        "rollout": wait.rollout,
        "conditions": dict(wait.conditions),
        "patterns": patterns,
        "gives_up_on": wait.gives_up_on,
        "copies": dict(wait.copies),
        "stable_for": wait.stable_for and wait.stable_for.total_seconds(),
    }
    return {name: value for name, value in entry.items() if value}
