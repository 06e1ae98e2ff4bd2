"""A resource that can be adopted, protected and released."""

from collections.abc import Mapping
from typing import Any

from constructs_lib.errors import ConfigError
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.dependencies import Dependencies, address_of, forget
from constructs_lib.terraform.engine import Construct, framework
from constructs_lib.terraform.guard import Guard
from constructs_lib.terraform.literals import escape
from constructs_lib.terraform.resources import Resource


class AdoptableResource(Resource):
    """A resource whose deletion can be made to need consent.

    Args:
        import_id: Adopt the existing resource with this id. Left out, the resource is created.
        protect: True refuses `destroy` and deletion from the code. False lifts an earlier
            protection. Left out, an adopted resource is protected.
    """

    def __init__(
        self,
        scope: Construct,
        id: str,
        resource_type: str,
        arguments: Mapping[str, Any],
        *,
        import_id: str | None = None,
        protect: bool | None = None,
        provider: framework.TerraformProvider | None = None,
        depends_on: Dependencies = (),
    ) -> None:
        super().__init__(
            scope, id, resource_type, arguments, provider=provider, depends_on=depends_on
        )
        self._scope = scope
        self._import_id = import_id
        self._attribute_in_use: str | None = None
        self.released = False
        if protect is None and import_id is not None:
            protect = True
        if protect is not None:
            Guard.of(self).resources[self] = "protected" if protect else "unprotected"
        if protect:
            self.add_override("lifecycle.prevent_destroy", True)

    @property
    def address(self) -> str:
        """The Terraform address, such as `kubernetes_manifest.route`."""
        return address_of(self)

    def release(self) -> None:
        """Stop managing this without deleting it. Deploy that, then delete it from the code."""
        if self._attribute_in_use:
            raise self._released_but_used(self._attribute_in_use)
        if not self.released:
            self.released = True
            Guard.of(self).resources[self] = "released"
            for part in self.node.find_all():
                forget(part)
            self._scope.node.try_remove_child(self.node.id)

    def former_addresses(self) -> list[str]:
        """Addresses that this had, which are forgotten without deleting anything."""
        return []

    def own_blocks(self) -> list[JsonObject]:
        """The `import` block of an adopted resource."""
        return [] if self._import_id is None else [self._import_block(self._import_id)]

    def _import_block(self, import_id: str, **arguments: Any) -> JsonObject:
        # The provider is the resource's own: Terraform refuses one here unless it generates code.
        return {"import": [escape({"to": self.address, "id": import_id, **arguments})]}

    def _attribute(self, path: str) -> framework.IResolvable:
        if self.released:
            raise self._released_but_used(path)
        self._attribute_in_use = path
        return self.interpolation_for_attribute(path)

    def _released_but_used(self, path: str) -> ConfigError:
        return ConfigError(
            f"{self.node.path}: is released, so Terraform no longer knows its {path}. "
            "Look the value up, or write it out, where it is used."
        )
