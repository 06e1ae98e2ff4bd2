"""What the library's providers of Kubernetes objects share."""

from typing import Any, ClassVar

from constructs_lib.deploy.releases import RELEASE
from constructs_lib.errors import Finding
from constructs_lib.kubernetes.access import ClusterAccess, Connection
from constructs_lib.kubernetes.delivery.base import Delivery
from constructs_lib.kubernetes.delivery.kubernetes_manifest import KubernetesManifest
from constructs_lib.kubernetes.delivery.kubernetes_secret import KubernetesSecret
from constructs_lib.kubernetes.secret import is_secret
from constructs_lib.objects import Identity
from constructs_lib.terraform.dependencies import depend
from constructs_lib.terraform.engine import Construct, framework
from constructs_lib.terraform.model import StackModel, errors_at
from constructs_lib.terraform.provider import Provider

# Each is read from a KUBE_ variable where the block leaves it out.
_FROM_ENVIRONMENT = (
    *("host", "tls_server_name", "cluster_ca_certificate", "proxy_url"),
    *("client_certificate", "client_key", "token", "username", "password"),
    *("config_path", "config_context", "config_context_auth_info", "config_context_cluster"),
)
_UNDERSTOOD = {"alias", "config_path", "config_context", "ignore_annotations", "ignore_labels"}
_MANIFEST, _SECRET = KubernetesManifest(), KubernetesSecret()


class ClusterProvider(Provider):
    """A provider that reaches one cluster."""

    companions: ClassVar[tuple[str, ...]] = ("helm",)
    is_kubectl: ClassVar[bool] = False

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


def default_provider(stack: StackModel) -> ClusterProvider | None:
    """Where objects go that name no provider. None is Terraform's own choice."""
    providers = stack.of_class(ClusterProvider)
    return next((each for each in providers if each.is_kubectl and each.alias is None), None)


def without_environment(connection: Connection) -> dict[str, Any]:
    """A connection's arguments, with a value for each that a variable would otherwise give."""
    given = {name: v for name, v in connection.provider_arguments().items() if v is not None}
    return {**dict.fromkeys(_FROM_ENVIRONMENT, ""), "insecure": False, **given}
