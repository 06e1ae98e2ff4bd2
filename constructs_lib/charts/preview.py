"""What synth can tell of the objects that Helm will make of a release."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from constructs_lib.charts.archive import Archive
from constructs_lib.charts.helm import Helm, Request
from constructs_lib.charts.placeholders import GENERATED, Placeholders
from constructs_lib.charts.programs import ProgramFailed
from constructs_lib.charts.renderings import Renderings
from constructs_lib.charts.sources import Chart
from constructs_lib.charts.uncertain_lines import UncertainLines
from constructs_lib.charts.values import token_paths
from constructs_lib.errors import ConfigError, FieldPath, Finding, format_path
from constructs_lib.kinds.builtin.layers import CRD
from constructs_lib.kinds.document_set import DocumentSet
from constructs_lib.kinds.pipeline import CanonicalObject
from constructs_lib.objects import Document, Identity
from constructs_lib.objects.tokens import UNKNOWN
from constructs_lib.objects.values import JsonObject, copied, dig, select

_REFUSED, _UNCHECKED = "chart-refused", "chart-not-checked"
# What only this library minds. Helm sends it, and the server takes it.
_HELM_GOES_ON = ("unknown field",)


@dataclass
class Preview:
    """A release's objects, as far as they rendered."""

    objects: list[JsonObject] = field(default_factory=list)
    """Hooks too. They have their tokens, and `GENERATED` where only Helm will know."""
    checked: list[CanonicalObject] = field(default_factory=list)
    """Those of them that passed their kinds' rules."""
    judged: list[Document] = field(default_factory=list)
    """The objects for rules: in the server's spelling, and with a token for what is generated."""
    crds: list[JsonObject] = field(default_factory=list)
    """Those under `crds/`."""
    findings: list[Finding] = field(default_factory=list)
    is_whole: bool = True
    """False if Helm may make other objects than these."""
    has_every_crd: bool = True
    uncertain: UncertainLines | None = None

    def is_sure_of(self, document: JsonObject, path: FieldPath) -> bool:
        """Whether Helm will give a field of one of the objects the value that it has here."""
        file = document.file if isinstance(document, Document) else ""
        return self.is_whole and not (self.uncertain and self.uncertain.cover_field(file, path))


def preview(
    helm: Helm,
    archive: Archive,
    request: Request,
    layers: Sequence[Any],
    known_crds: Mapping[tuple[str, str], JsonObject],
) -> Preview:
    """Render a release and check its objects.

    Args:
        known_crds: Those that the app has for the same cluster.
    """
    result, placeholders = Preview(), Placeholders()
    texts = list(map(placeholders.layer_text, layers))
    if placeholders.left_out:
        result.is_whole = result.has_every_crd = False
        names = ", ".join(format_path(("values", *path)) for path in placeholders.left_out)
        result.findings.append(
            _unchecked(
                f"synth cannot render with the token in {names}, and took the chart's default. So "
                "the values schema and the objects were checked only as far as they do not use it."
            )
        )
    _read_crds(helm, archive, request, texts, result)
    served = [v for crd in (*known_crds.values(), *result.crds) for v in _served(crd)]
    request = replace(request, api_versions=(*request.api_versions, *served))
    result.uncertain = uncertain = UncertainLines(
        archive.templates, [p for layer in layers for p, _ in token_paths(layer)]
    )
    if renderings := _render(helm, request, layers, uncertain, result):
        document_set = DocumentSet(renderings.first, request.namespace, known_crds)
        result.findings += renderings.warnings
        for index, document in enumerate(renderings.first):
            if "/templates/" in document.file:
                _add(document, _opaque(renderings, index), document_set, result)
    return result


def _read_crds(
    helm: Helm, archive: Archive, request: Request, texts: list[str], result: Preview
) -> None:
    """Apart from the templates, which may not render. The values say which subcharts count."""
    if archive.only_crds is None:
        return
    bare = replace(request, chart=Chart.of_archive(archive.only_crds.packed), checks_schema=False)
    try:
        documents = helm.template(bare, texts).documents
    except ProgramFailed:
        result.has_every_crd = False
        return
    result.crds = [copied(each) for each in documents if Identity.of(each)[:2] == CRD]
    result.has_every_crd &= len(result.crds) == len(documents)


