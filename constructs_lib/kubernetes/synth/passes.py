"""From a stack's model to its output, in one fixed list of passes."""

from collections.abc import Collection, Iterator
from functools import partial
from typing import Any

from constructs_lib.deploy.description import FILE_NAME, digest_of_file
from constructs_lib.kubernetes.checks.schedule import Schedule
from constructs_lib.kubernetes.declaration import Declaration
from constructs_lib.kubernetes.synth.describing import describe
from constructs_lib.kubernetes.synth.finishing import finish_objects
from constructs_lib.kubernetes.synth.ordering import deleted_last_blocks, order_objects
from constructs_lib.kubernetes.synth.renames import provider_swap_blocks, rename_alarm_blocks
from constructs_lib.kubernetes.synth.rendering import object_blocks, render_object
from constructs_lib.kubernetes.synth.stack_checks import check_cluster
from constructs_lib.objects.tokens import contains_token, is_plain
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.blocks import merged
from constructs_lib.terraform.checks import check_addresses, check_backend, check_providers
from constructs_lib.terraform.engine import IConstruct
from constructs_lib.terraform.literals import escape
from constructs_lib.terraform.model import AppModel, StackModel
from constructs_lib.terraform.order import follow_node_dependencies
from constructs_lib.terraform.provider import Provider
from constructs_lib.terraform.references import References
from constructs_lib.terraform.resources import Resource
from constructs_lib.terraform.state.guard import guard_blocks, guard_findings
from constructs_lib.terraform.state.moves import check_moves, trace_lineages
from constructs_lib.terraform.synth_hooks import StackHooks, StackOutput
from constructs_lib.terraform.warnings import check_choices, judged, report, reports_of_one_synth


def synthesized(scope: IConstruct) -> StackModel:
    """The model of the stack around `scope`, on which the passes will run."""
    stack = StackModel.of(scope)
    if not stack.of_class(StackHooks):
        passes, tokens = partial(synthesize, stack), partial(_tokens, stack)
        stack.add(StackHooks(stack.construct, stack.app.hooks, synthesize=passes, tokens=tokens))
        stack.app.stacks.append(stack)
    return stack


def synthesize(stack: StackModel) -> StackOutput:
    """The passes. Each starts from what those before it have made."""
    # 1. Edit: the last edits, by constructs that had to see the whole stack.
    for extension in stack.extensions | stack.app.extensions:
        extension.edit(stack)
    tree = stack.tree()
    follow_node_dependencies(stack, _with_node_in_use(stack, tree))
    references = References(stack.construct, tree)
    has_own_provider = bool(stack.of_class(Provider))

    with reports_of_one_synth(stack):
        # 2. Trace: where each resource has been in the state.
        lineages = trace_lineages(stack, tree)

        # 3. Finish: from here on, every object is final, and belongs to a cluster.
        by_cluster = finish_objects(stack, lineages, references)
        objects = [each for on_cluster in by_cluster.values() for each in on_cluster]

        # 4. Order: what waits for what.
        order = order_objects(stack, tree, by_cluster)

        # 5. Check.
        check_providers(stack, tree)
        check_addresses(stack, tree)
        check_backend(stack, tree)
        check_moves(stack)
        report(stack.construct, guard_findings(lineages.all(), has_own_provider=has_own_provider))
        for cluster, on_cluster in by_cluster.items():
            check_cluster(stack, cluster, on_cluster, references)
        for extension in stack.extensions | stack.app.extensions:
            extension.check(stack)

        # 6. Render: each object through its delivery, its tasks, and what the stack has one of.
        rendered = list(map(render_object, objects))
        schedule = Schedule(stack, rendered, order)
        blocks = [
            *object_blocks(stack, rendered),
            *schedule.blocks,
            *deleted_last_blocks(objects, order),
            *_products_blocks(stack, tree),
            *order.blocks(),
            *(block for lineage in lineages.all() for block in lineage.blocks()),
            *guard_blocks(lineages.all(), has_own_provider=has_own_provider),
            *rename_alarm_blocks(stack, lineages, references),
            *provider_swap_blocks(stack, by_cluster),
        ]

        # 7. Judge: which findings are errors, by the team's `Warnings`.
        check_choices(stack.app, lambda: _own_codes(stack.app))
        errors, warnings = judged(stack)

    # Objects that are refused, such as two at one address, may have blocks that disagree.
    json = {} if errors and not stack.app.construct.skip_validation else merged(blocks)
    description = describe(stack, tree, rendered, schedule, json).to_bytes()
    return StackOutput(
        json=merged([json, *schedule.gate_blocks(digest_of_file(description))]),
        by_resource={each.final.construct: each.blocks for each in rendered},
        files={FILE_NAME: description}
        | schedule.files
        | {name: content for each in rendered for name, content in each.files.items()},
        errors=errors,
        warnings=warnings,
    )


def _own_codes(app: AppModel) -> set[str]:
    """Those that the traits of the app's objects declare."""
    return {code for each in app.of_class(Declaration) for code in each.canonical.traits.codes}


def _tokens(stack: StackModel) -> Iterator[Any]:
    """What the passes may take tokens from. A provider's are in its own block."""
    yield from _products_blocks(stack, stack.blocks)
    for declared in stack.of_class(Declaration):
        intent = declared.intent
        bodies = [each.canonical.manifest for each in (declared, *declared.restart_on)]
        values = [*bodies, intent.field_manager, intent.wait and intent.wait.block]
        values += declared.delivery.further_values
        overrides = [each.overrides.entries for each in (declared, *declared.restart_on)]
        if not (
            declared.construct.released or is_plain([values, declared.meta_arguments, overrides])
        ):
            yield escape([*filter(contains_token, values), declared.meta_arguments])
            yield overrides


def _products_blocks(stack: StackModel, tree: Collection[IConstruct]) -> Iterator[JsonObject]:
    for block in stack.blocks:
        if isinstance(block, Resource) and block in tree:
            yield from block.own_blocks()
    for extension in list(stack.extensions):
        yield from extension.render(stack)


def _with_node_in_use(stack: StackModel, tree: Collection[IConstruct]) -> list[IConstruct]:
    untouched = {d.construct for d in stack.of_class(Declaration) if not d.has_lent_its_node}
    return [each for each in tree if each not in untouched]
