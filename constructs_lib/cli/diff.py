"""`constructs-lib diff`."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from constructs_lib.cli.plan.summary import Entry

_SIGNS = {"delete": "-", "replace": "!", "create": "+"}


class DiffFormat(StrEnum):
    """How a plan is printed."""

    TEXT = "text"
    MARKDOWN = "markdown"
    JSON = "json"


def diff(
    plans: Annotated[
        list[str],
        typer.Argument(help="The output of `terraform show -json PLAN`. - is standard input."),
    ],
    output_format: Annotated[
        DiffFormat, typer.Option("--format", help="Markdown suits a pull request.")
    ] = DiffFormat.TEXT,
    new_lines: Annotated[
        int, typer.Option(min=0, help="The most lines to show of each object that is created.")
    ] = 20,
) -> None:
    """Show a plan by object and field, for a reviewer.

    Deletions and replacements come first. Exits with 0 whatever the plan does, and with 2 if the
    input is not a plan. To fail on a dangerous one, use check-plan.

    \b
    Examples:
      terraform show -json plan | constructs-lib diff -
      constructs-lib diff --format markdown fleet.json mesh.json > comment.md
    """
    from constructs_lib.cli.inputs import read_json, read_objects_file
    from constructs_lib.cli.plan.summary import summarize

    by_file = {
        name: read_json(
            name,
            partial(summarize, stack=read_objects_file(Path(name).parent)),
            "terraform show -json PLAN_FILE",
        )
        for name in plans
    }
    totals = Counter(entry.action for entries in by_file.values() for entry in entries)
    summary = ", ".join(f"{count} to {action}" for action, count in totals.items()) or "No changes"
    if output_format is DiffFormat.JSON:
        records = [_record(name, entry) for name, entries in by_file.items() for entry in entries]
        typer.echo(json.dumps({"totals": totals, "changes": records}, indent=2))
        return
    is_markdown = output_format is DiffFormat.MARKDOWN
    body = "".join(f"{line}\n" for line in _lines(by_file, new_lines, signs_first=is_markdown))
    if not is_markdown:
        typer.echo(f"{body}{summary}.")
    else:
        # No text in the block can close a fence that is longer than all of its own.
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
        typer.echo(f"**{summary}.**" + (f"\n\n{fence}diff\n{body}{fence}" if body else ""))


def _lines(by_file: dict[str, list["Entry"]], limit: int, *, signs_first: bool) -> Iterator[str]:
    from constructs_lib.cli.fields.display import change_lines, printable

    for name, entries in by_file.items():
        if len(by_file) > 1 and entries:
            yield f"# {printable(name)}"
        for entry in entries:
            yield f"{_SIGNS.get(entry.action, '~')} {entry.action} {printable(entry.title)}"
            lines = [line for each in entry.fields for line in change_lines(each, entry.secrets)]
            if entry.action == "create" and len(lines) > limit + 1:
                lines[limit:] = [(" ", f"and {len(lines) - limit} more fields")]
            lines += [(" ", f"({note})") for note in entry.notes]
            # A pull request colours a line by its first character.
            yield from (
                f"{s}     {text}" if signs_first else f"    {s} {text}" for s, text in lines
            )


def _record(name: str, entry: "Entry") -> dict[str, Any]:
    from constructs_lib.cli.fields.display import change_record

    return {
        "file": name,
        "action": entry.action,
        "object": entry.title,
        "address": entry.address,
        "fields": [change_record(each, ("old", "new"), entry.secrets) for each in entry.fields],
        "notes": entry.notes,
    }
