"""Each final object through its delivery."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from constructs_lib.kubernetes.delivery.base import FinalObject
from constructs_lib.kubernetes.delivery.before_write import steps_before_write
from constructs_lib.objects.values import JsonObject, dig
from constructs_lib.terraform.blocks import merged, moved_blocks
from constructs_lib.terraform.logical_ids import logical_id_at
from constructs_lib.terraform.model import StackModel


@dataclass(frozen=True)
class Rendered:
    """One object's output."""

    final: FinalObject
    sent: JsonObject
    """What its resource declares, with the user's overrides."""
    blocks: list[JsonObject]
    first: list[str]
    """The blocks that wait for its dependencies."""
    last: list[str]
    """Those that its dependents wait for, its own first."""

    @property
    def emits_itself(self) -> bool:
        """Node calls a `to_terraform` that a user's subclass overrides, which has these blocks."""
        return _overrides_to_terraform(type(self.final.construct))

    def companion_moves(
        self, former_address: str, former_path: tuple[str, ...]
    ) -> Iterator[JsonObject]:
        """A `terraform_data` beside an object is named after its address, or after its path."""
        own, former = (each.partition(".")[2] for each in (self.final.address, former_address))
        children = self.final.child_ids.items()
        by_path = {id: logical_id_at((*former_path, name)) for name, id in children}
        for name in dig(merged(self.blocks), "resource", "terraform_data") or ():
            if name in by_path or name.startswith(own):
                earlier = by_path.get(name) or former + name.removeprefix(own)
                yield from moved_blocks([f"terraform_data.{earlier}", f"terraform_data.{name}"])


def render_objects(stack: StackModel, objects: list[FinalObject]) -> Iterator[Rendered]:
    """Every block of each object."""
    for each in objects:
        delivery = each.delivery
        sent, blocks = delivery.render(each)
        rendered = Rendered(
            each,
            delivery.edited(sent, each.overrides),
            [*blocks, *each.restart_blocks, *steps_before_write(each)],
            delivery.first_addresses(each),
            delivery.last_addresses(each),
        )
        if each.lineage.renamed_from and (origin := stack.origin_of(each.construct)):
            moves = rendered.companion_moves(each.lineage.renamed_from[-1], origin.path)
            rendered.blocks.extend(list(moves))
        yield rendered


@cache
def _overrides_to_terraform(resource_class: type) -> bool:
    overriding = (each for each in resource_class.__mro__ if "to_terraform" in vars(each))
    return not next(overriding).__module__.startswith("constructs_lib.")
