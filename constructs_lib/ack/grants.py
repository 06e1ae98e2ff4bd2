"""Kubernetes permissions for RAM users and roles."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from constructs_lib.ack.resource import AlibabaResource
from constructs_lib.errors import ConfigError, Finding, did_you_mean
from constructs_lib.objects.metadata import is_dns_label
from constructs_lib.objects.tokens import contains_token, is_token
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.dependencies import depend
from constructs_lib.terraform.engine import Construct, framework
from constructs_lib.terraform.model import Extension, StackModel
from constructs_lib.terraform.resources import Resource
from constructs_lib.terraform.warnings import report

_ORDER = "order_of_grants"
_CLUSTER_WIDE_ROLES = ("admin", "admin-view", "ops")
_ROLES = (*_CLUSTER_WIDE_ROLES, "dev", "restricted")


@dataclass(frozen=True)
class Principal:
    """A RAM user or a RAM role."""

    uid: str
    is_role: bool

    @staticmethod
    def of(ram_user: str | None, ram_role: str | None) -> "Principal":
        """The one of the two that is given."""
        if (ram_user is None) == (ram_role is None):
            raise ConfigError("needs exactly one of ram_user and ram_role.")
        option, uid = ("ram_user", ram_user) if ram_role is None else ("ram_role", ram_role)
        if not isinstance(uid, str) or not (is_token(uid) or (uid.isascii() and uid.isdigit())):
            message = 'must be its id as text, such as "3001", not its name or its ARN.'
            raise Finding((option,), message).as_error()
        return Principal(uid, is_role=ram_role is not None)

    def construct_id(self, id: str | None) -> str:
        """The id of the grant's construct."""
        if id is None and is_token(self.uid):
            message = "is needed where the user or role is a token, to name the resource."
            raise Finding(("id",), message).as_error()
        return f"grant-{id or self.uid}"


class Grant(AlibabaResource):
    """Roles of one user or role. Creating it grants them, and deleting it revokes them."""

    is_adopted_by_id = False
    principal: Principal

    def can_change_stacks(self) -> bool:
        # Granting again what is granted changes nothing.
        return True

    def _join_the_stack(self, principal: Principal) -> None:
        self.principal = principal
        StackModel.of(self).add(self, _GRANTS)


class ClusterGrant(Grant):
    """All that one user or role is granted on one cluster. `grant` makes one."""

    def __init__(
        self,
        scope: Construct,
        id: str,
        principal: Principal,
        *,
        provider: framework.TerraformProvider | None,
    ) -> None:
        super().__init__(
            scope,
            id,
            "alicloud_cs_kubernetes_permissions",
            {"uid": principal.uid},
            provider=provider,
        )
        self._join_the_stack(principal)
        self._cluster = scope
        self._permissions: list[JsonObject] = []

    def add(self, cluster_id: str, role: str, namespaces: Sequence[str], *, custom: bool) -> None:
        """Grant one more role."""
        for namespace in namespaces or (None,):
            permission = {
                "cluster": cluster_id,
                "role_type": "cluster" if namespace is None else "namespace",
                "role_name": role,
                "namespace": namespace,
                "is_custom": custom,
                "is_ram_role": self.principal.is_role,
            }
            if permission not in self._permissions:
                self._permissions.append(permission)
                if not contains_token([role, namespace]):
                    self._parts.append(f"role {role}" + (f" in {namespace}" if namespace else ""))
        self.set_arguments({"permissions": self._permissions})

    def _keys(self) -> set[Hashable]:
        """A cluster's id is another token each time, so its construct stands in for that."""
        return {
            (
                self.principal,
                self._cluster if is_token(each["cluster"]) else each["cluster"],
                each["role_name"],
                each["namespace"],
            )
            for each in self._permissions
        }


def _order_grants(stack: StackModel) -> None:
    """Terraform deletes what depends on a resource before it updates that, and creates it after.

    Otherwise the revocation at a grant's old address would race the grant at its new one.
    """
    grants = [each for each in stack.of_class(Grant) if not each.released]
    order = stack.construct.node.try_find_child(_ORDER)
    if not isinstance(order, Resource):
        order = Resource(stack.construct, _ORDER, "terraform_data", {})
    order.set_arguments({"input": sorted(each.address for each in grants)})
    for each in grants:
        depend(each, order)


def _refuse_shared_grants(stack: StackModel) -> None:
    first: dict[Hashable, ClusterGrant] = {}
    for grant in (each for each in stack.app.of_class(ClusterGrant) if not each.released):
        others = {first.setdefault(key, grant) for key in grant._keys()} - {grant}
        for other in others if StackModel.of(grant) is stack else ():
            message = (
                f"{other.node.path} grants the same, and deleting either revokes it. Keep one."
            )
            report(grant, [Finding.harm((), message, "shared-grant")])


_GRANTS = Extension(edit=_order_grants, check=_refuse_shared_grants)


def check_grant(role: object, namespaces: Sequence[str] | None, custom: bool) -> Iterator[Finding]:
    """What ACK refuses in a grant. The provider checks none of it."""
    if not isinstance(role, str) or not role:
        yield Finding(("role",), "must be the name of a role.")
    elif not custom and not is_token(role) and role not in _ROLES:
        hint = did_you_mean(role, _ROLES) or " For a ClusterRole of your own, pass custom=True."
        yield Finding(("role",), f"must be one of {', '.join(_ROLES)}.{hint}")
    if namespaces is None:
        return
    if not namespaces or is_token(namespaces):
        message = "must list at least one by itself. For the whole cluster, leave the option out."
        yield Finding(("namespaces",), message)
    elif not custom and role in _CLUSTER_WIDE_ROLES:
        yield Finding(
            ("namespaces",), f"{role} is only for a whole cluster. Use dev, or drop this."
        )
    else:
        for index, name in enumerate(namespaces):
            if not isinstance(name, str) or not (is_token(name) or is_dns_label(name)):
                yield Finding(("namespaces", index), "must be the name of a namespace.")
