"""One cluster's config: read from files or typed kinds, completed, and checked as a whole."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from constructs_lib.documents.sources import Source, read
from constructs_lib.eksa.packages import namespace_of
from constructs_lib.errors import ConfigError, Finding, did_you_mean, raise_errors
from constructs_lib.kinds import eksa
from constructs_lib.kinds.eksa.config import ConfigObjects, create_only_rules, missing_objects
from constructs_lib.kinds.eksa.facts import GROUP, PACKAGES_GROUP
from constructs_lib.kinds.eksa.node import Node
from constructs_lib.kinds.eksa.references import ClusterView, identity_of, is_cluster
from constructs_lib.kinds.eksa.stored.defaults import fill_cluster_health_checks
from constructs_lib.kinds.eksa.stored.metadata import drop_controller_metadata, is_live_copy
from constructs_lib.kinds.pipeline import CanonicalObject, prepare
from constructs_lib.kinds.registry import typed
from constructs_lib.objects import Identity, Kind
from constructs_lib.objects.documents import locate
from constructs_lib.objects.values import JsonObject, copied

ConfigItem: TypeAlias = Source | Kind | Mapping[str, Any]
ConfigSource: TypeAlias = ConfigItem | Iterable[ConfigItem]
"""A path, YAML text, a typed kind or a dict; or several of those."""


@dataclass
class Entry:
    """One object of a config."""

    declared: JsonObject
    """What the user wrote, in wire names. Edits go here."""
    source: object
    """Where it came from, for the file and line of a finding."""
    live_copy: bool

    @property
    def identity(self) -> Identity:
        """The object's identity."""
        return identity_of(self.declared)

    def place(self, finding: Finding) -> Finding:
        """`finding` with this object's name and place."""
        return locate(finding.about(str(self.identity)), self.source)


class ClusterConfig:
    """A Cluster and the objects that come with it.

    Args:
        name: Which Cluster, when there are several. Only what it refers to is kept.
        namespace: For the objects that name none.
    """

    def __init__(self, source: ConfigSource, name: str | None, namespace: str | None) -> None:
        entries = [_entry(item, namespace) for item in _items(source)]
        self.cluster = _choose_cluster(entries, name)
        self.entries = entries
        for entry in entries:
            metadata = Node(entry.declared)["metadata"]
            is_package = entry.identity[:2] == (PACKAGES_GROUP, "Package")
            if is_package and metadata.present and metadata["namespace"].empty:
                metadata.value["namespace"] = namespace_of(self.cluster.identity.name)
        if name is not None:
            self.entries = [self.cluster, *filter(self._is_referenced, entries)]

    @property
    def spec(self) -> Node:
        """The Cluster's declared spec."""
        return Node(self.cluster.declared)["spec"]

    def view(self, borrowed: Iterable[JsonObject] = ()) -> ClusterView:
        """The Cluster among its configs and `borrowed`, after the defaults."""
        others = (entry.declared for entry in self.entries if entry is not self.cluster)
        return ConfigObjects([self.cluster.declared, *others, *borrowed]).clusters[0]

    def check(
        self, *, adopted: bool, elsewhere: Sequence[Identity], more: Iterable[Finding] = ()
    ) -> tuple[dict[Identity, CanonicalObject], list[Finding]]:
        """Every object in canonical form, and the warnings. All errors are raised together.

        Args:
            elsewhere: Objects that may be referred to although the config lacks them.
            more: Findings to report with the config's own.
        """
        found = list(more)
        canonical = {}
        for entry in self.entries:
            try:
                canonical[entry.identity] = self.prepare(entry, adopted=adopted)
            except ConfigError as error:
                found += error.findings
        objects = ConfigObjects([entry.declared for entry in self.entries])
        across = list(objects.conflicts())
        for view in objects.clusters[:1]:
            # A live cluster's references already lead somewhere.
            if not (adopted and self.cluster.live_copy):
                across += missing_objects(view, elsewhere)
            if not adopted:
                across += create_only_rules(view)
        found += [self.entries[index].place(each) for index, each in objects.indexed(across)]
        return canonical, raise_errors(found)

    def prepare(self, entry: Entry, *, adopted: bool) -> CanonicalObject:
        """One object, checked and in canonical form."""
        declared = copied(entry.declared)
        if entry is self.cluster and not adopted:
            fill_cluster_health_checks(Node(declared)["spec"])
        try:
            group, kind = entry.identity[:2]
            if group == GROUP and kind not in eksa.KIND_NAMES:
                message = f"EKS Anywhere has no such kind.{did_you_mean(kind, eksa.KIND_NAMES)}"
                raise ConfigError(Finding(("kind",), message))
            return prepare(declared)
        except ConfigError as error:
            raise ConfigError(*map(entry.place, error.findings)) from None

    def _is_referenced(self, entry: Entry) -> bool:
        if entry.identity.group == PACKAGES_GROUP:
            return entry.identity.namespace == namespace_of(self.cluster.identity.name)
        return any(entry.identity == each.target for each in self.view().references())


def _items(source: ConfigSource) -> Iterator[Kind | Mapping[str, Any]]:
    if isinstance(source, str | os.PathLike):
        yield from read(source)
    elif isinstance(source, Kind | Mapping):
        yield source
    elif isinstance(source, Iterable) and not isinstance(source, bytes):
        for item in source:
            yield from _items(item)
    else:
        message = f"takes paths, YAML text, typed kinds and dicts, not a {type(source).__name__}."
        raise ConfigError(Finding(("config",), message))


def _entry(item: Kind | Mapping[str, Any], namespace: str | None) -> Entry:
    document = item.to_input() if isinstance(item, Kind) else item
    try:
        declared = copied(typed(document).to_input(), keep_nulls=False)
    except ConfigError:
        # The error comes again, together with all the others, when the config is checked.
        declared = copied(document, keep_nulls=False)
    live_copy = is_live_copy(document)
    drop_controller_metadata(declared, live_copy=live_copy)
    metadata = Node(declared)["metadata"]
    is_config = Identity.of(declared).group != PACKAGES_GROUP
    if namespace and is_config and isinstance(metadata.value, dict) and metadata["namespace"].empty:
        metadata.value["namespace"] = namespace
    return Entry(declared, item, live_copy)


def _choose_cluster(entries: list[Entry], name: str | None) -> Entry:
    clusters = [entry for entry in entries if is_cluster(entry.declared)]
    chosen = [entry for entry in clusters if name in (None, entry.identity.name)]
    if len(chosen) == 1:
        return chosen[0]
    names = ", ".join(entry.identity.name for entry in clusters)
    if not clusters:
        message = f"has no Cluster of {GROUP}/v1alpha1."
    elif chosen:
        message = f"has several Clusters ({names}). Keep one, or choose one with name=."
    else:
        message = f'has no Cluster named "{name}", only {names}.'
    raise ConfigError(Finding(("config",), message))
