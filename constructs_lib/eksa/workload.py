"""A cluster that a management cluster runs."""

from collections.abc import Iterator, Sequence

from constructs_lib.eksa.base import BaseCluster
from constructs_lib.eksa.config import ClusterConfig, ConfigSource
from constructs_lib.eksa.kubeconfig import KubeconfigSecret
from constructs_lib.eksa.management import ManagementCluster
from constructs_lib.eksa.readiness import Readiness
from constructs_lib.errors import Finding
from constructs_lib.kubernetes.access import ClusterAccess
from constructs_lib.objects.tokens import is_token
from constructs_lib.terraform.dependencies import Dependencies
from constructs_lib.terraform.engine import Construct, framework
from constructs_lib.terraform.model import errors_at, in_same_stack


class WorkloadCluster(BaseCluster):
    """A workload cluster. The stack's provider must reach its management cluster.

    Once `protect=False` is deployed, deleting this from the code deletes the cluster, and the
    configs that no other cluster uses.

    Args:
        config: A file for `eksctl anywhere`, `kubectl get -o yaml` output, typed kinds or dicts;
            or a list of those.
        management: The management cluster, in any stack, or its name. Default: the config's
            `spec.managementCluster.name`.
        name: Which Cluster, if the config has several. Only the objects that it refers to are
            then used. Default: there must be one Cluster, and every object is used.
        namespace: For the objects that name none. Default: `default`.
        adopt: Take over a cluster that exists. Default: it is created.
        protect: Whether `destroy` and deletion from the code fail. Default: they do, also
            for a worker group. To lift protection, deploy `protect=False`.
        wait: Whether and how a deploy waits for the cluster to be ready, which needs `python3` and
            `kubectl`. Default: it waits as `Readiness()` does.
        drop_worker_groups: Worker groups to delete, with their machines. Default: a group that
            has left the config fails the plan.
        external: The names of configs that the Cluster refers to and something else manages.
            Default: it may refer to its own objects and the management cluster's.
        create: The names of an adopted cluster's configs that are new. Default: all are adopted.
        license_token: A token for `spec.licenseToken`. Default: the config's own.
        provider: Default: the management cluster's if that is in this stack, or else the
            stack's default provider.
        depends_on: Resources, constructs or stacks to deploy first.
        moved_from: The former id, or the whole former path, such as `"stack/id"`.
    """

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        config: ConfigSource,
        management: ManagementCluster | str | None = None,
        name: str | None = None,
        namespace: str | None = None,
        adopt: bool = False,
        protect: bool | None = None,
        wait: bool | Readiness = True,
        drop_worker_groups: str | Sequence[str] = (),
        external: str | Sequence[str] = (),
        create: str | Sequence[str] = (),
        license_token: str | None = None,
        provider: framework.TerraformProvider | None = None,
        depends_on: Dependencies = (),
        moved_from: str | None = None,
    ) -> None:
        manager = management if isinstance(management, ManagementCluster) else None
        with errors_at(scope, id):
            given = manager.name if manager else management
            if not isinstance(given, str | None):
                raise Finding(("management",), "must be a ManagementCluster or a name.").as_error()
            loaded = ClusterConfig(config, name, namespace)
            findings = list(map(loaded.cluster.place, _name_the_manager(loaded, given)))
            if provider is None and manager and in_same_stack(manager, scope):
                provider = manager._provider
        super().__init__(
            scope,
            id,
            loaded,
            manager=manager,
            manager_name=str(loaded.spec["managementCluster"]["name"].value),
            findings=findings,
            adopt=adopt,
            protect=protect,
            wait=wait,
            drop_worker_groups=drop_worker_groups,
            external=external,
            create=create,
            license_token=license_token,
            provider=provider,
            depends_on=depends_on,
            moved_from=moved_from,
        )

    def access(self, *, via: ClusterAccess | None = None) -> KubeconfigSecret:
        """An access to this cluster, for a provider in a later stack.

        Args:
            via: How that stack reaches the management cluster. Default: as this cluster's
                provider does, unless that needs variables or lookups of its own stack.
        """
        return KubeconfigSecret(self, via=via)


def _name_the_manager(config: ClusterConfig, name: str | None) -> Iterator[Finding]:
    spec = config.spec
    field = spec["managementCluster"]["name"]
    if field.empty and name and isinstance(spec.value, dict):
        spec.value["managementCluster"] = {"name": name}
        field = spec["managementCluster"]["name"]
    if field.empty:
        message = "a workload cluster needs a management cluster. Pass management=."
    elif field.value == config.cluster.identity.name:
        message = (
            "names the cluster itself, which only eksctl can create. "
            "Remove it and pass management=, or adopt the cluster with ManagementCluster."
        )
    elif name and field.text not in ("", name) and not is_token(name):
        message = f'differs from the management cluster, "{name}". Correct it or remove it.'
    else:
        return
    yield field.error(message, "management-cluster")
