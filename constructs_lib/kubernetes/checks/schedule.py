"""Put a stack's tasks around its objects.

    recheck -> deletions -> first gate -> [later gate ->] object [-> wait] -> finish

`recheck` and `finish` are the two provisioners of one resource, which depends on every object and
is replaced whenever one changes. Terraform destroys it before it touches any of them.
"""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from constructs_lib.kubernetes.checks import owner
from constructs_lib.kubernetes.checks.gates import (
    assign_gates,
    gate_settings,
    retry_trigger,
    takeovers,
)
from constructs_lib.kubernetes.checks.program import (
    FILE_NAME,
    beside_the_stack,
    packed_program,
    provisioner,
)
from constructs_lib.kubernetes.checks.task import OwnTask, Task, when_made_anew
from constructs_lib.kubernetes.checks.waits import assign_waits
from constructs_lib.kubernetes.declaration import Declaration
from constructs_lib.kubernetes.delivery.base import Rendered, ref_of
from constructs_lib.kubernetes.providers.kubectl import KubectlProvider
from constructs_lib.kubernetes.providers.kubernetes import ClusterProvider
from constructs_lib.objects.tokens import contains_token
from constructs_lib.objects.values import JsonObject
from constructs_lib.review.readers import objects_file
from constructs_lib.review.readers.marks import BODIES, OWNER
from constructs_lib.terraform.blocks import block_at, removed
from constructs_lib.terraform.literals import Expression
from constructs_lib.terraform.model import StackModel
from constructs_lib.terraform.order import Order
from constructs_lib.terraform.references import resources_in

_FIRST_GATE, _RECHECK = "terraform_data.gate_of_", "terraform_data.recheck_of_"
_TOOLS = "terraform_data.needs_python3_and_kubectl"
STACK_RESOURCES = (OWNER, _FIRST_GATE, _RECHECK, _TOOLS, BODIES)
"""What the addresses start with of those that change along with any object."""


@dataclass(frozen=True, eq=False)
class Schedule:
    """A stack's tasks."""

    blocks: list[JsonObject]
    files: dict[str, bytes]
    waits: dict[str, str]
    """By an object's address, that of its wait."""


def schedule_tasks(stack: StackModel, rendered: list[Rendered], order: Order) -> Schedule:
    """Give each object its gates and its wait, and add them to `order`."""
    with_releases = [each.provider for each in stack.of_class(Declaration) if each.intent.release]
    providers = [
        each
        for each in stack.of_class(ClusterProvider)
        if isinstance(each, KubectlProvider) or each in with_releases
    ]
    waits = assign_waits(rendered, order)
    gates = assign_gates(stack, rendered, order)
    blocks = list(owner.owner_blocks(stack.name)) if providers else []
    files = dict(owner.FILES) if providers else {}
    for provider in providers:
        objects = [
            each for each in rendered if each.claim and each.final.provider_key == provider.key
        ]
        first = gates.first.get(provider.key, [])
        claims = [claim for _, claim in first]
        gate = _first_gate(stack, provider, objects, claims, gates.prefix(objects))
        for each, _ in first:
            order.add(each.address, [gate.address])
        later = [
            t
            for t in gates.later
            if t.input["claims"] and t.leader and t.leader.provider_key == provider.key
        ]
        for task in later:
            task.follows = [gate.address]
        blocks += [*gate.blocks(), _recheck(provider, objects, [gate, *later])]
        files |= gate.files

    for each in rendered:
        for address in _before_the_write(each):
            order.add(address, order.needs[each.address])
            order.add(each.address, [address])

    by_address = {each.address: each for each in rendered}
    for task in {each.address: each for each in (*gates.later, *waits.values())}.values():
        if task.leader:
            by_address[task.leader.address].blocks.extend(task.blocks())
    blocks += (removed(address) for each in rendered for address in _of_format_2(each))

    ungated = [each for each in rendered if not each.claim]
    has_tasks = bool(waits or gates.later or stack.of_class(OwnTask))
    if has_tasks and ungated:
        blocks.append(_find_tools(ungated))
        for each in ungated:
            order.add(each.address, [_TOOLS])
    if providers or has_tasks:
        files[FILE_NAME] = packed_program()
    return Schedule(blocks, files, {address: task.address for address, task in waits.items()})


