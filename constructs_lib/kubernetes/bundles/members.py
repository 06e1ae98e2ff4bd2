"""Decide what a bundle holds, before any construct is made."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

from constructs_lib.admission.patches import Patch, patched
from constructs_lib.admission.rules import Patches, with_patches
from constructs_lib.admission.selectors import Candidates, Selector, as_selectors, matching
from constructs_lib.charts.hooks import HOOK, is_never_deployed
from constructs_lib.errors import ConfigError, Finding, raise_errors
from constructs_lib.kinds.builtin.layers import CRD
from constructs_lib.kinds.document_set import Declared, DocumentSet, duplicates
from constructs_lib.kinds.pipeline import CanonicalObject
from constructs_lib.kubernetes.manifest import Manifest
from constructs_lib.kubernetes.wait import Wait
from constructs_lib.objects import Identity
from constructs_lib.objects.lowering import raise_unless_lowerable
from constructs_lib.objects.tokens import is_token
from constructs_lib.terraform.dependencies import Dependencies
from constructs_lib.terraform.timeouts import Timeouts

Part = Literal["all", "crds", "objects"]

_SYSTEM_NAMESPACES = ("default", "kube-system", "kube-public", "kube-node-lease")


@dataclass(frozen=True, kw_only=True)
class ObjectOptions:
    """`Manifest`'s options, for some objects of a `Bundle`.

    Each means what it means there. Default: it is what the bundle or an earlier entry of its
    `options` says, and otherwise `Manifest`'s default. `moved_from` names the `Bundle` or the
    `Manifest` that the objects were in.
    """

    adopt: bool | None = None
    protect: bool | None = None
    force_conflicts: bool | None = None
    field_manager: str | None = None
    ignore_annotations: str | Sequence[str] | None = None
    ignore_labels: str | Sequence[str] | None = None
    computed_fields: str | Sequence[str] | None = None
    wait: Wait | None = None
    timeouts: Timeouts | None = None
    previous_api_versions: str | Sequence[str] | None = None
    namespaced: bool | None = None
    restart_on: Manifest | Sequence[Manifest] | None = None
    depends_on: Dependencies | None = None
    moved_from: str | None = None

    def __post_init__(self) -> None:
        # Each object that these apply to reads them again.
        for name, value in list(vars(self).items()):
            if isinstance(value, Iterator):
                object.__setattr__(self, name, list(value))


@dataclass
class Member:
    """One object of a bundle, with the arguments for its `Manifest`."""

    canonical: CanonicalObject
    arguments: dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Selection:
    """What the user asked of a bundle's documents. Selectors see them all, as they were read."""

    part: Part
    select: Selector | Iterable[Selector] | None
    exclude: Selector | Iterable[Selector]
    patches: Mapping[Selector, Patch]
    inherited_patches: Patches = ()
    options: Mapping[Selector, ObjectOptions]
    defaults: ObjectOptions

    def members(self, documents: Sequence[Declared], document_set: DocumentSet) -> list[Member]:
        """The chosen documents, patched and checked. All their errors are raised together."""
        candidates = [(document_set.identity(document), document) for document in documents]
        chosen = self._chosen(candidates)
        arguments = self._arguments(candidates)
        edited = list(documents)
        for index in sorted(chosen) if self.inherited_patches else ():
            edited[index] = with_patches(edited[index], self.inherited_patches, document_set)
        for selector, patch in self.patches.items():
            for index in chosen.intersection(matching(selector, candidates, "patches")):
                edited[index] = patched(
                    edited[index], patch, partial(document_set.list_keys, edited[index])
                )
        members: list[Member] = []
        errors: list[Finding] = []
        for index in sorted(chosen):
            try:
                members.append(_member(edited[index], arguments[index], document_set))
            except ConfigError as error:
                errors += error.findings
        raise_errors(
            [*errors, *duplicates((m.canonical.identity, m.canonical.document) for m in members)]
        )
        return members

    def _chosen(self, candidates: Candidates) -> set[int]:
        if self.part not in ("all", "crds", "objects"):
            raise ConfigError(Finding(("part",), 'must be "all", "crds" or "objects".'))
        chosen = {
            index
            for index, (identity, _) in enumerate(candidates)
            if self.part == "all" or (identity[:2] == CRD) == (self.part == "crds")
        }
        if self.select is not None:
            found = [matching(each, candidates, "select") for each in as_selectors(self.select)]
            if any(found) and not all(found):
                message = "one of its functions matches no object. Correct it, or take it out."
                raise ConfigError(Finding(("select",), message))
            chosen &= {index for indexes in found for index in indexes}
        excluded = (matching(each, candidates, "exclude") for each in as_selectors(self.exclude))
        return chosen.difference(*excluded)

    def _arguments(self, candidates: Candidates) -> list[dict[str, Any]]:
        arguments = [_given(self.defaults) for _ in candidates]
        for selector, options in self.options.items():
            if not isinstance(options, ObjectOptions):
                message = f"each value must be an ObjectOptions, not a {type(options).__name__}."
                raise ConfigError(Finding(("options",), message))
            for index in matching(selector, candidates, "options"):
                arguments[index].update(_given(options))
        return arguments


def _given(options: ObjectOptions) -> dict[str, Any]:
    return {name: value for name, value in vars(options).items() if value is not None}


def _member(document: Declared, arguments: dict[str, Any], document_set: DocumentSet) -> Member:
    adopted = arguments.get("adopt", False)
    canonical = document_set.prepare(document, arguments.pop("namespaced", None), adopted=adopted)
    found = _findings(canonical, adopted)
    warnings = raise_unless_lowerable(map(canonical.place, found))
    return Member(
        replace(canonical, warnings=(*canonical.warnings, *warnings), is_patched=True), arguments
    )


def _findings(canonical: CanonicalObject, adopted: bool) -> Iterator[Finding]:
    identity = canonical.identity
    for field in ("namespace", "name"):
        if is_token(getattr(identity, field)):
            message = "is part of the Terraform address, so it cannot be a token. Use a Manifest."
            yield Finding(("metadata", field), message)
    if not adopted and _is_made_by_kubernetes(identity):
        message = "Kubernetes makes this object, so creating it fails. Adopt it or exclude it."
        yield Finding.harm((), message, "already-exists")
    if is_never_deployed(canonical.manifest):
        message = "Helm would not install this hook, but a deploy does. Exclude it."
        yield Finding.warning(HOOK, message, "helm-hook")


def _is_made_by_kubernetes(identity: Identity) -> bool:
    group, kind, _, name = identity
    return not group and (
        (kind == "Namespace" and name in _SYSTEM_NAMESPACES)
        or (kind, name) in (("ServiceAccount", "default"), ("ConfigMap", "kube-root-ca.crt"))
    )
