"""A resource that can be adopted, protected and released."""

from collections.abc import Mapping
from typing import Any

from constructs_lib.errors import ConfigError
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.blocks import import_block
from constructs_lib.terraform.dependencies import Dependencies, forget
from constructs_lib.terraform.engine import Construct, framework, unseen_by_node
from constructs_lib.terraform.lineage import Lineage, Protection
from constructs_lib.terraform.logical_ids import logical_id_at
from constructs_lib.terraform.model import StackModel
from constructs_lib.terraform.resources import Resource
from constructs_lib.terraform.state.guard import is_lifted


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
        logical_id: str | None = None,
    ) -> None:
        super().__init__(
            scope,
            id,
            resource_type,
            arguments,
            provider=provider,
            depends_on=depends_on,
            logical_id=logical_id,
        )
        self._scope = scope
        self._import_id = import_id
        self._attribute_in_use: str | None = None
        self._moved_from_id: tuple[str, ...] = ()
        self._protection: Protection | None = None
        self.released = False
        self._protect(protect if import_id is None else protect is not False)

    @property
    def protection(self) -> Protection | None:
        """What the code says of its deletion. It is final at synth."""
        is_waived = self._protection == "protected" and is_lifted(self)
        return "unprotected" if is_waived else self._protection

    def release(self) -> None:
        """Stop managing this without deleting it. Deploy that, then delete it from the code."""
        if self._attribute_in_use:
            raise self._released_but_used(self._attribute_in_use)
        if not self.released:
            self.released, self._protection = True, "released"
            for part in self.node.find_all():
                forget(part)
            self._scope.node.try_remove_child(self.node.id)

    @unseen_by_node
    def move_from_id(self, id: str) -> None:
        """Take the place of a resource of the same type in the state, given its whole address."""
        super().move_from_id(id)
        self._moved_from_id = (id,)

    @unseen_by_node
    def move_to(self, move_target: str, index: str | float | None = None) -> None:
        super().move_to(move_target, index)
        StackModel.of(self).without_block.add(self)

    @unseen_by_node
    def move_to_id(self, id: str) -> None:
        super().move_to_id(id)
        StackModel.of(self).without_block.add(self)

    def lineage(self) -> Lineage:
        return Lineage(
            address=self.address,
            protection=self.protection,
            is_guarded=True,
            succeeds=self._moved_from_id,
        )

    def own_blocks(self) -> list[JsonObject]:
        is_imported = self._import_id is not None and not self.released
        return [import_block(self.address, str(self._import_id))] if is_imported else []

    def addresses_at(self, stack: StackModel, path: tuple[str, ...]) -> list[str]:
        derived = f"{self.terraform_resource_type}.{logical_id_at(path)}"
        is_overridden = self.friendly_unique_id != logical_id_at(StackModel.of(self).paths[self])
        return [derived, self.address] if is_overridden else [derived]

    def can_change_stacks(self) -> bool:
        return self._import_id is not None

    def _protect(self, protect: bool | None) -> None:
        if protect is not None and not self.released:
            self._protection = "protected" if protect else "unprotected"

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
