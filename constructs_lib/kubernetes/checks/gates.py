"""The gates: tasks that run before objects are written.

One gate asks a cluster about all of a stack's objects. An object gets a later gate if the cluster
may change before its turn, or if it needs something done that must wait for its dependencies.
Objects that wait for the same things share that one.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from constructs_lib.kubernetes.checks.owner import after_unfinished_deploy, unfinished_file
from constructs_lib.kubernetes.checks.task import Task
from constructs_lib.kubernetes.checks.waits import prerequisite_entry
from constructs_lib.kubernetes.delivery.base import FinalObject, Rendered
from constructs_lib.objects.tokens import contains_token
from constructs_lib.objects.values import JsonObject
from constructs_lib.review.readers.marks import OWNER
from constructs_lib.review.readers.objects_file import cluster_name
from constructs_lib.terraform.literals import Expression, escape
from constructs_lib.terraform.model import StackModel
from constructs_lib.terraform.order import Order
from constructs_lib.terraform.references import resources_in
from constructs_lib.terraform.resources import Resource

# A process gets about 2 MB of environment, so large bodies do not share a gate.
_MOST_CHARACTERS = 500_000
_LATER_ONLY = {"body", "subsets", "crds", "makes_namespace"}


@dataclass
class Gates:
    """Which gate asks about which object."""

    first: dict[str, list[tuple[Rendered, JsonObject]]] = field(default_factory=dict)
    """By provider, each object with its claim."""
    later: list[Task] = field(default_factory=list)
    outlasted: set[str] = field(default_factory=set)
    """The objects that are deleted last, and what they wait for."""

    def prefix(self, objects: Iterable[Rendered]) -> str:
        """What tells a gate that comes before an object which is deleted last.

        Terraform makes such a gate anew before it destroys the old one, but only while the object
        is in the code. Removing the last one would be a cycle, if the gate kept its address.
        """
        return "" if self.outlasted.isdisjoint(each.address for each in objects) else "lasting_"


def assign_gates(stack: StackModel, rendered: list[Rendered], order: Order) -> Gates:
    """Group the objects, and add the later gates to `order`."""
    gates = Gates()
    if not (gated := [each for each in rendered if each.claim or each.final.intent.prerequisite]):
        return gates
    for each in (each for each in rendered if each.final.is_deleted_last):
        gates.outlasted |= {each.address, *order.before(each.address)}
    own = {each.address for each in rendered}
    own |= {
        each.address
        for each in stack.blocks
        if type(each) is Resource and each.terraform_resource_type == "terraform_data"
    }
    waited = {
        each.address for each in rendered if each.final.intent.wait or each.final.intent.release
    }
    namespaces = {each.address for each in rendered if each.final.identity.kind == "Namespace"}
    slow_before = order.ancestors(lambda address: address in waited or address not in own)

    groups: dict[tuple[str, frozenset[str], Hashable], list[list[Rendered]]] = {}
    for each in gated:
        final, claim = each.final, each.claim or {}
        needs = frozenset(order.needs.get(each.address, ()))
        slow = slow_before.get(each.address, frozenset())
        is_adopted_later = final.intent.adopted and needs
        # Another provider's resource may be what lets anyone reach the cluster.
        must_wait = (
            claim.get("is_named_late") or final.repetition() or slow - own or is_adopted_later
        )
        if claim and not must_wait:
            early = _early(claim, may_be_unserved=bool(needs - namespaces))
            gates.first.setdefault(final.provider_key, []).append((each, early))
        has_work = final.intent.prerequisite or is_adopted_later or claim.keys() & _LATER_ONLY
        if has_work or slow or must_wait:
            after = needs if has_work else slow
            key = (final.provider_key, after, _what_sets_it_apart(stack, each))
            _join(groups.setdefault(key, []), each)
    for (_, after, _), batches in groups.items():
        for members in batches:
            gates.later.append(gate := _later_gate(members, after, order, gates.prefix(members)))
            order.add(gate.address, after)
            for each in members:
                order.add(each.address, [gate.address])
    return gates


def _early(claim: JsonObject, *, may_be_unserved: bool) -> JsonObject:
    """A claim for the first gate, which has no value that a later resource could give."""
    early = {name: value for name, value in claim.items() if name not in _LATER_ONLY}
    if "left" in claim:
        early["left"] = [{"names": each["names"]} for each in claim["left"]]
    return early | ({"may_be_unserved": True} if may_be_unserved else {})


def gate_settings(provider_key: str) -> dict[str, str | Expression]:
    """What a task must know of the state that it runs for."""
    return {
        "OWNER": Expression(f"{OWNER}.input"),
        "UNFINISHED_FILE": unfinished_file(cluster_name(provider_key)),
    }


def takeovers(claims: Sequence[JsonObject]) -> JsonObject:
    """By address, what lets a gate admit an object that exists, apart from adoption."""
    return {
        claim["addresses"][-1]: {
            n: claim[n] for n in ("migrates", "from_stack", "is_bare") if n in claim
        }
        for claim in claims
        if "migrates" in claim
    }


def retry_trigger(provider_key: str) -> Expression:
    """Has a gate run again after a deploy that failed."""
    return after_unfinished_deploy(cluster_name(provider_key))


def _what_sets_it_apart(stack: StackModel, each: Rendered) -> Hashable:
    final = each.final
    # A replaced object must find the gate that its state depends on, or it is deleted afterwards.
    if final.repetition() or final.intent.prerequisite or (final.is_replaceable and each.creates):
        return each.address
    # A gate that needs one object's value cannot come before that object.
    values = [final.canonical.manifest, final.body] if each.creates else each.claim
    return frozenset(
        resources_in(stack.construct, escape(values)) if contains_token(values) else ()
    )


def _join(batches: list[list[Rendered]], each: Rendered) -> None:
    def size(members: list[Rendered]) -> int:
        return sum(len(repr(member.final.body)) for member in members if member.creates)

    if batches and not (each.creates and size([*batches[-1], each]) > _MOST_CHARACTERS):
        batches[-1].append(each)
    else:
        batches.append([each])


def _later_gate(members: list[Rendered], after: frozenset[str], order: Order, prefix: str) -> Task:
    leader = members[0].final
    claims = [
        each.claim
        | ({} if order.needs.get(each.address, set()) <= after else {"may_be_unserved": True})
        for each in members
        if each.claim
    ]
    return Task.named_after(
        leader,
        "gate",
        {"claims": claims or None, "prerequisites": list(_prerequisites(leader)) or None},
        settings=gate_settings(leader.provider_key) if claims else {},
        triggers=[retry_trigger(leader.provider_key)] if claims else [],
        for_review=takeovers(claims),
        prefix=prefix,
    )


def _prerequisites(final: FinalObject) -> Iterator[JsonObject]:
    if final.intent.prerequisite:
        yield prerequisite_entry(final.intent.prerequisite, final.intent.timeouts)
