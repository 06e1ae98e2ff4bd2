"""What the library's providers of Kubernetes objects share, and the one of HashiCorp."""

from typing import ClassVar

from constructs_lib.deploy.helm.releases import RELEASE
from constructs_lib.errors import Finding
from constructs_lib.kubernetes.access import ClusterAccess, Connection
from constructs_lib.kubernetes.delivery.base import Delivery
from constructs_lib.kubernetes.delivery.kubernetes_manifest import KubernetesManifest
from constructs_lib.kubernetes.delivery.kubernetes_secret import KubernetesSecret
from constructs_lib.kubernetes.providers.environment import environment_alarm, environment_findings
from constructs_lib.kubernetes.secret import is_secret
from constructs_lib.objects import Identity
from constructs_lib.terraform.dependencies import depend
from constructs_lib.terraform.engine import Construct, framework
from constructs_lib.terraform.model import errors_at
from constructs_lib.terraform.provider import Provider
from constructs_lib.terraform.warnings import report

KUBERNETES_SOURCE = "hashicorp/kubernetes"
KUBERNETES_VERSIONS = ">= 2.38.0, < 4.0.0"

_UNDERSTOOD = {"alias", "config_path", "config_context", "ignore_annotations", "ignore_labels"}
_MANIFEST, _SECRET = KubernetesManifest(), KubernetesSecret()


class ClusterProvider(Provider):
    """A provider that reaches one cluster."""

    companions: ClassVar[tuple[str, ...]] = ("helm",)

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        source: str,
        version: str,
        access: ClusterAccess,
        alias: str | None,
    ) -> None:
        with errors_at(scope, id):
            if not isinstance(access, ClusterAccess):
                message = 'must be a cluster access, such as Kubeconfig("~/.kube/config").'
                raise Finding(("access",), message).as_error()
        super().__init__(scope, id, source=source, version=version, alias=alias)
        with errors_at(self):
            self.cluster_connection: Connection = access.connect(self)
            depend(self, self.cluster_connection.depends_on)

    def delivery(self, identity: Identity) -> Delivery:
        """How an object goes through this provider."""
        return kubernetes_delivery(identity)

    def lookup_provider(self) -> framework.TerraformProvider:
        """The provider that reads live objects from the same cluster."""
        return self


class KubernetesProvider(ClusterProvider):
    """`hashicorp/kubernetes`, for this library's constructs and the prebuilt typed resources.

    Args:
        access: A `Kubeconfig`, an `Endpoint`, ACK's `ClusterCredentials`, or another access.
        alias: For several clusters in one stack; then pass `provider=` to each construct.
            Default: this is the stack's default provider.
        version: A version constraint. Default: any version from 2.38 up to 3.x.
    """

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        access: ClusterAccess,
        alias: str | None = None,
        version: str = KUBERNETES_VERSIONS,
    ) -> None:
        super().__init__(
            scope, id, source=KUBERNETES_SOURCE, version=version, access=access, alias=alias
        )
        self.set_arguments(self.cluster_connection.provider_arguments())
        alarm = environment_alarm(self.cluster_connection).template()
        local = framework.TerraformLocal(self, "environment", alarm)
        local.override_logical_id("_".join(filter(None, ("kube_environment", alias))))
        report(self, environment_findings(self.cluster_connection))


def kubernetes_delivery(identity: Identity) -> Delivery:
    """How an object goes through `hashicorp/kubernetes`, whichever construct declares that."""
    return _SECRET if is_secret(identity) else _MANIFEST


def delivery_of(provider: framework.TerraformProvider | None, identity: Identity) -> Delivery:
    """How an object goes through any provider. None stands for the default kubernetes provider."""
    if identity[:2] == RELEASE:
        # Imported here so that a program without releases does not pay for it.
        from constructs_lib.kubernetes.delivery.helm_release import HelmReleaseDelivery

        return HelmReleaseDelivery(provider.alias if provider else None)
    if isinstance(provider, ClusterProvider):
        return provider.delivery(identity)
    return kubernetes_delivery(identity)


def connection_of(provider: framework.TerraformProvider) -> Connection | None:
    """A provider's connection. Of a prebuilt provider only a kubeconfig file is understood."""
    if isinstance(provider, ClusterProvider):
        return provider.cluster_connection
    (block,) = provider.to_terraform()["provider"][provider.terraform_resource_type]
    settings = {name: value for name, value in block.items() if value is not None}
    if "config_path" not in settings or not settings.keys() <= _UNDERSTOOD:
        return None
    return Connection(
        config_path=settings["config_path"], config_context=settings.get("config_context")
    )
