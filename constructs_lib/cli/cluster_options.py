"""The options by which `diff` and `check-plan` also ask a cluster."""

from pathlib import Path
from typing import Annotated

import typer

KubeconfigOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Also ask the cluster. Nothing is written to it."),
]
ContextOption = Annotated[
    str | None, typer.Option(help="Default: the provider's, or the kubeconfig's only one.")
]
ProviderOption = Annotated[
    str | None,
    typer.Option(metavar="ALIAS", help="Picks one of several clusters. No alias is `default`."),
]
