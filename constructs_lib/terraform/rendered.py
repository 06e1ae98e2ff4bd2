"""A resource whose blocks are worked out at synth, from what it is by then."""

from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from typing import Any

from constructs_lib.objects.values import JsonObject, dig
from constructs_lib.terraform.adoption import AdoptableResource
from constructs_lib.terraform.dependencies import Dependencies, HasHelpers, address_of, nested_at
from constructs_lib.terraform.engine import (
    Construct,
    Node,
    framework,
    set_logical_id,
    unseen_by_node,
)
from constructs_lib.terraform.logical_ids import logical_id_at, logical_id_of
from constructs_lib.terraform.moves import Moves, moved_blocks
from constructs_lib.terraform.overrides import Overrides
from constructs_lib.terraform.references import addresses_in
from constructs_lib.terraform.stack_parts import StackPart, StackParts, merged


class RenderedResource(AdoptableResource, HasHelpers):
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
        self._helper_ids: dict[str, str] = {}
        self._resource_type, self._id = resource_type, id
        super().__init__(
            scope, id, resource_type, {}, protect=protect, provider=provider, depends_on=depends_on
        )
        _RenderedResources.of(scope).resources.append(self)

    def render(self) -> list[JsonObject]:
        """Every block of the resource and of its helpers, as Terraform JSON."""
        raise NotImplementedError

    @cached_property
    def node(self) -> Node:
        """The construct's node in the tree."""
        return super().node

    @cached_property
    def address(self) -> str:
        """The Terraform address, such as `kubernetes_manifest.route`."""
        # cdktf, too, keeps the id that it first gave out.
        return f"{self._resource_type}.{self.friendly_unique_id}"

    def id_from_path(self) -> str:
        """The logical id that cdktf would give the resource."""
        return logical_id_of(self, self._scope, self._id)

    def fix_logical_id(self, logical_id: str) -> None:
        """Give the resource its name for good."""
        set_logical_id(self, logical_id)
        vars(self)["address"] = f"{self._resource_type}.{logical_id}"

    def set_arguments(self, arguments: Mapping[str, Any]) -> None:
        self.meta_arguments = {**self.meta_arguments, **arguments}

    def helper_id(self, name: str) -> str:
        """The logical id that a child of this name has."""
        if name not in self._helper_ids:
            self._helper_ids[name] = logical_id_of(
                framework.TerraformElement(self, name), self, name
            )
        return self._helper_ids[name]

    def helper_moves(
        self, former_address: str, former_path: tuple[str, ...]
    ) -> Iterator[JsonObject]:
        """The `moved` blocks of the helpers, whose names come from the address or the path."""
        own, former = (address.partition(".")[2] for address in (self.address, former_address))
        names = dig(merged(self.render()), "resource", "terraform_data") or ()
        by_path = {id: logical_id_at((*former_path, name)) for name, id in self._helper_ids.items()}
        for name in names:
            earlier = by_path.get(name) or former + name.removeprefix(own)
            yield from moved_blocks([f"terraform_data.{earlier}", f"terraform_data.{name}"])

    @unseen_by_node
    def add_override(self, path: str, value: Any) -> None:
        """Set an argument by its dotted path, after the library. `lifecycle` lists are added to."""
        self.overrides = self.overrides.plus(path, value)

    @unseen_by_node
    def to_terraform(self) -> Any:
        return merged([*self.render(), super().to_terraform()])


@cache
def _emits_itself(resource_class: type) -> bool:
    """Node does call a `to_terraform` that a user's subclass overrides."""
    overriding = (each for each in resource_class.__mro__ if "to_terraform" in vars(each))
    return next(overriding) is not RenderedResource


class _RenderedResources(StackPart):
    leads = True

    def __init__(self, parts: StackParts) -> None:
        super().__init__(parts)
        self.resources: list[RenderedResource] = []

    def blocks(self) -> Iterator[JsonObject]:
        tree, moves = self.parts.constructs(), Moves.of(self.parts)
        renamed = moves.renamed()
        helpers: dict[str, list[str]] = {}
        for resource in filter(tree.__contains__, self.resources):
            if not _emits_itself(type(resource)):
                yield from resource.render()
            if (former := renamed.get(resource)) and (origin := moves.origin_of(resource)):
                yield from resource.helper_moves(former[-1], origin.path)
            if others := [a for a in resource.last_addresses() if a != resource.address]:
                helpers[resource.address] = others
        # cdktf's own `depends_on` names the resource alone, and not what waits for it to be ready.
        for block in tree if helpers else ():
            if isinstance(block, framework.TerraformResource | framework.TerraformDataSource):
                named = addresses_in(self.parts.stack, block.depends_on) if block.depends_on else ()
                if awaited := [helper for each in named for helper in helpers.get(each, ())]:
                    yield nested_at(address_of(block), {"depends_on": awaited})
