"""Everything that can be said about a set of documents without a cluster or Node."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from constructs_lib.admission.judges import Judges
from constructs_lib.admission.seen import Seen
from constructs_lib.errors import ConfigError, Finding
from constructs_lib.kinds.builtin.layers import CRD, defined_kind
from constructs_lib.kinds.builtin.versions import FACT, not_in_version
from constructs_lib.kinds.document_set import DocumentSet, duplicates
from constructs_lib.kinds.pipeline import CanonicalObject
from constructs_lib.objects import Document, Identity
from constructs_lib.objects.documents import locate
from constructs_lib.objects.lowering import lowered
from constructs_lib.objects.metadata import is_dns_label

_EKSA = "anywhere.eks.amazonaws.com"


def check_all(
    entries: Iterable[Document | Finding],
    namespace: str,
    asm_version: str | None,
    lower: Sequence[str] = (),
    kubernetes_version: str | None = None,
    existing: Sequence[Document] = (),
) -> tuple[int, list[Finding]]:
    """How many objects there are, and all findings in the order of their files and lines.

    Args:
        existing: What the cluster has. It judges, and is not judged.
    """
    if not is_dns_label(namespace):
        raise ConfigError("--namespace: must be lower-case letters, digits and inner '-'.")
    not_enforced = _rules_not_yet_in(asm_version)
    lower = [*lower, *not_enforced]
    read = list(entries)
    findings = [entry for entry in read if isinstance(entry, Finding)]
    documents = [entry for entry in read if isinstance(entry, Document)]
    crds = {defined_kind(each): each for each in existing if each.get("kind") == CRD[1]}
    document_set = DocumentSet(documents, namespace, crds)
    passed: list[tuple[Document, CanonicalObject]] = []
    for document in documents:
        try:
            canonical = document_set.prepare(document)
        except ConfigError as error:
            findings += error.findings
        else:
            passed.append((document, canonical))
            # The advice about an unknown scope is for Python code, and kubectl has no need of it.
            findings += [w for w in canonical.warnings if w.code != "unknown-scope"]
    findings += _duplicates(documents, document_set)
    findings += _mesh_findings(passed, asm_version)
    facts = {FACT: kubernetes_version} if kubernetes_version else {}
    for index, finding in not_in_version([each.manifest for _, each in passed], facts):
        findings.append(passed[index][1].place(finding))
    seen = [*(Seen(d, exists=True) for d in existing), *(Seen(c.manifest) for _, c in passed)]
    judges = Judges(seen, kubernetes_version)
    for _, each in passed:
        findings += map(each.place, judges.verdict(each.with_nulls(), each.traits))
    findings += _cluster_findings(documents, document_set)
    kept = (each for each in lowered(findings, lower) if each.code not in not_enforced)
    return len(documents), sorted(dict.fromkeys(kept), key=place_of)


def _rules_not_yet_in(asm_version: str | None) -> list[str]:
    if asm_version is None:
        return []
    from constructs_lib.kinds.istio.analysis.versions import rules_not_yet_in

    return rules_not_yet_in(asm_version)


def place_of(finding: Finding) -> tuple[str, int]:
    """A finding's file and line. The line is 0 where it concerns the whole file."""
    file, _, line = finding.origin.rpartition(":")
    return (file, int(line)) if line.isdecimal() else (finding.origin, 0)


def _duplicates(documents: Sequence[Document], document_set: DocumentSet) -> Iterator[Finding]:
    """An error within a file. Across files a warning, as two may be for two clusters."""
    by_file: dict[str, list[tuple[Identity, Document]]] = {}
    for document in documents:
        identity = document_set.identity(document)
        # EKS Anywhere's own check covers its kinds.
        if identity.name and identity.group != _EKSA:
            by_file.setdefault(document.file, []).append((identity, document))
    for objects in by_file.values():
        yield from duplicates(objects)
    once_a_file = (pair for objects in by_file.values() for pair in dict(objects[::-1]).items())
    yield from (replace(f, severity="warning", code="duplicate") for f in duplicates(once_a_file))


def _mesh_findings(
    passed: Sequence[tuple[Document, CanonicalObject]], asm_version: str | None
) -> Iterator[Finding]:
    if asm_version is None and not any("istio" in each.identity.group for _, each in passed):
        return
    from constructs_lib.kinds.istio.analysis import analyze

    for index, finding in analyze([each.manifest for _, each in passed], asm_version):
        document, canonical = passed[index]
        yield locate(finding.about(str(canonical.identity)), document)


def _cluster_findings(
    documents: Sequence[Document], document_set: DocumentSet
) -> Iterator[Finding]:
    # Also the objects that have errors: without them, each reference to one would seem to dangle.
    config = [document for document in documents if Identity.of(document).group == _EKSA]
    if not config:
        return
    from constructs_lib.kinds.eksa.config import check_config

    def placed(document: Document) -> Document:
        metadata, namespace = document.get("metadata"), document_set.identity(document).namespace
        if not isinstance(metadata, dict) or metadata.get("namespace") or not namespace:
            return document
        return document.with_fields({**document, "metadata": {**metadata, "namespace": namespace}})

    for index, finding in check_config([placed(document) for document in config]):
        yield locate(finding.about(str(document_set.identity(config[index]))), config[index])
