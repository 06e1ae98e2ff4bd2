"""Each final object through its delivery."""

from collections.abc import Iterator
from functools import cache

from constructs_lib.kubernetes.delivery.base import FinalObject, Rendered
from constructs_lib.objects.values import JsonObject, dig
from constructs_lib.review.readers.marks import BODIES
from constructs_lib.terraform.blocks import block_at, merged, moved_blocks
from constructs_lib.terraform.logical_ids import logical_id_at
from constructs_lib.terraform.model import StackModel


def render_object(final: FinalObject) -> Rendered:
    """Every block of an object, apart from its tasks."""
    rendered = final.delivery.render(final)
    rendered.blocks.extend(final.restart_blocks)
    return rendered


def object_blocks(stack: StackModel, rendered: list[Rendered]) -> Iterator[JsonObject]:
    """What the stack's element emits for its objects."""
    if bodies := {each.address: each.for_review for each in rendered if each.for_review}:
        # Not `input`, whose copy in `output` is printed without its sensitive marks. And after
        # the objects, so that it never holds what was not written.
        yield block_at(BODIES, {"triggers_replace": bodies, "depends_on": sorted(bodies)})
    for each in rendered:
        final = each.final
        # Node calls a `to_terraform` that a user's subclass overrides, which has these blocks.
        if not _overrides_to_terraform(type(final.construct)):
            yield from each.blocks
        if final.lineage.renamed_from and (origin := stack.origin_of(final.construct)):
            yield from companion_moves(each, final.lineage.renamed_from[-1], origin.path)


def companion_moves(
    rendered: Rendered, former_address: str, former_path: tuple[str, ...]
) -> Iterator[JsonObject]:
    """A `terraform_data` beside an object is named after its address, or after its path."""
    own, former = (each.partition(".")[2] for each in (rendered.address, former_address))
    children = rendered.final.child_ids.items()
    by_path = {id: logical_id_at((*former_path, name)) for name, id in children}
    for name in dig(merged(rendered.blocks), "resource", "terraform_data") or ():
        if name in by_path or name.startswith(own):
            earlier = by_path.get(name) or former + name.removeprefix(own)
            yield from moved_blocks([f"terraform_data.{earlier}", f"terraform_data.{name}"])


@cache
def _overrides_to_terraform(resource_class: type) -> bool:
    overriding = (each for each in resource_class.__mro__ if "to_terraform" in vars(each))
    return not next(overriding).__module__.startswith("constructs_lib.")
