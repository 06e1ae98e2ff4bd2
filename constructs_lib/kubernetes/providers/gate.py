"""How a provider waits for its gate, and so touches no object before that has passed."""

from constructs_lib.deploy.description import cluster_name
from constructs_lib.terraform.literals import Expression

EPHEMERAL = "ephemeral.local_command"


def gate_name(provider_key: str) -> str:
    """That of a provider's cluster. A stack can have both providers of objects with one alias."""
    prefix = "" if provider_key.startswith("kubectl") else "kubernetes_"
    return prefix + cluster_name(provider_key)


def gate_address(provider_key: str) -> str:
    """The gate of a provider of objects, and of the helm provider that comes with it."""
    return f"{EPHEMERAL}.gate_of_{gate_name(provider_key)}"


def after_gate(provider_key: str) -> dict[str, Expression]:
    """An argument that no cluster has a use for. It stays known where a plan skips the gate."""
    return {"username": Expression(f'["", {gate_address(provider_key)}.exit_code][0]')}
