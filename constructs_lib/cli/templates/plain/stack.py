from cdktf import TerraformStack
from constructs import Construct

from constructs_lib.kinds import k8s
from constructs_lib.kubernetes import ClusterAccess, KubectlProvider, Manifest
from constructs_lib.objects import ObjectMeta


class ShopStack(TerraformStack):
    """A web server with its settings."""

    def __init__(self, scope: Construct, id: str, *, access: ClusterAccess) -> None:
        super().__init__(scope, id)
        KubectlProvider(self, "k8s", access=access)

        # Without protect=False, a destroy fails: a namespace may hold other people's objects.
        Manifest(self, "namespace", k8s.Namespace(metadata=ObjectMeta(name="shop")), protect=False)

        named, labels = ObjectMeta(name="web", namespace="shop"), {"app": "web"}
        config = k8s.ConfigMap(metadata=named, data={"GREETING": "hello"})
        settings = Manifest(self, "settings", config)

        container = k8s.Container(
            name="web",
            image="nginx:1.29",
            ports=[k8s.ContainerPort(container_port=80)],
            env_from=[k8s.EnvFromSource(config_map_ref=k8s.ConfigMapEnvSource(name="web"))],
        )
        pods = k8s.PodTemplateSpec(
            metadata=k8s.TemplateMetadata(labels=labels), spec=k8s.PodSpec(containers=[container])
        )
        selector = k8s.LabelSelector(match_labels=labels)
        deployment = k8s.Deployment(
            metadata=named, spec=k8s.DeploymentSpec(replicas=2, selector=selector, template=pods)
        )
        Manifest(self, "deployment", deployment, restart_on=[settings])

        ports = k8s.ServiceSpec(selector=labels, ports=[k8s.ServicePort(port=80)])
        Manifest(self, "service", k8s.Service(metadata=named, spec=ports))
