"""Whether a change restarts a workload's pods, and why."""

from collections.abc import Mapping, Sequence

from constructs_lib.deploy.description import DEFAULT_CLUSTER
from constructs_lib.deploy.objects import MARK_PREFIX
from constructs_lib.kinds.registry import known_traits
from constructs_lib.objects import Identity
from constructs_lib.objects.values import JsonObject, dig, leaves
from constructs_lib.review.plan.changes import Change
from constructs_lib.review.readers import UNKNOWN
from constructs_lib.review.readers.base import unmarked
from constructs_lib.review.readers.marks import restart_mark


def configs_by_mark(changes: Sequence[Change], titles: Mapping[str, str]) -> dict[str, str]:
    """The title of each ConfigMap and Secret, by the annotation that `restart_on` has for it."""
    return {
        restart_mark(
            "" if each.cluster in (None, DEFAULT_CLUSTER) else str(each.cluster), each.identity
        ): titles[each.address]
        for each in changes
        if each.identity and each.identity[:2] in (("", "ConfigMap"), ("", "Secret"))
    }


def restart_note(old: JsonObject, new: JsonObject, configs: Mapping[str, str]) -> str | None:
    """What an update from one declaration to another does to the pods. None if nothing."""
    traits = known_traits(new)
    at = traits.pod_template_path(new) if traits else None
    if not at or Identity.of(new).group == "batch":
        return None
    before, after = dig(old, *at) or {}, dig(new, *at) or {}
    if any(dig(new, *at[:depth]) == UNKNOWN for depth in range(len(at) + 1)):
        return "its pods may restart: the pod template is known only after the apply"
    marks = [_marks(each) for each in (before, after)]
    reasons = [
        f"{configs.get(key, 'a config in its restart_on')} changes"
        if key in marks[0] and key in marks[1]
        else "its restart_on changes"
        for key in {**marks[0], **marks[1]}
        if marks[0].get(key) != marks[1].get(key)
    ]
    ours, theirs = (dict(leaves(unmarked(each))) for each in (before, after))
    unknown = [path for path, value in theirs.items() if value == UNKNOWN]
    changed = (path for path in ours | theirs if ours.get(path) != theirs.get(path))
    if any(all(path[: len(each)] != each for each in unknown) for path in changed):
        reasons.insert(0, "the pod template changes")
    if not reasons:
        return "its pods restart if a value that is not known yet changes" if unknown else None
    why = ", and ".join(dict.fromkeys(reasons))
    if (
        dig(new, "spec", "updateStrategy", "type") == "OnDelete"
        or dig(new, "spec", "paused") is True
    ):
        return f"{why}, but no pod restarts by itself"
    return f"its pods restart, because {why}"


def _marks(template: JsonObject) -> JsonObject:
    marks = dig(template, "metadata", "annotations")
    pairs = marks.items() if isinstance(marks, dict) else ()
    return {key: mark for key, mark in pairs if key.startswith(MARK_PREFIX)}
