"""A plan as a reviewer wants it: by object and field, with what is lost first."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from constructs_lib.deploy.description import Description
from constructs_lib.deploy.redaction import HIDDEN
from constructs_lib.errors import ConfigError
from constructs_lib.kinds.registry import known_traits
from constructs_lib.objects.values import JsonObject, copied, dig, leaves, put, remove
from constructs_lib.review.fields.comparison import ABSENT, FieldChange, Steps, compare
from constructs_lib.review.fields.secrecy import concealed, has_secret, hidden_paths
from constructs_lib.review.plan.changes import Change, Plan
from constructs_lib.review.plan.clusters import Asked
from constructs_lib.review.plan.live_fields import as_written, writer_of
from constructs_lib.review.plan.machines import in_words, machines_of
from constructs_lib.review.plan.restarts import configs_by_mark, restart_note
from constructs_lib.review.plan.waits import further_waits
from constructs_lib.review.readers import UNKNOWN, Reader
from constructs_lib.review.readers.base import marked_paths, marked_texts, unmarked
from constructs_lib.review.readers.bookkeeping import is_bookkeeping
from constructs_lib.review.readers.releases import OBJECT_TYPE
from constructs_lib.review.readers.unknowns import with_unknowns
from constructs_lib.review.writers import Writer, writers_in

ACTIONS = ("machines", "delete", "replace", "release", "update", "adopt", "move", "create", "wait")
"""In the order in which they are listed. The first sums up what the others do to a cluster."""
_UNCERTAIN = (
    "the live object is not as the state records it: someone changed it, or the last write failed. "
    "The plan cannot tell in which fields, so old values may be wrong. Pass --kubeconfig"
)


@dataclass(frozen=True)
class Entry:
    """What a plan does to one object, or to any other resource."""

    action: str
    title: str
    address: str
    fields: list[FieldChange]
    notes: list[str]
    """What no field shows."""
    secrets: frozenset[str]
    writers: Mapping[Steps, Writer] = field(default_factory=dict)
    """Who wrote the live value of a field, where that is not the stack."""


def summarize(plan: Plan, asked: Mapping[str, Asked] | None) -> list[Entry]:
    """A plan's entries. With `asked`, old values are those in the cluster."""
    resources = {change.resource for change in plan.changes}
    shown = [c for c in plan.changes if not _is_bookkeeping(c, resources, plan.description)]
    forgotten = {c.identity: c for c in shown if c.actions == ("forget",) and c.identity}
    arriving = {c.identity for c in shown if c.imports}
    titles = {each.address: _title(each, _secrets(each)) for each in shown}
    configs = configs_by_mark(shown, titles)
    entries = [
        _entry(change, action, titles[change.address], configs, asked)
        for change in shown
        if (action := _action(change, change.identity in forgotten.keys() & arriving))
    ]
    listed = {each.address for each in entries}
    entries += [
        Entry("wait", titles[address], address, [], [f"the deploy waits for {what}"], frozenset())
        for address, what in further_waits(plan)
        if address in titles and address not in listed
    ]
    entries += [
        Entry("machines", _short(titles[c.address]), c.address, [], [in_words(m)], frozenset())
        for c, m in machines_of(shown)
    ]
    return sorted(entries, key=lambda each: (ACTIONS.index(each.action), each.title))


def _short(title: str) -> str:
    """A cluster's or a pool's own name."""
    in_brackets = re.fullmatch(r"alicloud_\S+ \((.*)\)", title)
    return in_brackets[1] if in_brackets else re.sub("^Cluster (default/)?", "", title)


def _secrets(change: Change) -> frozenset[str]:
    full = change.full
    is_exact = full and True not in (full.raw["before_sensitive"], full.raw["after_sensitive"])
    inside = marked_texts(full) if full and is_exact else set()
    return change.sensitive_variables | marked_texts(change) | inside


def _is_bookkeeping(change: Change, resources: set[str], stack: Description | None) -> bool:
    if stack and change.resource in (*stack.bookkeeping, *stack.other_resources):
        return change.resource in stack.bookkeeping
    # These are the helpers of earlier formats. To forget one changes nothing anywhere.
    is_forgotten = change.type == "terraform_data" and change.actions == ("forget",)
    return is_forgotten or is_bookkeeping(change.address, resources)


def _action(change: Change, changes_type: bool) -> str | None:
    if change.deletes:
        return "replace" if "create" in change.actions else "delete"
    if "forget" in change.actions:
        return None if changes_type else "release"
    if change.imports:
        return "move" if changes_type else "adopt"
    if change.actions == ("no-op",):
        return "move" if change.previous_resource else None
    if change.actions not in (("create",), ("update",)):
        message = "has an action that is newer than this library. Read Terraform's own plan."
        raise ConfigError(message).within(change.address)
    return change.actions[0]


def _entry(
    change: Change,
    action: str,
    title: str,
    configs: Mapping[str, str],
    asked: Mapping[str, Asked] | None,
) -> Entry:
    entry = Entry(action, title, change.address, [], list(change.notes), _secrets(change))
    if action == "release":
        entry.notes.append(
            "it is forgotten, and left as it is"
            if change.type == OBJECT_TYPE
            else "Terraform forgets it, and leaves it as it is"
        )
    if action in ("delete", "release") or (action == "move" and change.actions == ("no-op",)):
        return entry
    if change.reader and change.reader.declarations(change)[1]:
        return _with_fields(entry, change, change.reader, configs, asked)
    if change.type.endswith("_manifest"):
        entry.notes.append("its fields are known only after the apply")
    else:
        entry.fields.extend(_attributes(change, entry.secrets))
    return entry


