"""`constructs-lib check-plan`."""

import json
import re
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

import typer

from constructs_lib.cli.validate import Format
from constructs_lib.codes import check_codes
from constructs_lib.errors import format_path

if TYPE_CHECKING:
    from constructs_lib.cli.plan import PlanFinding


def check_plan(
    plans: Annotated[
        list[str],
        typer.Argument(help="The output of `terraform show -json PLAN`. - is standard input."),
    ],
    allow: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[CODE:]ADDRESS",
            help="Accept the findings at this address, or only those with one code. Repeatable.",
        ),
    ] = None,
    output_format: Annotated[
        Format, typer.Option("--format", help="How to print the findings.")
    ] = Format.TEXT,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
) -> None:
    """Fail a plan that would destroy something precious, or that the apply would fail on.

    It finds something that holds data and is deleted or replaced, an object that is deleted by a
    rename, a dropped worker group, an update that the server or EKS Anywhere refuses, and a change
    that a provider ignores, refuses or gets wrong.

    Exits with 0 if the plan may go ahead, 1 if not, and 2 if the input is not a plan.

    \b
    Examples:
      terraform show -json plan | constructs-lib check-plan -
      constructs-lib check-plan --format json fleet.json mesh.json
      constructs-lib check-plan plan.json --allow delete:kubernetes_manifest.w01_cluster_A1CAAFCF
    """
    allowances = set(allow or ())
    check_codes("--allow", tuple(re.findall(r"^([\w-]+):", "\n".join(allow or ()), re.MULTILINE)))
    found = [(name, each) for name in dict.fromkeys(plans) for each in _review(name)]
    records = [_record(name, each, bool(each.allowed_by(allowances))) for name, each in found]
    totals = {
        "errors": sum(r["severity"] == "error" and not r["allowed"] for r in records),
        "warnings": sum(r["severity"] == "warning" and not r["allowed"] for r in records),
        "allowed": sum(r["allowed"] for r in records),
    }
    unused = sorted(allowances.difference(*(each.allowed_by(allowances) for _, each in found)))
    if output_format is Format.JSON:
        typer.echo(json.dumps({**totals, "unused_allow": unused, "findings": records}, indent=2))
    else:
        for name, each in found:
            level = "allowed" if each.allowed_by(allowances) else each.finding.severity
            origin = f"{name}: {each.address}" if len(plans) > 1 else each.address
            typer.echo(f"{level}: {replace(each.finding, origin=origin)}")
        _summarize(totals, unused)
    if totals["errors"] or (strict and totals["warnings"]):
        raise typer.Exit(1)


def _review(name: str) -> list["PlanFinding"]:
    from constructs_lib.cli.inputs import read_json
    from constructs_lib.cli.plan import review_plan

    return read_json(name, review_plan, "terraform show -json PLAN_FILE")


def _record(name: str, each: "PlanFinding", allowed: bool) -> dict[str, Any]:
    finding = each.finding
    return {
        "file": name,
        "address": each.address,
        "severity": finding.severity,
        "allowed": allowed,
        "code": finding.code,
        "object": finding.subject or None,
        "path": format_path(finding.path) or None,
        "message": finding.message,
    }


def _summarize(totals: dict[str, int], unused: list[str]) -> None:
    for allowance in unused:
        typer.echo(f"note: --allow {allowance} matches no finding.", err=True)
    errors, warnings = totals["errors"], totals["warnings"]
    counts = f"{errors} error{'s' * (errors != 1)}, {warnings} warning{'s' * (warnings != 1)}"
    hint = ". To accept one, pass --allow CODE:ADDRESS." if errors else ""
    typer.echo(f"{counts}, {totals['allowed']} allowed{hint}", err=True)
