"""An application from the prebuilt typed resources, with an annotation that an operator writes."""

from cdktf_cdktf_provider_kubernetes import deployment_v1 as k8s
from constructs import Construct

from constructs_lib.ack import AckCluster
from constructs_lib.kubernetes import ignore_annotations
from stacks.common import OnEdgeCluster


class ApplicationStack(OnEdgeCluster):
    """Doppler's operator stamps the Deployment whenever a secret changes, and that stays."""

    def __init__(self, scope: Construct, id: str, *, cluster: AckCluster) -> None:
        super().__init__(scope, id, cluster=cluster)
        labels = {"app": "api"}
        container = k8s.DeploymentV1SpecTemplateSpecContainer(
            name="api", image=self.node.get_context("app_image")
        )
        deployment = k8s.DeploymentV1(
            self,
            "api",
            metadata=k8s.DeploymentV1Metadata(name="api", namespace="default"),
            spec=k8s.DeploymentV1Spec(
                selector=k8s.DeploymentV1SpecSelector(match_labels=labels),
                template=k8s.DeploymentV1SpecTemplate(
                    metadata=k8s.DeploymentV1SpecTemplateMetadata(labels=labels),
                    spec=k8s.DeploymentV1SpecTemplateSpec(container=[container]),
                ),
            ),
            wait_for_rollout=self.node.get_context("wait_until_ready"),
        )
        ignore_annotations(deployment, "secrets.doppler.com/secretsupdate.api")
