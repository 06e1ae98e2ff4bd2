"""Stop a run in which `KUBE_*` variables would send `hashicorp/kubernetes` to another cluster.

For manifests and lookups that provider lets them win over its own block.
"""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from constructs_lib.errors import Finding
from constructs_lib.kubernetes.access import Connection
from constructs_lib.objects.tokens import is_token
from constructs_lib.terraform.literals import Expression, hcl

# Terraform has no function for its environment. Where there is no such file, nothing is found.
_ENVIRONMENT = (
    r'{for pair in regexall("(?:^|\\x00)(KUBE_[A-Z_]+)=([^\\x00]+)", '
    'try(file("/proc/self/environ"), "")) : pair[0] => pair[1]...}'
)
_PATH = "KUBE_CONFIG_PATH"


def environment_alarm(connection: Connection) -> Expression:
    """Code that fails if a variable disagrees with the connection."""
    return alarm_for(_expected(connection))


def alarm_for(values: Mapping[str, str]) -> Expression:
    """Code that fails if a variable is set to another value than it has here."""
    tests = []
    for name, expected in values.items():
        same = "abspath(pathexpand({}))" if name == _PATH else "{}"
        differs = f"{same.format(f'set.{name}[0]')} != {same.format(hcl(expected))}"
        message = f"Unset {name}, which would override the access in the code."
        # Terraform has no function that fails with a message, but this one quotes its argument.
        tests.append(f'tobool(try({differs}, false) ? {hcl(message)} : "true")')
    return Expression(f"[for set in [{_ENVIRONMENT}] : [{', '.join(tests)}]]")


def environment_findings(connection: Connection) -> Iterator[Finding]:
    """A warning for each such variable that synth itself has."""
    for name, expected in _expected(connection).items():
        given = os.environ.get(name)
        if given and name == _PATH:
            given, expected = (str(Path(p).expanduser().absolute()) for p in (given, expected))
        if given and given != expected and not is_token(expected):
            message = f"{name} is set, and would override the access. Unset it before you deploy."
            yield Finding.warning((), message, "kube-environment")


def _expected(connection: Connection) -> dict[str, str]:
    host = connection.host
    expected = {"KUBE_HOST": host if isinstance(host, str) and not is_token(host) else ""}
    if connection.config_path is not None:
        expected |= {_PATH: connection.config_path, "KUBE_CTX_CLUSTER": ""}
    if connection.config_context is not None:
        expected["KUBE_CTX"] = connection.config_context
    return expected