def _title(change: Change, secrets: frozenset[str]) -> str:
    if change.identity and change.identity.name:
        namespace, name = (HIDDEN if has_secret(p, secrets) else p for p in change.identity[2:])
        return str(change.identity._replace(namespace=namespace, name=name))
    attributes = change.before or change.after
    names = (attributes.get(key) for key in ("name", "node_pool_name", "service_mesh_name"))
    name = next((each for each in names if isinstance(each, str) and each), "")
    return change.address + (f" ({name})" if name and not has_secret(name, secrets) else "")


def _with_fields(
    entry: Entry,
    change: Change,
    reader: Reader,
    configs: Mapping[str, str],
    asked: Mapping[str, Asked] | None,
) -> Entry:
    old, new = reader.declarations(change)
    found = (asked or {}).get(change.address)
    owners: list[Writer] = []
    is_certain = reader.is_as_recorded(change)
    if found and found.live and (old or change.imports):
        owners = writers_in(found.live, reader.manager(change), ())
        old, is_certain = _live_side(change, found.live, new, old, owners), True
    elif change.imports or old == new:
        # Nothing was declared, or nothing else: the change is against the live object.
        old = _at_declared(change.old_object(), new) or old
    # A field that has just become sensitive may have had the same value before.
    hidden = reader.hidden_paths(change)
    before, after = (
        concealed(_body(each), [*hidden, *hidden_paths(each)], entry.secrets) for each in (old, new)
    )
    traits = known_traits(new)
    entry.fields.extend(compare(before, after, traits.list_keys if traits else lambda _: ()))

    if old and entry.action != "replace" and (note := restart_note(old, new, configs)):
        entry.notes.append(note)
    if (
        old
        and change.full
        and reader.declaration(change.before) == reader.declaration(change.after)
        and old != new
    ):
        entry.notes.append("only if nobody else has written this")
    if not is_certain:
        entry.notes.append(_UNCERTAIN)
    elif entry.action == "update" and not entry.fields and not entry.notes:
        entry.notes.append("no declared field changes. Only the library's own annotation may")
    if asked is not None and change.before and (not found or found.reply.code == 403):
        entry.notes.append("the live object could not be read, so the old values are the state's")
    by = {
        each.path: writer_of(each.path, owners) for each in entry.fields if each.old is not ABSENT
    }
    return replace(entry, writers={path: owner for path, owner in by.items() if owner})


def _live_side(
    change: Change, live: JsonObject, new: JsonObject, old: JsonObject, owners: list[Writer]
) -> JsonObject:
    side: JsonObject = as_written(live, new, old, owners)
    # What is left to others stays as it is, whatever that is.
    sent = change.reader.declaration(change.after) if change.reader else {}
    for path, value in leaves(new) if sent and change.full else ():
        if dig(sent, *path) is None and dig(old, *path) == value:
            put(side, path, value)
    return side


def _at_declared(live: Any, declared: Any) -> Any:
    """The live values of the declared fields."""
    if isinstance(live, dict) and isinstance(declared, dict):
        return {key: _at_declared(live[key], declared[key]) for key in declared if key in live}
    if isinstance(live, list) and isinstance(declared, list):
        return [_at_declared(item, dig(declared, index)) for index, item in enumerate(live)]
    return live


def _body(manifest: JsonObject) -> JsonObject:
    """Without what the title says, and without the library's own annotations."""
    body: JsonObject = copied(unmarked(manifest))
    for path in (("kind",), ("metadata", "name"), ("metadata", "namespace")):
        remove(body, *path)
    if template := dig(body, *_template_path(manifest)):
        template.update(unmarked(template))
    return {key: item for key, item in body.items() if item != {} or key != "metadata"}


def _template_path(manifest: JsonObject) -> Sequence[str | int]:
    traits = known_traits(manifest) if manifest else None
    return (traits and traits.pod_template_path(manifest)) or ("",)


def _attributes(change: Change, secrets: frozenset[str]) -> list[FieldChange]:
    paths = [
        path
        for side in ("before", "after")
        for path in marked_paths(change.raw.get(f"{side}_sensitive"))
    ]
    after = with_unknowns(change.after, change.raw.get("after_unknown"))
    before, after = (concealed(_set(each) or {}, paths, secrets) for each in (change.before, after))
    causes = {dig(path, 0) for path in change.raw.get("replace_paths") or ()}
    return [
        # The old value of what the provider computes is of no interest, and may be a key.
        replace(each, old=ABSENT) if each.new == UNKNOWN else each
        for each in compare(before, after, lambda _: ())
        if each.new != UNKNOWN or change.actions == ("update",) or each.path[0] in causes
    ]


def _set(value: Any) -> Any:
    """A provider spells an attribute that is not set as null, or as empty."""
    if isinstance(value, dict):
        kept = {key: _set(item) for key, item in value.items()}
        return {key: item for key, item in kept.items() if item not in (None, "", [], {})}
    return [_set(item) for item in value] if isinstance(value, list) else value
