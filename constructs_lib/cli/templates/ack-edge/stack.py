from cdktf import TerraformStack
from constructs import Construct

from constructs_lib.ack import AlicloudProvider, EdgeNetwork, ManagedEdgeCluster, Workers
from constructs_lib.asm import Canary, ServiceMesh
from constructs_lib.kinds.k8s import Namespace
from constructs_lib.kubernetes import KubectlProvider, Manifest
from constructs_lib.objects import ObjectMeta


class CloudStack(TerraformStack):
    """A network, an ACK Edge cluster with one edge pool, and a mesh. All of them cost money."""

    def __init__(self, scope: Construct, id: str, *, region: str, key_name: str) -> None:
        super().__init__(scope, id)
        self.region = region
        AlicloudProvider(self, "alicloud", region=region)
        network = EdgeNetwork(self, "network", cidr="10.4.0.0/16")
        cluster = ManagedEdgeCluster(
            self,
            "cluster",
            name="shop",
            network=network,
            workers=Workers(count=2, instance_types=["ecs.g7.xlarge"], key_name=key_name),
        )
        cluster.add_edge_pool("stores")
        self.mesh = ServiceMesh(
            self,
            "mesh",
            name="shop",
            network=network,
            clusters=[cluster],
            edition="enterprise",
            public_endpoint=True,
        )


class RoutesStack(TerraformStack):
    """The mesh's routes, which change far more often than the cloud does."""

    def __init__(self, scope: Construct, id: str, *, cloud: CloudStack) -> None:
        super().__init__(scope, id)
        AlicloudProvider(self, "alicloud", region=cloud.region)
        KubectlProvider(self, "k8s", access=cloud.mesh.access())
        shop = ObjectMeta(name="shop", labels={"istio-injection": "enabled"})
        Manifest(self, "namespace", Namespace(metadata=shop))
        Canary(self, "cart", host="cart", namespace="shop", weights={"v1": 90, "v2": 10})
