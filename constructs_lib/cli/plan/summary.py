"""A plan as a reviewer wants it: by object and field, with what is lost first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from constructs_lib.cli.fields.comparison import ABSENT, FieldChange, compare
from constructs_lib.cli.fields.display import SENSITIVE
from constructs_lib.cli.fields.secrecy import concealed, has_secret, marked_paths, secret_paths
from constructs_lib.cli.plan.changes import Change, parse_plan
from constructs_lib.errors import ConfigError
from constructs_lib.kinds.registry import known_traits
from constructs_lib.objects.values import JsonObject, copied, dig, remove
from constructs_lib.readers import UNKNOWN, Reader
from constructs_lib.readers.base import DIGEST_PREFIX, marked_texts, unmarked
from constructs_lib.readers.inferred import is_bookkeeping
from constructs_lib.readers.objects_file import StackObjects
from constructs_lib.readers.unknowns import with_unknowns

ACTIONS = ("delete", "replace", "release", "update", "adopt", "move", "create")
"""In the order in which they are listed."""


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


def summarize(plan: bytes | str, stack: StackObjects | None = None) -> list[Entry]:
    """The entries of the output of `terraform show -json`."""
    changes = parse_plan(plan)
    objects = {change.address for change in changes if change.reader}
    shown = [change for change in changes if not _is_bookkeeping(change.address, objects, stack)]
    forgotten = {c.identity: c for c in shown if c.actions == ("forget",) and c.identity}
    arriving = {c.identity for c in shown if c.imports}
    entries = [
        _entry(change, action)
        for change in shown
        if (action := _action(change, change.identity in forgotten.keys() & arriving))
    ]
    return sorted(entries, key=lambda each: (ACTIONS.index(each.action), each.title))


def _is_bookkeeping(address: str, objects: set[str], stack: StackObjects | None) -> bool:
    """The file lists what the stack has now. What the plan deletes is told by its name."""
    resource = address.partition("[")[0]
    if stack and (resource in stack.bookkeeping or resource in stack.other_resources):
        return resource in stack.bookkeeping
    return is_bookkeeping(address, objects)


def _action(change: Change, changes_type: bool) -> str | None:
    if change.deletes:
        return "replace" if "create" in change.actions else "delete"
    if "forget" in change.actions:
        return None if changes_type else "release"
    if change.imports:
        return "move" if changes_type else "adopt"
    if change.actions == ("no-op",):
        return "move" if change.has_moved else None
    if change.actions not in (("create",), ("update",)):
        message = "has an action that is newer than this library. Read Terraform's own plan."
        raise ConfigError(message).within(change.address)
    return change.actions[0]


def _entry(change: Change, action: str) -> Entry:
    secrets = change.sensitive_variables | marked_texts(change)
    fields: list[FieldChange] = []
    notes = ["Terraform forgets it, and leaves it as it is"] if action == "release" else []
    if action not in ("delete", "release") and change.actions != ("no-op",):
        old, new = change.reader.declarations(change) if change.reader else ({}, {})
        if change.reader and new:
            fields = _object_fields(change, change.reader, secrets)
        elif change.type.endswith("_manifest"):
            notes.append("its fields are known only after the apply")
        else:
            fields = _attributes(change, secrets)
        if old and new and _restart_marks(old) != _restart_marks(new):
            notes.append("its pods restart, because of restart_on")
    if action == "update" and not fields and not notes:
        notes.append("no declared field changes. It is written again, after drift or a failure")
    return Entry(action, _title(change, secrets), change.address, fields, notes, secrets)


def _title(change: Change, secrets: frozenset[str]) -> str:
    if change.identity and change.identity.name:
        namespace, name = (SENSITIVE if has_secret(p, secrets) else p for p in change.identity[2:])
        return str(change.identity._replace(namespace=namespace, name=name))
    attributes = change.before or change.after
    names = (attributes.get(key) for key in ("name", "node_pool_name", "service_mesh_name"))
    name = next((each for each in names if isinstance(each, str) and each), "")
    return change.address + (f" ({name})" if name and not has_secret(name, secrets) else "")


def _object_fields(change: Change, reader: Reader, secrets: frozenset[str]) -> list[FieldChange]:
    old, new = reader.declarations(change)
    old_paths, new_paths = (
        reader.sensitive_paths(attributes, marked_paths(change.raw.get(f"{side}_sensitive")))
        for side, attributes in (("before", change.before), ("after", change.after))
    )
    if change.imports or old == new:
        # Nothing was declared, or nothing else: the change is against the live object.
        old = _at_declared(change.old_object(), new) or old
    # A field that has just become sensitive may have had the same value before.
    before, after = (
        concealed(_body(each), [*old_paths, *new_paths, *secret_paths(each)], secrets)
        for each in (old, new)
    )
    traits = known_traits(new)
    return list(compare(before, after, traits.list_keys if traits else lambda _: ()))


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


def _restart_marks(manifest: JsonObject) -> JsonObject:
    marks = dig(manifest, *_template_path(manifest), "metadata", "annotations")
    pairs = marks.items() if isinstance(marks, dict) else ()
    return {key: mark for key, mark in pairs if key.startswith(DIGEST_PREFIX)}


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
