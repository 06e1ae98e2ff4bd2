"""Reach the cluster that a command is to ask."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from constructs_lib.errors import ConfigError
from constructs_lib.live.kubectl import Kubectl, listing
from constructs_lib.objects import Identity
from constructs_lib.objects.values import JsonObject
from constructs_lib.readers import UNKNOWN

_ONE_A_LINE = '--output=jsonpath={@}{"\\n"}'


class Cluster(Kubectl):
    """The cluster that a command's options name.

    Args:
        context: Default: `preferred`, which the provider names, or else the current one.
    """

    def __init__(self, kubeconfig: Path, context: str | None, preferred: str | None) -> None:
        if not kubeconfig.is_file():
            raise ConfigError("is not a file. Pass a kubeconfig.").within(str(kubeconfig))
        super().__init__(path=str(kubeconfig))
        self.context = context or self._own_context(preferred, kubeconfig)

    def server(self) -> str:
        """The URL of the cluster."""
        found = self.run("config", "view", "--minify", "-ojsonpath={.clusters[0].cluster.server}")
        return re.sub(r"(?<=://)[^/]*@", "", found.stdout)

    def _own_context(self, preferred: str | None, kubeconfig: Path) -> str:
        if preferred is None:
            return self.run("config", "current-context").stdout.strip()
        known = self.run("config", "get-contexts", "--output=name").stdout.splitlines()
        if preferred in known or len(known) == 1:
            return preferred if preferred in known else known[0]
        problem = f'has no context "{preferred}", which the stack\'s provider names'
        if preferred == UNKNOWN:
            problem = "has several contexts, and the provider's is a token"
        choices = ", ".join(known) or "none"
        raise ConfigError(f"{problem}. Pick one with --context: {choices}.").within(str(kubeconfig))

    def as_stored(self, manifests: Sequence[JsonObject]) -> dict[Identity, JsonObject]:
        """What the server would make of these objects, by a dry run. It lacks those refused."""
        if not manifests:
            return {}
        arguments = ("replace", "--filename=-", "--dry-run=server", "--validate=false", _ONE_A_LINE)
        lines = self.run(*arguments, input=listing(manifests)).stdout.split("\n")
        return {Identity.of(each): each for each in map(json.loads, filter(None, lines))}
