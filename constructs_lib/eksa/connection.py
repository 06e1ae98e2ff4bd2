"""How a kubernetes provider reaches its cluster, so that something else can go the same way."""

from constructs_lib.kubernetes.access import Connection
from constructs_lib.kubernetes.provider import KubernetesProvider
from constructs_lib.terraform.engine import framework

_UNDERSTOOD = {"alias", "config_path", "config_context", "ignore_annotations", "ignore_labels"}


def connection_of(provider: framework.TerraformProvider) -> Connection | None:
    """A provider's connection. Of a prebuilt provider only a kubeconfig file is understood."""
    if isinstance(provider, KubernetesProvider):
        return provider.cluster_connection
    (block,) = provider.to_terraform()["provider"]["kubernetes"]
    settings = {name: value for name, value in block.items() if value is not None}
    if "config_path" not in settings or not settings.keys() <= _UNDERSTOOD:
        return None
    return Connection(
        config_path=settings["config_path"], config_context=settings.get("config_context")
    )
