"""`constructs-lib convert`."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from constructs_lib.cli.validate import Format
from constructs_lib.codes import check_codes
from constructs_lib.errors import ConfigError, Finding


class Engine(StrEnum):
    """The framework that the stack is written for."""

    CDKTF = "cdktf"
    CDKTN = "cdktn"


class Delivery(StrEnum):
    """The provider that the stack deploys through."""

    KUBERNETES = "kubernetes"
    KUBECTL = "kubectl"


def convert(
    sources: Annotated[
        list[str] | None,
        typer.Argument(help="Files, folders, globs or URLs. Default: -, standard input."),
    ] = None,
    file: Annotated[
        list[str] | None, typer.Option("--file", "-f", help="The same as an argument.")
    ] = None,
    from_state: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Convert the state of an HCL project, not YAML."),
    ] = None,
    output: Annotated[
        str, typer.Option("--output", "-o", help="The Python file to write. - is standard output.")
    ] = "-",
    adopt: Annotated[
        bool, typer.Option("--adopt", help="Take over the live objects instead of creating them.")
    ] = False,
    strip: Annotated[
        bool,
        typer.Option("--strip", "-s", help="For tfk8s users. Server fields are always stripped."),
    ] = False,
    provider: Annotated[
        str | None,
        typer.Option("--provider", "-p", metavar="ALIAS", help="Use a provider with this alias."),
    ] = None,
    namespace: Annotated[
        str, typer.Option("--namespace", "-n", help="For namespaced objects that name none.")
    ] = "default",
    stack: Annotated[str, typer.Option(help="The name of the stack and its class.")] = "converted",
    kubeconfig: Annotated[
        str | None,
        typer.Option(help="The kubeconfig to deploy with. Default: $KUBECONFIG or the default."),
    ] = None,
    context: Annotated[
        str | None, typer.Option(help="The kubeconfig's context. Default: its current one.")
    ] = None,
    engine: Annotated[Engine, typer.Option(help="The framework to import.")] = Engine.CDKTF,
    delivery: Annotated[Delivery, typer.Option(help="The provider.")] = Delivery.KUBECTL,
    lower: Annotated[
        list[str] | None,
        typer.Option(metavar="CODE", help="Make this error of a webhook a warning. * is all."),
    ] = None,
    output_format: Annotated[
        Format, typer.Option("--format", help="json wraps the program and its warnings.")
    ] = Format.TEXT,
    force: Annotated[bool, typer.Option("--force", help="Overwrite the output file.")] = False,
) -> None:
    """Turn YAML, live objects or an HCL project's state into a Python stack.

    Secret values are not written: each becomes a sensitive Terraform variable. Exits with 0 on
    success, and with 2 if the input has errors; nothing is written then.

    \b
    Examples:
      kubectl get virtualservices -o yaml | constructs-lib convert --adopt -o routes.py
      constructs-lib convert -f cluster.yaml -o cluster.py --stack fleet
      terraform state pull | constructs-lib convert --from-state - -o main.py
    """
    from constructs_lib.cli.inputs import scan_arguments
    from constructs_lib.convert.from_state import write_program_for_state
    from constructs_lib.convert.program import Settings, write_program
    from constructs_lib.review.state import read_state

    check_codes("--lower", tuple(lower or ()))
    settings = Settings(
        stack=stack,
        adopt=adopt,
        alias=provider and provider.rpartition(".")[2],
        namespace=namespace,
        kubeconfig=kubeconfig,
        context=context,
        engine=engine.value,
        provider_class=f"{delivery.value.title()}Provider",
        lowered=lower or (),
    )
    sources = [*(sources or ()), *(file or ())]
    if from_state is None:
        code, warnings = write_program(scan_arguments(sources or ["-"]), settings)
    elif sources or adopt or provider or namespace != "default":
        raise ConfigError("--from-state takes no YAML, --adopt, --provider or --namespace.")
    else:
        code, warnings = write_program_for_state(read_state(from_state), settings)
    if output != "-":
        _save(Path(output), code.encode(), force)
    if output_format is Format.JSON:
        written = {"program": code} if output == "-" else {"file": output}
        typer.echo(json.dumps({**written, "warnings": list(map(str, warnings))}, indent=2))
        return
    if output == "-":
        sys.stdout.buffer.write(code.encode())
    for warning in warnings:
        typer.echo(f"warning: {warning}", err=True)
    if from_state:
        copy = f"terraform.{stack}.tfstate"
        typer.echo(f"Give the stack this state: its backend, or a copy as {copy}.", err=True)


def _save(path: Path, code: bytes, force: bool) -> None:
    try:
        # The file is meant to be edited, so a second run must not undo those edits.
        if not force and path.is_file() and path.read_bytes() not in (b"", code):
            raise ConfigError(
                Finding((), "exists. Pass --force to overwrite it.", origin=str(path))
            )
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(code)
    except OSError as error:
        message = f"cannot be written: {error.strerror}."
        raise ConfigError(Finding((), message, origin=str(path))) from None
