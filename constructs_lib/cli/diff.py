"""`constructs-lib diff`."""

import json
from collections import Counter
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from constructs_lib.cli.cluster_options import ContextOption, KubeconfigOption, ProviderOption
from constructs_lib.cli.stacks import for_each_stack

if TYPE_CHECKING:
    from constructs_lib.review.plan.summary import Entry


class DiffFormat(StrEnum):
    """How a plan is printed."""

    TEXT = "text"
    MARKDOWN = "markdown"
    JSON = "json"


def diff(
    plans: Annotated[
        list[str],
        typer.Argument(
            help="The output of `terraform show -json PLAN`, or a stack's folder after "
            "`constructs-lib plan`. - is standard input."
        ),
    ],
    output_format: Annotated[
        DiffFormat, typer.Option("--format", help="Markdown suits a pull request.")
    ] = DiffFormat.TEXT,
    new_lines: Annotated[
        int, typer.Option(min=0, help="The most lines to show of each object that is created.")
    ] = 20,
    kubeconfig: KubeconfigOption = None,
    context: ContextOption = None,
    provider: ProviderOption = None,
) -> None:
    """Show a plan by object and field, for a reviewer.

    Deletions and replacements come first, and a change that several stacks have is shown once.
    With --kubeconfig, old values are the live ones, with
    their writers. Exits with 0 whatever the plan does, and with 2 if the input is not a plan or the
    cluster cannot be asked. To fail on a dangerous plan, use check-plan.

    \b
    Examples:
      terraform show -json plan | constructs-lib diff -
      constructs-lib diff --format markdown fleet.json mesh.json > comment.md
    """
    from constructs_lib.review.plan.clusters import Access, asking
    from constructs_lib.review.plan.loading import read_plan
    from constructs_lib.review.plan.report import as_markdown, as_text
    from constructs_lib.review.plan.summary import summarize

    access = Access.of(kubeconfig, context, provider)

    def entries_of(argument: str) -> list["Entry"]:
        with asking(read_plan(argument), access) as (plan, asked):
            return summarize(plan, asked)

    outcomes = for_each_stack(plans, entries_of)
    by_file = outcomes.done
    totals = Counter(entry.action for entries in by_file.values() for entry in entries)
    del totals["machines"]
    summary = ", ".join(f"{count} to {action}" for action, count in totals.items()) or "No changes"
    if outcomes.failed:
        summary += f". NOT REVIEWED: {', '.join(outcomes.failed)}"
    if output_format is DiffFormat.JSON:
        pairs = [(name, entry) for name, entries in by_file.items() for entry in entries]
        records = [_record(name, entry) for name, entry in pairs if entry.action != "machines"]
        machines = [
            {"file": name, "name": entry.title, "address": entry.address, "text": entry.notes[0]}
            for name, entry in pairs
            if entry.action == "machines"
        ]
        content = {"totals": totals, "changes": records, "machines": machines}
        failed = {"failed": outcomes.failed} if outcomes.failed else {}
        typer.echo(json.dumps({**content, **failed}, indent=2))
    else:
        show = as_markdown if output_format is DiffFormat.MARKDOWN else as_text
        typer.echo(show(by_file, summary, new_lines))
    outcomes.exit_if_any_failed()


def _record(name: str, entry: "Entry") -> dict[str, Any]:
    from constructs_lib.review.fields.display import change_record

    return {
        "file": name,
        "action": entry.action,
        "object": entry.title,
        "address": entry.address,
        "fields": [
            change_record(each, ("old", "new"), entry.secrets)
            | (
                {"manager": by.name, "time": by.time}
                if (by := entry.writers.get(each.path))
                else {}
            )
            for each in entry.fields
        ],
        "notes": entry.notes,
    }
