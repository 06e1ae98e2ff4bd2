"""`constructs-lib join-command`."""

import json
import time
from enum import StrEnum
from typing import Annotated, Any

import typer

from constructs_lib.errors import ConfigError, Finding

# What the API's own example has. It requires some options for an edge cluster.
_DEFAULT_OPTIONS = {
    "enableIptables": True,
    "manageRuntime": True,
    "quiet": True,
    "allowedClusterAddons": ["kube-proxy", "flannel", "coredns"],
}


class Architecture(StrEnum):
    AMD64 = "amd64"
    ARM = "arm"
    ARM64 = "arm64"


def join_command(
    cluster: Annotated[str, typer.Option(metavar="ID", help="The cluster's id.")],
    pool: Annotated[str, typer.Option(metavar="NAME", help="An edge pool's name or id.")],
    region: Annotated[
        str, typer.Option(envvar="ALIBABA_CLOUD_REGION", metavar="ID", help="The cluster's region.")
    ],
    arch: Annotated[Architecture, typer.Option(help="The machine's.")] = Architecture.AMD64,
    minutes: Annotated[int, typer.Option(min=1, help="How long the token is valid.")] = 60,
    one_time: Annotated[bool, typer.Option("--one-time", help="Ask for a one-time token.")] = False,
    options: Annotated[
        str, typer.Option(metavar="JSON", help="Join options, merged into the default ones.")
    ] = "{}",
    endpoint: Annotated[
        str | None, typer.Option(metavar="URL", help="Another address of ACK's API.")
    ] = None,
) -> None:
    """Print the command that joins a machine to an edge pool.

    Run that command as root on the machine. It holds a token, and goes to standard output only.
    Credentials come from Alibaba Cloud's own chain: variables, a profile or an instance's role.

    \b
    Example:
      constructs-lib join-command --region cn-hangzhou --cluster c82e --pool north | ssh till sh
    """
    settings = _DEFAULT_OPTIONS | _parsed(options)
    try:
        from constructs_lib.cli.ack_api import AckApi
    except ModuleNotFoundError:
        message = 'join-command needs an extra: pip install "cdktf-hybrid-k8s[ack]"'
        raise ConfigError(message) from None
    api = AckApi(region, endpoint)
    script = api.attach_script(
        cluster,
        nodepool_id=api.edge_pool_id(cluster, pool),
        arch=arch.value,
        options=json.dumps(settings),
        expired=int(time.time()) + 60 * minutes,
        one_time_token=one_time or None,
    )
    typer.echo(script)


def _parsed(options: str) -> dict[str, Any]:
    try:
        parsed = json.loads(options)
    except ValueError:
        parsed = None
    if not isinstance(parsed, dict):
        raise Finding((), '--options must be a JSON object, such as {"quiet": false}.').as_error()
    return parsed