def _served(crd: JsonObject) -> Iterator[str]:
    for _, version in select(crd, "spec.versions.*.name"):
        yield (group := f"{dig(crd, 'spec', 'group')}/{version}")
        yield f"{group}/{dig(crd, 'spec', 'names', 'kind')}"


def _render(
    helm: Helm, request: Request, layers: Sequence[Any], uncertain: UncertainLines, result: Preview
) -> Renderings | None:
    try:
        return Renderings(helm, request, layers)
    except ProgramFailed as failure:
        said = failure.said
    if "specifications of the schema" in said and uncertain.cover_schema(said):
        message = "the values schema was not checked: it refuses what stands in for a token."
        result.findings.append(_unchecked(message))
        return _render(helm, replace(request, checks_schema=False), layers, uncertain, result)
    result.is_whole = False
    is_version_unknown = "requires kubeVersion" in said and not request.kubernetes_version
    if is_version_unknown or uncertain.cover_failure(said):
        message = (
            "it does not render without a cluster or its tokens' values, so none of its objects "
            f"was checked, and no review shows them. Helm says: {said}"
        )
        result.findings.append(_unchecked(message))
    else:
        result.findings.append(Finding((), f"helm failed: {said}", code=_REFUSED, lowerable=True))
    return None


def _opaque(renderings: Renderings, index: int) -> dict[FieldPath, str]:
    """What stands for each of a document's fields that synth cannot know."""
    opaque = {path: GENERATED for at, path in renderings.random if at == index}
    for (at, path), tokens in renderings.computed.items():
        if at == index:
            # So that it changes along with the tokens, and with whatever else goes into it.
            text = json.dumps(dig(renderings.first[index], *path), default=repr)
            digest = hashlib.sha256(renderings.placeholders.put_in(text).encode()).hexdigest()[:12]
            opaque[path] = " ".join((GENERATED, digest, *map(str, tokens)))
    return opaque


def _add(
    document: Document,
    opaque: dict[FieldPath, str],
    document_set: DocumentSet,
    result: Preview,
) -> None:
    body = judged = copied(document, keep_nulls=False)
    try:
        canonical = document_set.prepare(document)
    except ConfigError as error:
        found = error.findings
    else:
        judged, found = canonical.manifest, canonical.warnings
        result.checked += [] if () in opaque else [canonical]
    for each in found:
        if each.severity == "error":
            is_in_doubt = each.path in opaque or not result.is_sure_of(document, each.path)
            result.findings.append(_judged(each, is_in_doubt=is_in_doubt))
        # These say what the library would do to an object, which Helm sends as it is.
        elif each.code not in ("unknown-scope", "job-ttl", "aggregated-rules"):
            result.findings.append(each)
    if isinstance(body.get("metadata"), dict) and () not in opaque:
        if namespace := document_set.identity(document).namespace:
            body["metadata"]["namespace"] = namespace
        result.objects.append(_with(body, opaque))
        result.judged.append(document.with_fields(_with(judged, dict.fromkeys(opaque, UNKNOWN))))


def _with(manifest: JsonObject, stand_ins: Mapping[FieldPath, str]) -> JsonObject:
    copy: JsonObject = copied(manifest)
    for path, stand_in in stand_ins.items():
        if dig(copy, *path) is not None:
            dig(copy, *path[:-1])[path[-1]] = stand_in
    return copy


def _judged(error: Finding, *, is_in_doubt: bool) -> Finding:
    """An error about an object stays one only if the deploy is sure to fail on it."""
    if is_in_doubt or error.message.startswith(_HELM_GOES_ON):
        return replace(error, severity="warning", code="chart-object", lowerable=False)
    return error if error.lowerable else replace(error, code=_REFUSED, lowerable=True)


def _unchecked(message: str) -> Finding:
    return Finding.warning((), message, _UNCHECKED)
