"""A resource whose blocks are worked out at synth, from what it is by then."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.adoption import AdoptableResource
from constructs_lib.terraform.dependencies import Dependencies, address_of
from constructs_lib.terraform.engine import Construct, framework, unseen_by_node
from constructs_lib.terraform.overrides import Overrides
from constructs_lib.terraform.stack_parts import StackPart, StackParts, merged


class RenderedResource(AdoptableResource):
    """Node holds only the address. The stack's element emits the rest, all resources in one go.

    So no argument outlives the reason for it, and the user's overrides can come last.
    """

    def __init__(
        self,
        scope: Construct,
        id: str,
        resource_type: str,
        *,
        protect: bool | None,
        provider: framework.TerraformProvider | None,
        depends_on: Dependencies,
    ) -> None:
        self.meta_arguments: JsonObject = {}
        """`provider` and `lifecycle` entries by dotted path, which hold whatever is rendered."""
        self.overrides = Overrides()
        self._has_moved = False
        super().__init__(
            scope, id, resource_type, {}, protect=protect, provider=provider, depends_on=depends_on
        )
        _RenderedResources.of(scope).resources.append(self)

    def render(self) -> list[JsonObject]:
        """Every block of the resource and of its helpers, as Terraform JSON."""
        raise NotImplementedError

    @cached_property
    def address(self) -> str:
        """The Terraform address, such as `kubernetes_manifest.route`."""
        # cdktf, too, keeps the id that it first gave out.
        return address_of(self)

    def set_arguments(self, arguments: Mapping[str, Any]) -> None:
        self.meta_arguments = {**self.meta_arguments, **arguments}

    def helper_id(self, name: str) -> str:
        """The logical id that a child of this name has."""
        ids: dict[str, str] = vars(self).setdefault("_helper_ids", {})
        if name not in ids:
            ids[name] = framework.TerraformElement(self, name).friendly_unique_id
        return ids[name]

    @unseen_by_node
    def add_override(self, path: str, value: Any) -> None:
        """Set an argument by its dotted path, after the library. `lifecycle` lists are added to."""
        self.overrides = self.overrides.plus(path, value)

    @unseen_by_node
    def to_terraform(self) -> Any:
        return merged([*self.render(), super().to_terraform()])

    @unseen_by_node
    def move_to(self, move_target: str, index: str | float | None = None) -> None:
        super().move_to(move_target, index)
        self._has_moved = True

    @unseen_by_node
    def move_to_id(self, id: str) -> None:
        super().move_to_id(id)
        self._has_moved = True


class _RenderedResources(StackPart):
    leads = True

    def __init__(self, parts: StackParts) -> None:
        super().__init__(parts)
        self.resources: list[RenderedResource] = []

    def blocks(self) -> Iterator[JsonObject]:
        in_tree = set(self.parts.stack.node.find_all())
        for resource in self.resources:
            if resource in in_tree and not resource._has_moved:
                yield from resource.render()
