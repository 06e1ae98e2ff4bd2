"""`constructs-lib check-plan`."""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from constructs_lib.cli.cluster_options import ContextOption, KubeconfigOption, ProviderOption
from constructs_lib.cli.stacks import for_each_stack
from constructs_lib.cli.validate import Format
from constructs_lib.codes import check_codes
from constructs_lib.errors import format_path
from constructs_lib.review.grouping import grouped

if TYPE_CHECKING:
    from constructs_lib.review.plan.review import PlanFinding, Review


def check_plan(
    plans: Annotated[
        list[str],
        typer.Argument(
            help="The output of `terraform show -json PLAN`, or a stack's folder after "
            "`constructs-lib plan`. - is standard input."
        ),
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
    kubeconfig: KubeconfigOption = None,
    context: ContextOption = None,
    provider: ProviderOption = None,
) -> None:
    """Fail a plan that would destroy something precious, or that the apply would fail on.

    It finds something that holds data and is deleted or replaced, an object that is deleted by a
    rename, a dropped worker group, an update that the server or EKS Anywhere refuses, and a change
    that a provider ignores, refuses or gets wrong. With --kubeconfig it sends each change as a dry
    run, and finds the objects that are not the state's.

    Exits with 0 if the plan may go ahead, 1 if not, and 2 if the input is not a plan or the
    cluster cannot be asked.

    \b
    Examples:
      terraform show -json plan | constructs-lib check-plan -
      constructs-lib check-plan --format json fleet.json mesh.json
      constructs-lib check-plan plan.json --allow delete:kubernetes_manifest.w01_cluster_A1CAAFCF
    """
    allowances = set(allow or ())
    check_codes("--allow", tuple(re.findall(r"^([\w-]+):", "\n".join(allow or ()), re.MULTILINE)))
    outcomes = for_each_stack(plans, lambda each: _review(each, kubeconfig, context, provider))
    reviews = outcomes.done
    found = [(name, each) for name, review in reviews.items() for each in review.findings]
    skipped = [(name, each) for name, review in reviews.items() for each in review.not_checked]
    records = [_record(name, each, bool(each.allowed_by(allowances))) for name, each in found]
    totals = {
        "errors": sum(r["severity"] == "error" and not r["allowed"] for r in records),
        "warnings": sum(r["severity"] == "warning" and not r["allowed"] for r in records),
        "allowed": sum(r["allowed"] for r in records),
    }
    unused = sorted(allowances.difference(*(each.allowed_by(allowances) for _, each in found)))
    if output_format is Format.JSON:
        more = (
            {"not_checked": [_skipped(name, each) for name, each in skipped]} if kubeconfig else {}
        )
        content = {**totals, "unused_allow": unused, "findings": records, **more}
        failed = {"failed": outcomes.failed} if outcomes.failed else {}
        typer.echo(json.dumps({**content, **failed}, indent=2))
    else:
        for names, shared in grouped({name: each.findings for name, each in reviews.items()}):
            for each in shared:
                level = "allowed" if each.allowed_by(allowances) else each.finding.severity
                origin = f"{', '.join(names)}: {each.address}" if len(plans) > 1 else each.address
                typer.echo(f"{level}: {replace(each.finding, origin=origin)}")
        _list_not_checked(list(dict.fromkeys(each for _, each in skipped)))
        _summarize(totals, unused)
    outcomes.exit_if_any_failed()
    if totals["errors"] or (strict and totals["warnings"]):
        raise typer.Exit(1)


def _review(
    name: str, kubeconfig: Path | None, context: str | None, provider: str | None
) -> "Review":
    from constructs_lib.review.plan.clusters import Access, asking
    from constructs_lib.review.plan.loading import read_plan
    from constructs_lib.review.plan.review import review

    access = Access.of(kubeconfig, context, provider)
    with asking(read_plan(name), access) as (plan, asked):
        return review(plan, asked)


def _skipped(name: str, each: "PlanFinding") -> dict[str, Any]:
    subject, reason = each.finding.subject or None, each.finding.message
    return {"file": name, "address": each.address, "object": subject, "reason": reason}


def _list_not_checked(skipped: list["PlanFinding"]) -> None:
    from constructs_lib.review.plan.dry_runs import READ_ONLY

    if any(each.finding.message == READ_ONLY for each in skipped):
        typer.echo(f"not checked: {len(skipped)} objects: {READ_ONLY}")
        return
    for each in skipped:
        typer.echo(f"not checked: {replace(each.finding, origin=each.address)}")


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
