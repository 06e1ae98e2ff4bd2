"""`constructs-lib import-crd`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from constructs_lib.errors import ConfigError, did_you_mean

if TYPE_CHECKING:
    from constructs_lib.codegen.crd import Definition


def import_crd(
    sources: Annotated[
        list[str], typer.Argument(help="Files, folders, globs or URLs. - is standard input.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder of the Python package to write.")
    ] = Path("crd_kinds"),
    kinds: Annotated[
        list[str] | None,
        typer.Option("--kind", metavar="KIND", help="Only this kind, or KIND.GROUP. Repeatable."),
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing, and fail if the package is stale.")
    ] = False,
) -> None:
    """Write typed kinds for the CustomResourceDefinitions in YAML.

    Other objects in the sources are passed over, and kinds already in the package are kept. Exits
    with 1 if --check finds the package stale, and with 2 on bad input.

    \b
    Examples:
      constructs-lib import-crd vendor/metallb.yaml -o metallb_kinds
      kubectl get crd certificates.cert-manager.io -o yaml | constructs-lib import-crd -
    """
    from constructs_lib.codegen.package import apply_changes, package_changes

    if not output.resolve().name.isidentifier():
        raise ConfigError(f"--output: Python cannot import {output}. Use letters, digits and _.")
    definitions = _chosen(_definitions(sources), kinds or [])
    changes = package_changes(definitions, output)
    if check:
        for path in changes:
            typer.echo(f"{path}: is stale. Run this command without --check.", err=True)
        raise typer.Exit(1 if changes else 0)
    apply_changes(changes)
    typer.echo(f"{output}: {', '.join(each.kind for each in definitions)}", err=True)


def _definitions(sources: list[str]) -> list["Definition"]:
    from constructs_lib.cli.inputs import scan_arguments
    from constructs_lib.codegen.crd import is_crd, read_definition
    from constructs_lib.documents.sources import documents_or_raise
    from constructs_lib.objects.documents import locate_error

    found: dict[tuple[str, str], Definition] = {}
    for document in filter(is_crd, documents_or_raise(scan_arguments(sources))):
        try:
            definition = read_definition(document)
            if found.setdefault((definition.group, definition.kind), definition) != definition:
                raise ConfigError(f"{definition.kind} is defined twice, differently. Keep one.")
        except ConfigError as error:
            raise locate_error(error, document) from None
    if not found:
        raise ConfigError("the input has no CustomResourceDefinition.")
    return list(found.values())


def _chosen(definitions: list["Definition"], kinds: list[str]) -> list["Definition"]:
    names = [(each.kind, f"{each.kind}.{each.group}") for each in definitions]
    for kind in kinds:
        if not any(kind in pair for pair in names):
            known = [short for short, _ in names]
            hint = did_you_mean(kind, known) or f" It has {', '.join(known)}."
            raise ConfigError(f"--kind: the input defines no {kind}.{hint}")
    return [
        d for d, pair in zip(definitions, names, strict=True) if not kinds or set(pair) & set(kinds)
    ]
