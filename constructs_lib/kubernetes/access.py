"""Ways to reach a cluster. The products add their own by implementing `ClusterAccess`."""

import os
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Protocol, Self, runtime_checkable

from constructs_lib.errors import ConfigError
from constructs_lib.objects.tokens import is_token
from constructs_lib.terraform.engine import Construct, IConstruct
from constructs_lib.terraform.literals import Expression, hcl
from constructs_lib.terraform.secrets import require_token

Text = str | Expression


@dataclass(frozen=True, kw_only=True)
class Connection:
    """A cluster's address and credentials, in the kubernetes provider's own terms."""

    config_path: str | None = None
    config_context: str | None = None
    host: Text | None = None
    tls_server_name: Text | None = None
    cluster_ca_certificate: Text | None = None
    client_certificate: Text | None = None
    client_key: Text | None = None
    token: Text | None = None
    exec: Mapping[str, Any] | None = None
    depends_on: Sequence[IConstruct] = field(default=(), compare=False)
    """What must be deployed, in other stacks, before the cluster can be reached."""
    cluster: Any = field(default=None, compare=False)
    """Equal for connections to one cluster. Default: the kubeconfig and context, or the host."""
    namespaces: frozenset[str] = field(default=frozenset(), compare=False)
    """All that a server has when the app has just made it. Default: there may be any."""

    @classmethod
    def from_kubeconfig_text(cls, text: Text, *, host: Text | None = None) -> Self:
        """From a kubeconfig that Terraform looks up, with one cluster and one certificate user."""
        config = f"yamldecode(sensitive({hcl(text)}))"
        cluster, user = f"{config}.clusters[0].cluster", f"{config}.users[0].user"
        return cls(
            host=host or Expression(f"{cluster}.server"),
            cluster_ca_certificate=_decoded(cluster, "certificate-authority-data"),
            client_certificate=_decoded(user, "client-certificate-data"),
            client_key=_decoded(user, "client-key-data"),
        )

    def provider_arguments(self) -> dict[str, Any]:
        """The arguments of the provider block."""
        return {each.name: getattr(self, each.name) for each in fields(self) if each.compare}

    @property
    def names_its_cluster(self) -> bool:
        """False where that is the current context, which can be another one for each deploy."""
        return bool(self.cluster or self.host or self.config_context)

    def cluster_key(self) -> Hashable:
        """A value that two connections share only if they reach the same cluster."""
        path = self.config_path
        if path is not None and not is_token(path):
            path = os.path.realpath(os.path.expanduser(path))  # noqa: PTH111 (Path's can raise)
        return self.cluster or self.host or (path, self.config_context)

    def kubeconfig_text(self) -> Expression | None:
        """A kubeconfig for other clients. None where `config_path` already names one."""
        if self.config_path is not None:
            return None
        cluster = {
            "server": self.host,
            "tls-server-name": self.tls_server_name,
            "certificate-authority-data": _encoded(self.cluster_ca_certificate),
        }
        user = {
            "client-certificate-data": _encoded(self.client_certificate),
            "client-key-data": _encoded(self.client_key),
            "token": self.token,
            "exec": self.exec and _kubeconfig_exec(self.exec),
        }
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "cluster", "cluster": cluster}],
            "users": [{"name": "user", "user": user}],
            "contexts": [{"name": "context", "context": {"cluster": "cluster", "user": "user"}}],
            "current-context": "context",
        }
        return Expression(f"jsonencode({hcl(config)})")


@runtime_checkable
class ClusterAccess(Protocol):
    """Anything that a provider can reach a cluster through."""

    def connect(self, scope: Construct) -> Connection:
        """The connection for a provider. Any lookup goes under `scope`, in the provider's stack."""


@dataclass(frozen=True, eq=False)
class KnownConnection:
    """An access for a second provider that is to go the same way as a first."""

    connection: Connection

    def connect(self, scope: Construct) -> Connection:
        """The connection for a provider."""
        return self.connection


class Kubeconfig:
    """A kubeconfig file on the machine that runs Terraform.

    Args:
        path: `~` is that machine's home. A relative path is taken from where synth runs.
        context: Default: the file's current context, whichever that is at deploy time.
    """

    def __init__(self, path: str | os.PathLike[str], *, context: str | None = None) -> None:
        text = os.fspath(path)
        if not text or "\n" in text:
            raise ConfigError("Kubeconfig: path: must be the path of a file, not its content.")
        # Terraform runs inside cdktf.out, where a relative path would mean another file.
        self.path = text if text.startswith("~") or is_token(text) else str(Path(text).absolute())
        self.context = context

    def connect(self, scope: Construct) -> Connection:
        """The connection for a provider."""
        return Connection(config_path=self.path, config_context=self.context)


class Endpoint:
    """An API server's address with credentials. Use one of the `with_` constructors.

    In each, `host` is the server's `https://` URL, and `ca_certificate` is the PEM text of its
    authority. Default: the system's authorities are trusted. Secrets must be tokens.
    """

    def __init__(self, host: str, ca_certificate: str | None, credentials: Connection) -> None:
        if not is_token(host) and not host.startswith("https://"):
            raise ConfigError("Endpoint: host: must be a URL that starts with https://.")
        for name, pem in (
            ("ca_certificate", ca_certificate),
            ("certificate", credentials.client_certificate),
        ):
            if isinstance(pem, str) and not is_token(pem) and "BEGIN CERTIFICATE" not in pem:
                raise ConfigError(f"Endpoint: {name}: must be PEM text, not base64 or a path.")
        self._connection = replace(credentials, host=host, cluster_ca_certificate=ca_certificate)

    @classmethod
    def with_certificate(
        cls, host: str, *, certificate: str, key: str, ca_certificate: str | None = None
    ) -> Self:
        """Log in with a client certificate and its key, both in PEM."""
        require_token("key", key)
        return cls(host, ca_certificate, Connection(client_certificate=certificate, client_key=key))

    @classmethod
    def with_token(cls, host: str, *, token: str, ca_certificate: str | None = None) -> Self:
        """Log in with a bearer token."""
        require_token("token", token)
        return cls(host, ca_certificate, Connection(token=token))

    @classmethod
    def with_exec(
        cls,
        host: str,
        *,
        command: str,
        args: Sequence[str] = (),
        env: Mapping[str, str] | None = None,
        api_version: str = "client.authentication.k8s.io/v1beta1",
        ca_certificate: str | None = None,
    ) -> Self:
        """Log in through a credential plugin, which runs where Terraform runs."""
        if isinstance(args, str):
            raise ConfigError("Endpoint: args: must be a list, with one string for each argument.")
        plugin = {"api_version": api_version, "command": command, "args": list(args), "env": env}
        return cls(host, ca_certificate, Connection(exec=plugin))

    def connect(self, scope: Construct) -> Connection:
        """The connection for a provider."""
        return self._connection


def _decoded(parent: str, key: str) -> Expression:
    return Expression(f'base64decode({parent}["{key}"])')


def _encoded(pem: Text | None) -> Expression | None:
    return None if pem is None else Expression(f"base64encode({hcl(pem)})")


def _kubeconfig_exec(plugin: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "apiVersion": plugin["api_version"],
        "command": plugin["command"],
        "args": plugin["args"],
        "env": [{"name": name, "value": value} for name, value in (plugin["env"] or {}).items()],
        "interactiveMode": "Never",
    }
