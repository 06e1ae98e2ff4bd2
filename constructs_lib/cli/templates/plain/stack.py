from cdktf import TerraformStack
from constructs import Construct

from constructs_lib.kinds.k8s import ConfigMap, Deployment, Namespace, Service
from constructs_lib.kubernetes import ClusterAccess, KubectlProvider, Manifest


class ShopStack(TerraformStack):
    """A web server with its settings."""

    def __init__(self, scope: Construct, id: str, *, access: ClusterAccess) -> None:
        super().__init__(scope, id)
        KubectlProvider(self, "k8s", access=access)

        # Without protect=False, a destroy fails: a namespace may hold other people's objects.
        Manifest(self, "namespace", Namespace(metadata={"name": "shop"}), protect=False)

        named, labels = {"name": "web", "namespace": "shop"}, {"app": "web"}
        settings = Manifest(self, "settings", ConfigMap(metadata=named, data={"GREETING": "hello"}))
        container = {
            "name": "web",
            "image": "nginx:1.29",
            "ports": [{"containerPort": 80}],
            "envFrom": [{"configMapRef": {"name": "web"}}],
        }
        pods = {"metadata": {"labels": labels}, "spec": {"containers": [container]}}
        Manifest(
            self,
            "deployment",
            Deployment(
                metadata=named,
                spec={"replicas": 2, "selector": {"matchLabels": labels}, "template": pods},
            ),
            restart_on=[settings],
        )
        Manifest(
            self,
            "service",
            Service(metadata=named, spec={"selector": labels, "ports": [{"port": 80}]}),
        )
