"""A resource that can be adopted, protected and released."""

from collections.abc import Iterator, Mapping
from typing import Any

from constructs_lib.errors import ConfigError
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.addresses import Addresses
from constructs_lib.terraform.dependencies import Dependencies, address_of, forget
from constructs_lib.terraform.engine import Construct, framework, unseen_by_node
from constructs_lib.terraform.guard import Guard
from constructs_lib.terraform.literals import escape
from constructs_lib.terraform.logical_ids import logical_id_at
from constructs_lib.terraform.resources import Resource
from constructs_lib.terraform.stack_parts import StackPart, StackParts


class AdoptableResource(Resource):
    """A resource whose deletion can be made to need consent.

    Args:
        import_id: Adopt the existing resource with this id. Default: the resource is created.
        protect: True refuses `destroy` and deletion from the code. False lifts an earlier
            protection. Default: an adopted resource is protected.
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
        self._moved_from_id: list[str] = []
        self.released = False
        if import_id is not None:
            _Imports.of(self).ids[self] = import_id
            protect = protect is not False
        Guard.of(self).protect(self, protect)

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
            Guard.of(self).release(self)
            for part in self.node.find_all():
                forget(part)
            self._scope.node.try_remove_child(self.node.id)

    def former_addresses(self) -> list[str]:
        """Addresses that this had, which are forgotten without deleting anything."""
        return []

    def predecessors(self) -> list[str]:
        """Addresses that this takes the place of, and whose protection becomes its own."""
        return self._moved_from_id

    @unseen_by_node
    def move_from_id(self, id: str) -> None:
        super().move_from_id(id)
        self._moved_from_id = [id]

    @unseen_by_node
    def move_to(self, move_target: str, index: str | float | None = None) -> None:
        super().move_to(move_target, index)
        StackParts.of(self).without_block.add(self)

    @unseen_by_node
    def move_to_id(self, id: str) -> None:
        super().move_to_id(id)
        StackParts.of(self).without_block.add(self)

    def addresses_at(self, stack: StackParts, path: tuple[str, ...]) -> list[str]:
        derived = f"{self.terraform_resource_type}.{logical_id_at(path)}"
        own_path = Addresses.of(self).paths[self]
        is_overridden = self.friendly_unique_id != logical_id_at(own_path)
        return [derived, self.address] if is_overridden else [derived]

    def can_change_stacks(self) -> bool:
        return self._import_id is not None

    def _attribute(self, path: str, known_as: str = "") -> framework.IResolvable:
        if self.released:
            raise self._released_but_used(known_as or path)
        self._attribute_in_use = known_as or path
        return self.interpolation_for_attribute(path)

    def _released_but_used(self, path: str) -> ConfigError:
        return ConfigError(
            f"{self.node.path}: is released, so Terraform no longer knows its {path}. "
            "Look the value up, or write it out, where it is used."
        )


def import_block(address: str, import_id: str, **arguments: Any) -> JsonObject:
    """The block that puts something that exists into the state."""
    # The provider is the resource's own: Terraform refuses one here unless it generates code.
    return {"import": [escape({"to": address, "id": import_id, **arguments})]}


class _Imports(StackPart):
    def __init__(self, parts: StackParts) -> None:
        super().__init__(parts)
        self.ids: dict[AdoptableResource, str] = {}

    def blocks(self) -> Iterator[JsonObject]:
        for resource, import_id in self.ids.items():
            if not resource.released:
                yield import_block(resource.address, import_id)
