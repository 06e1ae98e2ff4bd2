"""`constructs-lib drift`."""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from constructs_lib.cli.cluster_options import ContextOption, ProviderOption
from constructs_lib.cli.validate import Format
from constructs_lib.live.objects import Failure

if TYPE_CHECKING:
    from constructs_lib.cli.live.kubectl import Cluster
    from constructs_lib.cli.live.survey import Drift

_GONE = "is not in the cluster. A deploy makes it"
_GONE_FROM_RELEASE = "is not in the cluster. The release's next upgrade makes it"


def drift(
    stack_dir: Annotated[Path, typer.Argument(help="A folder in cdktf.out/stacks.")],
    kubeconfig: Annotated[Path, typer.Option(metavar="FILE", help="Reaches the stack's cluster.")],
    context: ContextOption = None,
    provider: ProviderOption = None,
    state: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Gives tokens their values. Default: the local state."),
    ] = None,
    controller: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Another field manager to overlook. Repeatable."),
    ] = None,
    revert: Annotated[bool, typer.Option("--revert", help="Undo what is listed.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Revert without asking.")] = False,
    output_format: Annotated[
        Format, typer.Option("--format", help="How to print the drift.")
    ] = Format.TEXT,
) -> None:
    """List what people changed, added or removed in a stack's live objects.

    Defaults, controllers' writes and ignored paths are not drift. --revert asks first where it
    runs on a terminal. Exits with 0 if there is no drift or none is left, 1 if there is, and 2 if
    the comparison could not run.

    \b
    Examples:
      constructs-lib drift cdktf.out/stacks/shop --kubeconfig ~/.kube/config
      constructs-lib drift cdktf.out/stacks/shop --kubeconfig ~/.kube/config --revert
    """
    from constructs_lib.cli.live.declared import read_stack
    from constructs_lib.cli.live.kubectl import Cluster
    from constructs_lib.cli.live.releases import with_release_objects
    from constructs_lib.cli.live.survey import survey

    stack = read_stack(stack_dir, state, provider)
    kubectl = Cluster(kubeconfig, context, stack.context)
    with kubectl.api() as api:
        stack = with_release_objects(stack, kubectl)
        left = found = survey(stack.objects, api, controller or ())
        is_json = output_format is Format.JSON
        for note in stack.skipped:
            typer.echo(f"skipped: {note}", err=True)
        if revert or not is_json:
            for line in _lines(found, with_obstacles=revert):
                typer.echo(line, err=is_json)
        typer.echo(f"{len(found)} of {len(stack.objects)} objects drifted.", err=True)
        if revert and any(each.revertible for each in found) and _is_confirmed(yes):
            _revert(found, kubectl)
            left = survey([each.declared for each in found], api, controller or ())
            typer.echo(f"{len(found) - len(left)} reverted, {len(left)} left.", err=True)
    if is_json:
        remaining = {each.declared.address for each in left}
        records = [_record(each, each.declared.address not in remaining) for each in found]
        totals = {"objects": len(stack.objects), "skipped": stack.skipped}
        typer.echo(json.dumps({**totals, "drift": records}, indent=2))
    if left:
        raise typer.Exit(1)


def _is_confirmed(yes: bool) -> bool:
    return yes or not sys.stdin.isatty() or typer.confirm("Revert this?", err=True)


def _revert(found: list["Drift"], kubectl: "Cluster") -> None:
    from constructs_lib.cli.live.survey import revert

    for each in found:
        try:
            revert(each, kubectl)
        except Failure as error:
            typer.echo(f"error: {each.declared.identity}: not reverted: {error}", err=True)


def _lines(found: list["Drift"], *, with_obstacles: bool) -> Iterator[str]:
    from constructs_lib.cli.fields.display import change_lines, printable

    for each in found:
        is_in_release = re.match(r"helm_release\..*\[", each.declared.address)
        gone = _GONE_FROM_RELEASE if is_in_release else _GONE
        yield printable(f"{each.declared.identity}{f' {gone}' if each.live is None else ''}")
        for edit, change in each.fields:
            notes = [f"by {edit.by.name}" if edit.by else "by an unknown manager"]
            notes += [f"at {edit.by.time}"] if edit.by and edit.by.time else []
            notes += [f"and stays: {edit.obstacle}"] if with_obstacles and edit.obstacle else []
            for index, (sign, text) in enumerate(change_lines(change)):
                yield f"    {sign} {text}" + ("" if index else printable(f"  ({' '.join(notes)})"))


def _record(each: "Drift", is_reverted: bool) -> dict[str, Any]:
    from constructs_lib.cli.fields.display import change_record

    return {
        "object": str(each.declared.identity),
        "address": each.declared.address,
        "missing": each.live is None,
        "reverted": is_reverted,
        "fields": [
            {
                **change_record(change, ("declared", "live")),
                "manager": edit.by and edit.by.name,
                "time": edit.by and edit.by.time,
                "not_revertible": edit.obstacle or None,
            }
            for edit, change in each.fields
        ],
    }
