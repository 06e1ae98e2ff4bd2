"""What a deploy waits for, beside the objects that it writes."""

from collections.abc import Iterator

from constructs_lib.deploy.description import Criteria
from constructs_lib.errors import format_path
from constructs_lib.review.plan.changes import Plan


def further_waits(plan: Plan) -> Iterator[tuple[str, str]]:
    """Each object's address, and what is waited for."""
    touched = {each.identity for each in plan.changes if each.touches}
    for address, each in plan.described.items():
        configs = (ref.key for ref in each.wait.configs) if each.wait else ()
        if each.wait and (address in plan.unfinished_waits or not touched.isdisjoint(configs)):
            yield address, ", ".join(_in_words(each.wait))


def _in_words(wait: Criteria) -> Iterator[str]:
    if wait.is_eksa_cluster:
        yield "the cluster to be ready"
    if wait.rollout:
        yield "its rollout"
    yield from (f"the condition {name} to be {status}" for name, status in wait.conditions.items())
    yield from (f"{format_path(each.steps)} to match its pattern" for each in wait.patterns)
