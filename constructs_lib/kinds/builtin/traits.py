"""What all built-in kinds have in common, and the kinds that differ only a little."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.kinds.builtin.canonical import canonicalize, unstored_zeros
from constructs_lib.kinds.builtin.defaults import with_defaults
from constructs_lib.kinds.builtin.refusals import check_values
from constructs_lib.kinds.builtin.schemas import Shape, releases, shape_of
from constructs_lib.kinds.builtin.structure import check_structure
from constructs_lib.kinds.builtin.versions import not_in_version
from constructs_lib.objects import Traits
from constructs_lib.objects.metadata import is_dns_label
from constructs_lib.objects.tokens import contains_token, is_token
from constructs_lib.objects.traits import StackCheck
from constructs_lib.objects.values import JsonObject, dig, remove, select

_NAME = ("metadata", "name")
_KEY = re.compile(r"(?!\.$|\.\.)[-._A-Za-z0-9]{1,253}")
_KEY_SYNTAX = "a key is at most 253 letters, digits, '-', '_' and '.'."
_MOST_DATA_BYTES = 1024 * 1024


@dataclass(frozen=True, kw_only=True)
class BuiltinTraits(Traits):
    """A kind that the API server itself defines."""

    api_version: str

    immutable: ClassVar[tuple[str, ...]] = ()
    """Dotted paths that the server refuses to change, on kinds that are safe to replace."""
    fixed: ClassVar[tuple[str, ...]] = ()
    """The same on kinds that are not, such as a workload's selector."""
    completed: ClassVar[tuple[str, ...]] = ()
    """Patterns for `select`: the `completed_paths`."""
    taken_over: ClassVar[tuple[str, ...]] = ()
    """Patterns for `select`: the `controller_paths`."""
    controller_annotations: ClassVar[tuple[str, ...]] = ()
    """A controller's bookkeeping, which comes along in an export."""

    @property
    def shape(self) -> Shape | None:
        """The kind's schema, unless this version of it is older or newer than all schemas."""
        return shape_of(self.api_version, self.kind)

    def check(self, manifest: JsonObject) -> Iterable[Finding]:
        if self.shape is not None:
            found = list(check_structure(manifest, self.shape))
            yield from found
            if all(finding.severity == "warning" for finding in found):
                yield from check_values(manifest, self.shape, is_whole=not found)
            return
        oldest, newest = releases()
        message = (
            f"no Kubernetes from {oldest} to {newest} serves this version of {self.kind}, "
            "so the object is sent unchecked. Move it to a current apiVersion."
        )
        yield Finding.warning(("apiVersion",), message, "unknown-api-version")

    def stack_check(self) -> StackCheck:
        return not_in_version

    def canonicalize(self, manifest: JsonObject) -> Iterable[Finding]:
        for key in self.controller_annotations:
            remove(manifest, "metadata", "annotations", key)
        if self.shape:
            canonicalize(manifest, self.shape)
        return ()

    def unstored_zeros(self, declared: JsonObject) -> Iterable[FieldPath]:
        return unstored_zeros(declared, self.shape) if self.shape else ()

    def with_server_defaults(self, manifest: JsonObject) -> JsonObject:
        return with_defaults(manifest, self.shape) if self.shape else manifest

    def completed_paths(self, manifest: JsonObject) -> Iterable[FieldPath]:
        return declared_paths(manifest, "metadata.finalizers", *self.completed)

    def controller_paths(self, manifest: JsonObject) -> Iterable[FieldPath]:
        return declared_paths(manifest, *self.taken_over)

    def immutable_paths(self, manifest: JsonObject) -> Iterable[FieldPath]:
        return [tuple(path.split(".")) for path in self.immutable]

    def refused_changes(self, old: JsonObject, new: JsonObject) -> Iterable[FieldPath]:
        for path in (tuple(each.split(".")) for each in self.fixed):
            before, after = dig(old, *path), dig(new, *path)
            if None not in (before, after) and before != after and not contains_token(after):
                yield path
        if old.get("immutable") is True and not new.get("immutable"):
            yield ("immutable",)

    def map_paths(self, manifest: JsonObject) -> Iterable[FieldPath]:
        found = _maps(manifest, self.shape, ()) if self.shape else ()
        return [path for path in found if path[0] != "metadata"]

    def list_keys(self, path: FieldPath) -> Sequence[str]:
        shape = self.shape
        for step in path:
            if shape is not None:
                shape = shape.fields.get(str(step)) if shape.type == "struct" else shape.element
        return shape.keys if shape else ()


