"""`constructs-lib validate`."""

import json
from enum import StrEnum
from typing import Annotated, Any

import typer

from constructs_lib.codes import check_codes
from constructs_lib.errors import Finding, format_path


class Format(StrEnum):
    """How findings are printed."""

    TEXT = "text"
    JSON = "json"


def validate(
    sources: Annotated[
        list[str], typer.Argument(help="Files, folders, globs or URLs. - is standard input.")
    ],
    output_format: Annotated[
        Format, typer.Option("--format", help="How to print the findings.")
    ] = Format.TEXT,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    ignore: Annotated[
        list[str] | None,
        typer.Option(metavar="CODE", help="Leave out the warnings with this code. Repeatable."),
    ] = None,
    lower: Annotated[
        list[str] | None,
        typer.Option(metavar="CODE", help="Make this error a warning, where it can be. * is all."),
    ] = None,
    namespace: Annotated[
        str, typer.Option("--namespace", "-n", help="For namespaced objects that name none.")
    ] = "default",
    kubernetes_version: Annotated[
        str | None, typer.Option(help="Also refuse what this version of Kubernetes lacks.")
    ] = None,
    asm_version: Annotated[
        str | None, typer.Option(help="Also warn about what this version of ASM lacks.")
    ] = None,
    existing: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SOURCE", help="The cluster's CRDs, policies and Namespaces. Repeatable."
        ),
    ] = None,
    show_skipped: Annotated[
        bool, typer.Option("--show-skipped", help="Warn of each rule that only a server can judge.")
    ] = False,
) -> None:
    """Check YAML against its kinds, CRDs and policies, and across objects, without a cluster.

    Exits with 0 if there is no error, 1 if there is one, and 2 if the check could not run.

    \b
    Examples:
      constructs-lib validate mesh/ clusters/w01.yaml
      constructs-lib validate --strict --format json 'deploy/**/*.yaml'
      constructs-lib validate deploy/ --existing cluster.yaml
      helm template ./chart | constructs-lib validate -
    """
    from constructs_lib.admission.seen import SKIPPED
    from constructs_lib.admission.validation import check_all
    from constructs_lib.cli.inputs import scan_arguments
    from constructs_lib.documents.sources import documents_or_raise

    check_codes("--ignore", tuple(ignore or ()))
    check_codes("--lower", tuple(lower or ()))
    lower = [*(lower or ()), *(ignore or ())]
    count, findings = check_all(
        scan_arguments(sources),
        namespace,
        asm_version,
        lower,
        kubernetes_version,
        documents_or_raise(scan_arguments(existing or ())),
    )
    findings = [each for each in findings if show_skipped or each.code != SKIPPED]
    findings = [f for f in findings if f.severity == "error" or f.code not in (ignore or ())]
    errors = sum(finding.severity == "error" for finding in findings)
    warnings = len(findings) - errors
    if output_format is Format.JSON:
        totals = {"objects": count, "errors": errors, "warnings": warnings}
        typer.echo(json.dumps({**totals, "findings": list(map(_as_json, findings))}, indent=2))
    else:
        for finding in findings:
            typer.echo(_as_text(finding))
        counts = ((count, "object"), (errors, "error"), (warnings, "warning"))
        typer.echo(", ".join(f"{n} {word}{'s' * (n != 1)}" for n, word in counts), err=True)
    if errors or (strict and warnings):
        raise typer.Exit(1)


def _as_text(finding: Finding) -> str:
    """In the form of a compiler's message, which editors and CI systems link to the line."""
    rest = str(finding).removeprefix(f"{finding.origin}: ")
    return f"{finding.origin}: {finding.severity}: {rest}"


def _as_json(finding: Finding) -> dict[str, Any]:
    from constructs_lib.admission.validation import place_of

    file, line = place_of(finding)
    return {
        "file": file,
        "line": line or None,
        "severity": finding.severity,
        "code": finding.code or None,
        "object": finding.subject or None,
        "path": format_path(finding.path) or None,
        "message": finding.message,
    }
