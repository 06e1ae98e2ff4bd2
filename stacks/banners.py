"""A CRD and an object of its kind, in one stack."""

from constructs import Construct

from constructs_lib.ack import AckCluster
from constructs_lib.kubernetes import Bundle, KubectlProvider
from stacks.common import EXAMPLES, OnEdgeCluster


class BannersStack(OnEdgeCluster):
    """Nobody else makes banners, so the CRD may go with the stack."""

    def __init__(self, scope: Construct, id: str, *, cluster: AckCluster) -> None:
        super().__init__(scope, id, cluster=cluster, provider=KubectlProvider)
        Bundle(self, "banners", EXAMPLES / "addons" / "banners.yaml", protect=False)
