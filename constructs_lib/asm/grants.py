"""A RAM user's or role's grants on meshes, which ASM only ever writes all at once."""

from collections.abc import Mapping
from typing import Literal, get_args

from constructs_lib.ack.grants import Grant, Principal
from constructs_lib.asm.access import Mesh
from constructs_lib.errors import ConfigError, Finding, did_you_mean
from constructs_lib.objects.tokens import is_token
from constructs_lib.terraform.engine import Construct, framework
from constructs_lib.terraform.model import StackModel, errors_at

MeshRole = Literal["istio-admin", "istio-ops", "istio-readonly"]


class MeshGrant(Grant):
    """All of one user's or role's grants, on every mesh. A mesh's `grant` makes one."""

    def __init__(
        self,
        scope: Construct,
        id: str | None,
        ram_user: str | None,
        ram_role: str | None,
        roles: Mapping[Mesh, MeshRole],
        exclusive: bool,
        *,
        provider: framework.TerraformProvider | None,
    ) -> None:
        stack = StackModel.of(scope)
        with errors_at(scope, "grant"):
            principal = Principal.of(ram_user, ram_role)
            id = principal.construct_id(id)
            for role in roles.values():
                if role not in (known := get_args(MeshRole)) and not is_token(role):
                    message = f"must be one of {', '.join(known)}.{did_you_mean(str(role), known)}"
                    raise Finding(("role",), message).as_error()
            others = (each for each in stack.app.of_class(MeshGrant) if not each.released)
            if other := next(
                (each for each in others if each.principal.uid == principal.uid), None
            ):
                raise ConfigError(
                    f"{other.node.path} is for the same user, and each would revoke what the "
                    "other grants. Keep one, and pass it also={other_mesh: role}."
                )
            if exclusive is not True:
                message = (
                    "ASM writes all of a user's grants at once, so this revokes those on every "
                    "other mesh. Name them in also=, and pass exclusive=True to say that none is "
                    "missing."
                )
                raise Finding(("exclusive",), message).as_error()
        permissions = [
            {
                "service_mesh_id": mesh.mesh_id,
                "role_name": role,
                "role_type": "custom",
                "is_ram_role": principal.is_role,
                # The provider reads it back so, whatever was sent. The API asks for true.
                "is_custom": not principal.is_role,
            }
            for mesh, role in roles.items()
        ]
        super().__init__(
            scope,
            id,
            "alicloud_service_mesh_user_permission",
            {"sub_account_user_id": principal.uid, "permissions": permissions},
            provider=provider,
        )
        self._join_the_stack(principal)