def declared_paths(manifest: JsonObject, *patterns: str) -> list[FieldPath]:
    """The paths at which `manifest` has a value for any of these patterns of `select`."""
    return [path for pattern in patterns for path, _ in select(manifest, pattern)]


def _maps(value: Any, shape: Shape, path: FieldPath) -> Iterator[FieldPath]:
    if shape.type == "map":
        yield path
    elif shape.type == "struct" and isinstance(value, dict):
        for name in value:
            if name in shape.fields:
                yield from _maps(value[name], shape.fields[name], (*path, name))


@dataclass(frozen=True, kw_only=True)
class MisnamedTraits(Traits):
    """A built-in kind that is misspelled, or in the wrong group."""

    problem: str

    def check(self, manifest: JsonObject) -> Iterable[Finding]:
        return [Finding(("kind",), self.problem)]


class LooseNameTraits(BuiltinTraits):
    """A kind whose names need only fit in a URL, such as `system:auth-delegator`."""

    def check_name(self, name: str) -> Iterable[Finding]:
        if not is_token(name) and (name in (".", "..") or "/" in name or "%" in name):
            yield Finding(_NAME, "must not be '.' or '..', and must have no '/' or '%'.")


class NamespaceTraits(BuiltinTraits):
    """Deleting a Namespace deletes everything in it."""

    protected = True
    completed = ("spec.finalizers",)

    def check_name(self, name: str) -> Iterable[Finding]:
        return _check_label_name(name)


class ServiceTraits(BuiltinTraits):
    """The server gives each port of an exposed Service a node port."""

    def refused_changes(self, old: JsonObject, new: JsonObject) -> Iterable[FieldPath]:
        before, after = (dig(each, "spec", "clusterIP") for each in (old, new))
        is_external = "ExternalName" in (dig(each, "spec", "type") for each in (old, new))
        if after and after != before and (before or after == "None"):
            return [] if is_external or is_token(after) else [("spec", "clusterIP")]
        return []

    def switched_modes(self, old: JsonObject, new: JsonObject) -> Iterable[FieldPath]:
        before, after = (dig(each, "spec", "type") == "ExternalName" for each in (old, new))
        return [("spec", "type")] if before != after else []

    def check_name(self, name: str) -> Iterable[Finding]:
        return _check_label_name(name)

    def completed_paths(self, manifest: JsonObject) -> Iterable[FieldPath]:
        yield from super().completed_paths(manifest)
        if dig(manifest, "spec", "type") not in (None, "ClusterIP", "ExternalName"):
            yield from declared_paths(manifest, "spec.ports")
        if dig(manifest, "spec", "ipFamilyPolicy") not in (None, "SingleStack"):
            # The server adds the second family.
            yield from declared_paths(manifest, "spec.ipFamilies", "spec.clusterIPs")


def _check_label_name(name: str) -> Iterator[Finding]:
    if not is_token(name) and not is_dns_label(name):
        yield Finding(_NAME, "must be at most 63 lower-case letters, digits and inner '-'.")


class BindingTraits(LooseNameTraits):
    """A RoleBinding or a ClusterRoleBinding."""

    immutable = ("roleRef",)


class ClusterRoleTraits(LooseNameTraits):
    """A controller writes the rules of an aggregated role."""

    def canonicalize(self, manifest: JsonObject) -> Iterable[Finding]:
        yield from super().canonicalize(manifest)
        if "aggregationRule" in manifest and manifest.pop("rules", None):
            message = "left out, because a controller overwrites the rules of an aggregated role."
            yield Finding.warning(("rules",), message, "aggregated-rules")

    def unstored_zeros(self, declared: JsonObject) -> Iterable[FieldPath]:
        zeros = super().unstored_zeros(declared)
        return [path for path in zeros if path != ("rules",) or "aggregationRule" not in declared]


