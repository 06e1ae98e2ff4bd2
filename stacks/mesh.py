"""The mesh's routes."""

from datetime import timedelta

from constructs import Construct

from constructs_lib.ack import AckCluster
from constructs_lib.asm import Canary
from constructs_lib.kinds.istio import VirtualService
from constructs_lib.kinds.istio.models import virtual_service as vs
from constructs_lib.kubernetes import Manifest
from constructs_lib.objects import ObjectMeta
from stacks.common import OnEdgeCluster


class MeshStack(OnEdgeCluster):
    """One route written out as a typed object, and a canary of the application."""

    def __init__(self, scope: Construct, id: str, *, cluster: AckCluster) -> None:
        super().__init__(scope, id, cluster=cluster)
        host = "productpage.prod.svc.cluster.local"
        route = vs.HttpRoute(
            route=[vs.HttpRouteDestination(destination=vs.Destination(host=host))],
            timeout=timedelta(seconds=5),
        )
        Manifest(
            self,
            "productpage",
            VirtualService(
                metadata=ObjectMeta(name="productpage", namespace="istio-system"),
                spec=vs.VirtualServiceSpec(hosts=[host], http=[route]),
            ),
        )
        Canary(
            self,
            "api",
            host="api",
            weights=self.node.get_context("api_weights"),
            timeout=timedelta(seconds=10),
        )