def _before_the_write(each: Rendered) -> Iterator[str]:
    """What comes after an object's gates, in order."""
    if each.receipt:
        yield each.receipt
    if each.trial:
        trial = Task.named_after(
            each.final, "trial", each.trial, settings={}, triggers=[], for_review={}
        )
        each.blocks.extend(trial.blocks())
        yield trial.address


def _first_gate(
    stack: StackModel,
    provider: ClusterProvider,
    objects: list[Rendered],
    claims: list[JsonObject],
    prefix: str,
) -> Task:
    managed = {each.final.identity for each in objects}
    bodies = [
        each.edited_body()
        for each in stack.of_class(Declaration)
        if each.construct.released
        and each.provider is provider
        and each.identity not in managed
        and isinstance(provider, KubectlProvider)
    ]
    released = [
        ref
        for ref in map(ref_of, bodies)
        if not (contains_token(ref) and resources_in(stack.construct, ref))
    ]
    return Task(
        address=_FIRST_GATE + prefix + objects_file.cluster_name(provider.key),
        name="gate",
        input={"claims": claims, "released": released or None},
        connection=provider.cluster_connection,
        environment=provider.script_environment,
        settings=gate_settings(provider.key),
        for_review=takeovers(claims),
        # A new address must wait for a recheck too. Otherwise a refused deploy leaves an empty
        # entry for it in the state, and Terraform then ignores the `moved` block that it asks for.
        triggers=[retry_trigger(provider.key), _digest([each.address for each in objects])],
    )


def _recheck(provider: ClusterProvider, objects: list[Rendered], gates: list[Task]) -> JsonObject:
    # A provisioner that runs at destroy may name nothing but its own resource.
    settings = {**gate_settings(provider.key), "OWNER": Expression("self.input")}
    connection = provider.cluster_connection
    is_literal = not contains_token([connection.config_path, connection.config_context])
    check = provisioner(
        "recheck",
        {
            **settings,
            "ALIAS": provider.alias or objects_file.DEFAULT_ALIAS,
            "OBJECTS_FILE": beside_the_stack(objects_file.FILE_NAME),
        },
        connection=connection if connection.config_path and is_literal else None,
        environment=provider.script_environment,
        at_destroy=True,
    )
    # Terraform cannot follow a resource that has no instance.
    followed = [each.address for each in gates if not (each.leader and each.leader.repetition())]
    followed += [each.address for each in objects if not each.final.repetition()]
    arguments = {
        "input": Expression(f"{OWNER}.input"),
        "triggers_replace": when_made_anew(objects),
        "lifecycle": {"replace_triggered_by": followed},
        "provisioner": [provisioner("finish", settings), check],
    }
    return block_at(_RECHECK + objects_file.cluster_name(provider.key), arguments)


def _find_tools(objects: list[Rendered]) -> JsonObject:
    """Where no gate comes first, this fails before any write if a wait could not run.

    It runs again with each edit, since that may be deployed from another machine.
    """
    arguments = {
        "triggers_replace": _digest([each.known_body for each in objects]),
        # Otherwise removing the last object that is deleted last is a cycle.
        "lifecycle": {"create_before_destroy": True},
        "provisioner": [provisioner("find-kubectl", {})],
    }
    return block_at(_TOOLS, arguments)


def _digest(values: Sequence[object]) -> str:
    """The same in any order."""
    texts = sorted(json.dumps(each, sort_keys=True) for each in values)
    return hashlib.sha256("".join(texts).encode()).hexdigest()[:16]


def _of_format_2(each: Rendered) -> Iterator[str]:
    """The resources that format version 2 had beside an object."""
    had = {
        "check": each.claim and not each.final.intent.release,
        "left_to_others": each.creates,
        "patch_ahead": each.claim and "subsets" in each.claim,
        "prerequisite": each.final.intent.prerequisite,
        "ready": each.wait,
    }
    name = each.address.partition(".")[2]
    return (f"terraform_data.{name}_{suffix}" for suffix, was_there in had.items() if was_there)
