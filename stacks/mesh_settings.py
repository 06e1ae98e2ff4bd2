"""The mesh's own settings."""

from constructs import Construct

from constructs_lib.ack import AckCluster
from constructs_lib.asm import MeshConfig
from stacks.common import OnEdgeCluster


class MeshSettingsStack(OnEdgeCluster):
    """The adopted object cannot be destroyed, so it has a stack to itself."""

    def __init__(self, scope: Construct, id: str, *, cluster: AckCluster) -> None:
        super().__init__(scope, id, cluster=cluster)
        config = MeshConfig(
            self,
            "config",
            spec={"sidecarInjectorWebhookConfiguration": {"rewriteAppHTTPProbe": False}},
        )
        if self.node.get_context("release_protected"):
            config.release()
