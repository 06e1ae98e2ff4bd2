"""Reach the cluster that a command is to ask."""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import typer

from constructs_lib.deploy.client import Client, connected
from constructs_lib.deploy.kubectl import Kubectl
from constructs_lib.deploy.redaction import redacted
from constructs_lib.errors import ConfigError
from constructs_lib.objects.tokens import UNKNOWN


def chosen_context(
    kubeconfig: Path, context: str | None, preferred: str | None, member: str | None = None
) -> Kubectl:
    """The cluster that a command's options name.

    Args:
        context: Default: `preferred`, which the provider names, or else the current one.
        member: The cluster's name in its fleet. It stands in for the current one.
    """
    kubeconfig = kubeconfig.expanduser()
    if not kubeconfig.is_file():
        raise ConfigError("is not a file. Pass a kubeconfig.").within(str(kubeconfig))
    kubectl = Kubectl(str(kubeconfig))
    try:
        return replace(kubectl, context=_context(kubectl, context, preferred, member))
    except ConfigError as error:
        raise error.within(str(kubeconfig)) from None


@contextmanager
def asked_cluster(kubectl: Kubectl) -> Iterator[Client]:
    """Say which server this is, make sure that it answers, and connect to it."""
    found = kubectl.run("config", "view", "--minify", "-ojsonpath={.clusters[0].cluster.server}")
    server = re.sub(r"(?<=://)[^/]*@", "", found.stdout)
    typer.echo(f'Asking {server} (context "{kubectl.context}").', err=True)
    with connected(kubectl, _with_progress) as client:
        client.request("GET", "/api").checked()
        yield client


def _context(
    kubectl: Kubectl, context: str | None, preferred: str | None, member: str | None
) -> str:
    listed = kubectl.run("config", "get-contexts", "--output=name")
    if listed.returncode:
        raise ConfigError(f"the kubeconfig cannot be read: {redacted(listed.stderr)}")
    known = listed.stdout.splitlines()
    wanted = context or preferred or member
    if len(known) == 1 and wanted in (None, UNKNOWN) and not member:
        return known[0]
    if (wanted := wanted or kubectl.run("config", "current-context").stdout.strip()) in known:
        return wanted
    problem = f'has no context "{wanted}"' if wanted else "has no current context"
    if not context and preferred:
        problem += ", which the stack's provider names"
    if not context and preferred == UNKNOWN:
        problem = "has several contexts, and the provider's is a token"
    raise ConfigError(f"{problem}. Pick one with --context: {', '.join(known) or 'none'}.")


def _with_progress(results: Iterable[Any], count: int, label: str) -> list[Any]:
    is_hidden = not (count and sys.stderr.isatty())
    with typer.progressbar(results, count, label, hidden=is_hidden, file=sys.stderr) as bar:
        return list(bar)
