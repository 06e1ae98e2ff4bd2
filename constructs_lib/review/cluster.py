"""Reach the cluster that a command is to ask."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import typer

from constructs_lib.deploy.kubectl import Kubectl
from constructs_lib.errors import ConfigError
from constructs_lib.review.api import Api, connected
from constructs_lib.review.readers import UNKNOWN


class Cluster(Kubectl):
    """The cluster that a command's options name.

    Args:
        context: Default: `preferred`, which the provider names, or else the current one.
        member: The cluster's name in its fleet. It stands in for `preferred` and the current one.
    """

    def __init__(
        self,
        kubeconfig: Path,
        context: str | None,
        preferred: str | None,
        member: str | None = None,
    ) -> None:
        self._kubeconfig_file = kubeconfig = kubeconfig.expanduser()
        if not kubeconfig.is_file():
            raise ConfigError("is not a file. Pass a kubeconfig.").within(str(kubeconfig))
        super().__init__(path=str(kubeconfig))
        try:
            self.context = self._chosen_context(
                context or (member and (preferred or member)), preferred
            )
        except ConfigError as error:
            raise error.within(str(kubeconfig)) from None

    @contextmanager
    def api(self) -> Iterator[Api]:
        """Say which server this is, make sure that it answers, and connect to it."""
        found = self.run("config", "view", "--minify", "-ojsonpath={.clusters[0].cluster.server}")
        server = re.sub(r"(?<=://)[^/]*@", "", found.stdout)
        typer.echo(f'Asking {server} (context "{self.context}").', err=True)
        self._raw("/api")
        with connected(self._kubeconfig_file, self.context) as api:
            yield api

    def _chosen_context(self, context: str | None, preferred: str | None) -> str:
        listed = self.run("config", "get-contexts", "--output=name")
        known = self._output(listed, "the kubeconfig cannot be read").splitlines()
        wanted = context or preferred or self.run("config", "current-context").stdout.strip()
        if wanted in known or (len(known) == 1 and not context):
            return wanted if wanted in known else known[0]
        problem = f'has no context "{wanted}"' if wanted else "has no current context"
        if not context and preferred:
            problem += ", which the stack's provider names"
        if not context and preferred == UNKNOWN:
            problem = "has several contexts, and the provider's is a token"
        raise ConfigError(f"{problem}. Pick one with --context: {', '.join(known) or 'none'}.")
