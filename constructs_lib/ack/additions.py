"""What can be added to any cluster, created or existing: edge pools, add-ons and grants."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any, cast

from constructs_lib.ack.addons import AddonOptions, ClusterAddon
from constructs_lib.ack.arguments import node_marks
from constructs_lib.ack.checks import check_names_and_labels
from constructs_lib.ack.grants import ClusterGrant, Principal, check_grant
from constructs_lib.ack.nodes import Taint
from constructs_lib.ack.options import Runtime
from constructs_lib.ack.pools import EdgePool, EdgePoolOptions, pool_construct_id
from constructs_lib.ack.read_back import or_empty
from constructs_lib.ack.shapes import check_blocks, check_types
from constructs_lib.errors import Finding, raise_errors
from constructs_lib.kubernetes.intent import check_switches
from constructs_lib.objects.fields import Bool
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import dig, listed
from constructs_lib.terraform.dependencies import Dependencies, as_list
from constructs_lib.terraform.engine import Construct, IConstruct, framework
from constructs_lib.terraform.model import StackModel, errors_at
from constructs_lib.terraform.timeouts import Timeouts

# If ACK names no task for a change to an edge pool, the provider waits until this is over.
_EDGE_POOL_LIMIT = timedelta(minutes=10)
_EDGE_POOL_TIMEOUTS = Timeouts(create=_EDGE_POOL_LIMIT)


class ClusterAdditions:
    """Each addition is a resource in the cluster's stack, under the cluster's construct."""

    _alicloud: framework.TerraformProvider | None
    _is_new = False
    _protects_pools = _protects_additions = True

    @property
    def cluster_id(self) -> str:
        """The cluster's id."""
        raise NotImplementedError

    def add_edge_pool(
        self,
        name: str,
        *,
        labels: Mapping[str, str] | None = None,
        taints: Sequence[Taint] | None = None,
        unschedulable: Bool | None = None,
        runtime: Runtime | None = None,
        adopt: str | None = None,
        protect: bool | None = None,
        timeouts: Timeouts = _EDGE_POOL_TIMEOUTS,
        depends_on: Dependencies = (),
        moved_from: str | None = None,
    ) -> EdgePool:
        """A pool for machines that you bring. It is never deleted by force.

        The provider passes `type = "edge"` through, but does not document it. A private line,
        host networking and traffic between nodes have no argument: make such a pool in the
        console, and adopt it.

        Args:
            name: It is part of the Terraform address, so a new name needs `moved_from`.
            labels: For its nodes. A change reaches those that have joined, as does one to taints.
            unschedulable: Whether new nodes start cordoned. Default: no.
            runtime: Default: ACK's choice.
            adopt: The id of an existing pool to take over and protect. Default: one is created.
            protect: Whether `destroy` and deletion from the code fail. Default: they do, unless
                the cluster has `protect=False` and no `deletion_protection`.
            timeouts: Default: ten minutes for each that is left out.
            moved_from: The pool's former name.
        """
        scope = cast(Construct, self)
        with errors_at(scope, f"pool-{name}"):
            check_types(timeouts=timeouts)
            given = {
                "name": name,
                "labels": labels,
                "taints": taints,
                "runtime": runtime,
                "unschedulable": unschedulable,
                "adopt": adopt,
                "protect": protect,
                "moved_from": moved_from,
            }
            pool = EdgePoolOptions.from_wire(given).to_wire()
            raise_errors(check_blocks(pool))
            raise_errors(check_names_and_labels(pool, ()))
            self._refuse_second(pool_construct_id(name), "another pool has this name. Rename one.")
            if adopt and self._is_new:
                message = "a new cluster has no pools. Adopt the cluster too."
                raise Finding(("adopt",), message).as_error()
            dependencies = self._after_nodes(depends_on)
        limits = Timeouts(create=_EDGE_POOL_LIMIT, update=_EDGE_POOL_LIMIT, delete=_EDGE_POOL_LIMIT)
        arguments = {
            "node_pool_name": name,
            "type": "edge",
            "unschedulable": unschedulable,
            "runtime_name": dig(pool, "runtime", "name"),
            "runtime_version": dig(pool, "runtime", "version"),
            **node_marks(pool),
            "update_nodes": True,
            "force_delete": False,
            "timeouts": limits.block() | (timeouts.block() if timeouts else {}),
        }
        # The monitor's agent, which the provider asks for by default, is for ECS instances.
        off = {"unschedulable": False, "install_cloud_monitor": False}
        return EdgePool(
            scope,
            pool,
            or_empty(arguments, adopted=adopt is not None, **off),
            cluster_id=self.cluster_id,
            known_cluster_id=self.cluster_id,
            protect=self._protection_for(protect, self._protects_pools or bool(adopt)),
            provider=self._alicloud,
            depends_on=dependencies,
        )

    def add_addon(
        self,
        name: str,
        *,
        version: str | None = None,
        config: Mapping[str, Any] | None = None,
        adopt: bool = False,
        protect: bool | None = None,
        depends_on: Dependencies = (),
    ) -> ClusterAddon:
        """A component, such as `logtail-ds`. To remove it, `release()` it and use the console.

        Args:
            version: A new one upgrades. Default: the latest, or the installed one.
            config: The settings to give it. Dropping a key would reset nothing, so that fails the
                plan: declare its old value.
            adopt: Take over and protect an add-on that is installed. Default: that fails the
                plan, unless this stack created the cluster.
            protect: Whether `destroy` and deletion from the code fail. Default: they do, since
                the provider uninstalls nothing, unless the cluster has `protect=False`.
        """
        scope, id = cast(Construct, self), f"addon-{name}"
        with errors_at(scope, id):
            check_switches(adopt=adopt, protect=protect)
            adopt, protect, _ = StackModel.of(scope).options_in(scope, adopt, protect)
            options = AddonOptions.from_wire({"name": name, "version": version, "config": config})
            if is_token(name):
                message = "must be literal, since it is part of the Terraform address."
                raise Finding(("name",), message).as_error()
            self._refuse_second(id, "is added twice. Keep one.")
            dependencies = self._after_nodes(depends_on)
        addon = ClusterAddon(
            scope,
            id,
            options,
            cluster_id=self.cluster_id,
            adopt=adopt,
            protect=self._protection_for(protect, self._protects_additions or adopt),
            provider=self._alicloud,
            depends_on=dependencies,
        )
        if not adopt and not self._is_new:
            addon.refuse_if_installed(self.cluster_id, self._alicloud)
        return addon

    def grant(
        self,
        *,
        role: str,
        ram_user: str | None = None,
        ram_role: str | None = None,
        namespaces: str | Sequence[str] | None = None,
        custom: bool = False,
        id: str | None = None,
        adopt: bool = False,
        protect: bool | None = None,
    ) -> ClusterGrant:
        """Give a RAM user or role a Kubernetes role. Its other grants stay as they are.

        It also needs a RAM policy that lets it read the cluster. Calls for one user add up.

        Args:
            role: `admin`, `admin-view`, `ops`, `dev` or `restricted`.
            ram_user: The user's id. Give exactly one of this and `ram_role`.
            namespaces: Default: the whole cluster, which the first three roles need.
            custom: `role` is the name of a ClusterRole.
            id: Names the resource. Default: the user's id, which must then be literal.
            adopt: The user has the role already, so protect the grant. The provider cannot tell,
                and would revoke it with the stack.
            protect: Whether revoking it fails the plan. Default: if it is adopted, or the cluster
                is, or is an `ExistingCluster`. False says that the user had none of it before.
        """
        scope = cast(Construct, self)
        with errors_at(scope, "grant"):
            check_switches(custom=custom, adopt=adopt, protect=protect)
            adopt, protect, _ = StackModel.of(scope).options_in(scope, adopt, protect)
            principal = Principal.of(ram_user, ram_role)
            names = None if namespaces is None else listed(namespaces)
            raise_errors(check_grant(role, names, custom))
            id = principal.construct_id(id)
            grant = scope.node.try_find_child(id)
            if not isinstance(grant, ClusterGrant):
                grant = ClusterGrant(scope, id, principal, provider=self._alicloud)
                grant._protect(None if self._is_new else self._protects_additions)
            elif grant.principal != principal:
                raise Finding(("id",), "another user's or role's grant has it.").as_error()
        grant.add(self.cluster_id, role, names or (), custom=custom)
        grant._protect(True if adopt and protect is None else protect)
        return grant

    def _protection_for(self, protect: bool | None, default: bool) -> bool:
        scope = cast(Construct, self)
        protect = StackModel.of(scope).options_in(scope, protect=protect)[1]
        return default if protect is None else protect

    def _refuse_second(self, id: str, message: str) -> None:
        if cast(Construct, self).node.try_find_child(id):
            raise Finding(("name",), message).as_error()

    def _after_nodes(self, depends_on: Dependencies) -> list[IConstruct]:
        """ACK's controllers, which act on pools and add-ons, run on the cloud nodes."""
        own = [self] if isinstance(self, framework.TerraformResource) else []
        return [*own, *as_list(depends_on)]
