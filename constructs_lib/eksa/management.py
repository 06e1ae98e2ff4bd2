"""The management cluster."""

from collections.abc import Sequence

from constructs_lib.eksa.base import BaseCluster
from constructs_lib.eksa.config import ClusterConfig, ConfigSource
from constructs_lib.eksa.readiness import Readiness
from constructs_lib.kinds.eksa.facts import is_self_managed
from constructs_lib.kinds.eksa.node import Node
from constructs_lib.terraform.dependencies import Dependencies
from constructs_lib.terraform.engine import Construct, framework
from constructs_lib.terraform.model import errors_at


class ManagementCluster(BaseCluster):
    """A management or standalone cluster. Only `eksctl anywhere` can create one, so it is adopted.

    It is always protected: deleting its Cluster would leave that stuck and no longer reconciled.
    To stop managing it, deploy `release()`.

    Args:
        config: The file that the cluster was created from, `kubectl get -o yaml` output, typed
            kinds or dicts; or a list of those.
        name: Which Cluster, if the config has several. Only the objects that it refers to are
            then used. Default: there must be one Cluster, and every object is used.
        namespace: For the objects that name none. Default: `default`.
        wait: Whether and how a deploy waits for the cluster to be ready, which needs `python3` and
            `kubectl`. Default: it waits as `Readiness()` does.
        drop_worker_groups: Live worker groups to delete. Default: a live group that the config
            lacks fails the plan.
        external: The names of configs that the Cluster refers to and something else manages.
            Default: a reference to an object that the config lacks is an error.
        create: The names of configs that are new. Default: every object is adopted.
        license_token: A token for `spec.licenseToken`. Default: the config's own.
        provider: As on `Manifest`.
        depends_on: Resources, constructs or stacks to deploy first.
        moved_from: The former id, or the whole former path, such as `"stack/id"`.
    """

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        config: ConfigSource,
        name: str | None = None,
        namespace: str | None = None,
        wait: bool | Readiness = True,
        drop_worker_groups: str | Sequence[str] = (),
        external: str | Sequence[str] = (),
        create: str | Sequence[str] = (),
        license_token: str | None = None,
        provider: framework.TerraformProvider | None = None,
        depends_on: Dependencies = (),
        moved_from: str | None = None,
    ) -> None:
        with errors_at(scope, id):
            loaded = ClusterConfig(config, name, namespace)
        findings = []
        if is_self_managed(Node(loaded.cluster.declared)) is False:
            message = "names another cluster. Use WorkloadCluster, with adopt=True if it exists."
            field = loaded.spec["managementCluster"]["name"]
            findings.append(loaded.cluster.place(field.error(message, "management-cluster")))
        super().__init__(
            scope,
            id,
            loaded,
            manager=None,
            manager_name=loaded.cluster.identity.name,
            findings=findings,
            adopt=True,
            protect=True,
            wait=wait,
            drop_worker_groups=drop_worker_groups,
            external=external,
            create=create,
            license_token=license_token,
            provider=provider,
            depends_on=depends_on,
            moved_from=moved_from,
        )
