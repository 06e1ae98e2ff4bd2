"""The provider that sends objects as `kubectl apply --server-side` does."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from constructs_lib.deploy.objects import DEFAULT_ALIAS
from constructs_lib.errors import ConfigError, Finding
from constructs_lib.kubernetes.access import ClusterAccess, Connection, KnownConnection
from constructs_lib.kubernetes.declaration import Declaration
from constructs_lib.kubernetes.delivery.base import Delivery
from constructs_lib.kubernetes.delivery.kubectl_manifest import KubectlManifest
from constructs_lib.kubernetes.kubernetes_provider import (
    KUBERNETES_SOURCE,
    KUBERNETES_VERSIONS,
    KubernetesProvider,
)
from constructs_lib.kubernetes.providers.base import ClusterProvider, without_environment
from constructs_lib.kubernetes.providers.gate import after_gate
from constructs_lib.kubernetes.providers.helm import HELM_PROVIDERS
from constructs_lib.kubernetes.providers.kubectl_versions import narrowed
from constructs_lib.kubernetes.synth.passes import synthesized
from constructs_lib.objects import Identity
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.engine import Construct, framework
from constructs_lib.terraform.literals import escape
from constructs_lib.terraform.model import Extension, StackModel, errors_at
from constructs_lib.terraform.resources import providers_by_key


class KubectlProvider(ClusterProvider):
    """`alekc/kubectl`: one stack for a cluster, its CRDs and its objects, and fast plans.

    Declare it before the objects that it is to be the default for. A deploy needs `python3` and
    `kubectl` on its PATH.

    Args:
        access: A `Kubeconfig`, an `Endpoint`, ACK's `ClusterCredentials`, or another access.
        alias: For several clusters in one stack; then pass `provider=` to each construct. It is
            part of their addresses. Default: this is the stack's default provider.
        migrate: For the one deploy that leaves a `KubernetesProvider` with the same alias: take
            over its objects. Default: an object that exists fails the deploy.
        version: A version constraint. Default: 2.1.3, which the tests run. For a later one, pass
            `">= 2.4, < 3"`. 3.x is refused.
    """

    is_kubectl = True

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        access: ClusterAccess,
        alias: str | None = None,
        migrate: bool = False,
        version: str = "2.1.3",
    ) -> None:
        stack = synthesized(scope)
        with errors_at(scope, id):
            version, is_lazy = narrowed(version)
            if not isinstance(migrate, bool):
                raise Finding(("migrate",), "must be True or False.").as_error()
            by_default = (d for d in stack.of_class(Declaration) if not d.names_its_provider)
            if alias is None and (earlier := next(by_default, None)):
                raise ConfigError(
                    f"{earlier.construct.node.path} was declared earlier, without provider=. "
                    "Declare the KubectlProvider first, or pass that object the provider that it "
                    "is to use."
                )
        super().__init__(
            scope, id, source="alekc/kubectl", version=version, access=access, alias=alias
        )
        self.migrate = migrate
        self._delivery = KubectlManifest(
            provider=f"kubectl.{alias or DEFAULT_ALIAS}", alias=alias, migrates=migrate
        )
        arguments = _arguments(self.cluster_connection, is_lazy=is_lazy)
        self.set_arguments(arguments | after_gate(self.key))
        stack.extensions[_COMPANIONS] = stack.extensions[HELM_PROVIDERS] = None

    def delivery(self, identity: Identity) -> Delivery:
        return self._delivery

    def lookup_provider(self) -> framework.TerraformProvider:
        return self._lookups

    @cached_property
    def _lookups(self) -> KubernetesProvider:
        # Before 2.3 this provider cannot read an object.
        access = KnownConnection(self.cluster_connection)
        alias = f"lookups_for_{self.alias or DEFAULT_ALIAS}"
        return KubernetesProvider(self, "lookups", access=access, alias=alias)


def _arguments(connection: Connection, *, is_lazy: bool) -> dict[str, Any]:
    return {
        **without_environment(connection),
        "load_config_file": connection.config_path is not None,
        "lazy_load": is_lazy or None,
    }


def _companion_blocks(stack: StackModel) -> Iterator[JsonObject]:
    """The provider blocks that come with a `KubectlProvider`, once its overrides are all there."""
    for provider in stack.of_class(KubectlProvider):
        if provider.alias is None:
            (block,) = provider.to_terraform()["provider"]["kubectl"]
            yield {"provider": {"kubectl": [{**block, "alias": DEFAULT_ALIAS}]}}
        if provider.migrate:
            yield from _former_provider(provider)


def _former_provider(provider: KubectlProvider) -> Iterator[JsonObject]:
    """Terraform asks the old provider to read its state, even of what it only forgets."""
    declared = providers_by_key(provider)
    if ".".join(filter(None, ("kubernetes", provider.alias))) not in declared:
        block = {**provider.cluster_connection.provider_arguments(), "alias": provider.alias}
        yield {"provider": {"kubernetes": [escape(block)]}}
    if not any(key.partition(".")[0] == "kubernetes" for key in declared):
        required = {"source": KUBERNETES_SOURCE, "version": KUBERNETES_VERSIONS}
        yield {"terraform": {"required_providers": {"kubernetes": required}}}


_COMPANIONS = Extension(render=_companion_blocks)