class ConfigMapTraits(BuiltinTraits):
    """A ConfigMap can declare itself immutable."""

    shared_maps = ("data", "binaryData")

    def check(self, manifest: JsonObject) -> Iterable[Finding]:
        yield from super().check(manifest)
        yield from _check_size(manifest, text="data", encoded="binaryData")
        yield from (
            Finding(path, _KEY_SYNTAX) for path in _bad_keys(manifest, "data", "binaryData")
        )

    def immutable_paths(self, manifest: JsonObject) -> Iterable[FieldPath]:
        return [("data",), ("binaryData",)] if manifest.get("immutable") is True else []


class SecretTraits(BuiltinTraits):
    """A Secret's keys become file names. It can declare itself immutable."""

    fixed = ("type",)

    def immutable_paths(self, manifest: JsonObject) -> Iterable[FieldPath]:
        return [("data",), ("stringData",)] if manifest.get("immutable") is True else []

    def check(self, manifest: JsonObject) -> Iterable[Finding]:
        # What is no key may be part of a value, so it stays out of every message.
        bad = {path[:1] for path in _bad_keys(manifest, "data", "stringData")}
        for path in sorted(bad):
            message = f"one of the keys is wrong: {_KEY_SYNTAX} In YAML, write key: 'value'."
            yield Finding(path, message)
        if not bad:
            yield from super().check(manifest)
        yield from _check_size(manifest, text="stringData", encoded="data")

    def controller_paths(self, manifest: JsonObject) -> Iterable[FieldPath]:
        """The keys of a placeholder: a Secret whose empty values a controller fills."""
        maps = {field: manifest[field] for field in ("data", "stringData") if manifest.get(field)}
        if any(is_token(values) or any(values.values()) for values in maps.values()):
            return ()
        return [(field, key) for field, values in maps.items() for key in values]


def _bad_keys(manifest: JsonObject, *fields: str) -> Iterator[FieldPath]:
    for field in fields:
        for _, entries in select(manifest, field):
            for key in map(str, entries if isinstance(entries, dict) else ()):
                if not is_token(key) and not _KEY.fullmatch(key):
                    yield (field, key)


def _check_size(manifest: JsonObject, *, text: str, encoded: str) -> Iterator[Finding]:
    size = sum(len(str(v).encode(errors="replace")) for _, v in select(manifest, f"{text}.*"))
    size += sum(len(str(v).rstrip("=\n")) * 3 // 4 for _, v in select(manifest, f"{encoded}.*"))
    if size > _MOST_DATA_BYTES:
        field = text if text in manifest else encoded
        yield Finding((field,), "together the values may hold 1 MiB. Split them over two objects.")


class ServiceAccountTraits(BuiltinTraits):
    """Controllers add tokens to a ServiceAccount's list of secrets."""

    completed = ("secrets",)


class LeaseTraits(BuiltinTraits):
    """Whoever holds a Lease rewrites it."""

    taken_over = ("spec",)


class EndpointsTraits(BuiltinTraits):
    """Older servers sort and regroup the subsets."""

    completed = ("subsets",)


class ClaimTraits(BuiltinTraits):
    """A PersistentVolumeClaim or a PersistentVolume. Neither is ever replaced: it holds data."""

    protected = True
    outlasts_its_users = True

    fixed = ("spec.storageClassName", "spec.volumeMode", "spec.selector", "spec.volumeName")
    controller_annotations = (
        "pv.kubernetes.io/bind-completed",
        "pv.kubernetes.io/bound-by-controller",
    )


class StorageClassTraits(BuiltinTraits):
    """A StorageClass only says how to make new volumes, so replacing it harms none."""

    immutable = ("provisioner", "parameters", "reclaimPolicy", "volumeBindingMode")


class PriorityClassTraits(BuiltinTraits):
    """Running pods keep the priority that they were given."""

    immutable = ("value", "preemptionPolicy")


class IngressClassTraits(BuiltinTraits):
    """An IngressClass cannot change its controller."""

    immutable = ("spec.controller",)


class RuntimeClassTraits(BuiltinTraits):
    """A RuntimeClass cannot change its handler."""

    immutable = ("handler",)
