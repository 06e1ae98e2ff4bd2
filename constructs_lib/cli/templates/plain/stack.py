from cdktf import TerraformStack
from constructs import Construct

from constructs_lib.apps import WebService
from constructs_lib.kinds import k8s
from constructs_lib.kubernetes import ClusterAccess, KubectlProvider, Manifest
from constructs_lib.objects import ObjectMeta


class ShopStack(TerraformStack):
    """A web service in its namespace."""

    def __init__(self, scope: Construct, id: str, *, access: ClusterAccess) -> None:
        super().__init__(scope, id)
        KubectlProvider(self, "k8s", access=access)

        # Without protect=False, a destroy fails: a namespace may hold other people's objects.
        Manifest(self, "namespace", k8s.Namespace(metadata=ObjectMeta(name="shop")), protect=False)

        WebService(
            self,
            "web",
            image="nginxinc/nginx-unprivileged:1.29",
            port=8080,
            namespace="shop",
            env={"GREETING": "hello"},
        )
