"""A whole Python program for a set of documents."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from constructs_lib.codegen.formatting import formatted
from constructs_lib.convert.clusters import find_clusters
from constructs_lib.convert.stack import Member, Provider, StackContents, StackWriter
from constructs_lib.convert.syntax import INDENT, WIDTH, call, text
from constructs_lib.convert.values import Imports
from constructs_lib.documents.sources import documents_or_raise
from constructs_lib.errors import ConfigError, Finding, raise_errors
from constructs_lib.kinds.builtin.exports import is_export
from constructs_lib.kinds.builtin.layers import CRD, defined_kind
from constructs_lib.kinds.document_set import DocumentSet, duplicates
from constructs_lib.kinds.pipeline import CanonicalObject
from constructs_lib.objects import Document
from constructs_lib.objects.lowering import lowered
from constructs_lib.objects.metadata import is_dns_label

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The command's options."""

    stack: str
    adopt: bool
    alias: str | None
    namespace: str
    kubeconfig: str | None
    context: str | None
    engine: str
    provider_class: str = "KubectlProvider"
    lowered: Sequence[str] = ()

    def __post_init__(self) -> None:
        for option, name in (("--stack", self.stack), ("--provider", self.alias)):
            if name is not None and not _NAME.fullmatch(name):
                raise ConfigError(f"{option}: must be a letter, then letters, digits, '-' and '_'.")
        if not is_dns_label(self.namespace):
            raise ConfigError("--namespace: must be lower-case letters, digits and inner '-'.")


def write_program(
    entries: Iterable[Document | Finding], settings: Settings
) -> tuple[str, list[Finding]]:
    """The program's text, and the warnings about its objects. Errors are raised together."""
    documents = documents_or_raise(entries)
    objects = prepare_all(documents, settings)
    warnings = [warning for each in objects for warning in each.warnings]
    if not settings.adopt and any(map(is_export, documents)):
        message = "these objects come from a cluster. To deploy to that same one, pass --adopt."
        warnings.append(Finding.warning((), message, "not-adopted"))

    clusters, more = find_clusters(documents, objects, adopt=settings.adopt)
    warnings += more
    provider = Provider(settings.provider_class, settings.alias)
    options = {"adopt": True} if settings.adopt else {}
    stacks = {
        name: StackContents(
            [Member(each, provider, options) for each in members],
            [provider],
            clusters=clusters if name == settings.stack else (),
        )
        for name, members in _split(objects, settings).items()
    }
    return program_text(stacks, settings, "YAML"), warnings


def program_text(stacks: dict[str, StackContents], settings: Settings, source: str) -> str:
    """A program with a class for each stack. `source` says what it was converted from."""
    imports = Imports(reserved={_class_name(name) for name in stacks})
    main = _main(stacks, settings, imports)
    lines: list[str] = []
    for name, contents in stacks.items():
        writer = StackWriter(imports, engine=settings.engine, lowered=settings.lowered)
        lines += ["", "", *writer.lines(_class_name(name), contents)]
    header = [
        f'"""Converted from {source} by `constructs-lib convert`. Edit it freely."""',
        *(["import os"] if settings.kubeconfig is None else []),
        *imports.lines(),
    ]
    return formatted("\n".join([*header, *lines, *main, ""]), line_length=WIDTH, fixes="I")


def prepare_all(documents: Sequence[Document], settings: Settings) -> list[CanonicalObject]:
    """The objects of one cluster. Errors are raised together."""
    if not documents:
        raise ConfigError("the input holds no objects.")
    document_set = DocumentSet(documents, settings.namespace)
    objects: list[CanonicalObject] = []
    errors: list[Finding] = []
    for document in documents:
        try:
            canonical = document_set.prepare(document)
            warnings = raise_errors(lowered(canonical.warnings, settings.lowered))
            objects.append(replace(canonical, warnings=tuple(warnings)))
        except ConfigError as error:
            errors += error.findings
    raise_errors(errors)
    raise_errors(duplicates(zip((each.identity for each in objects), documents, strict=True)))
    return objects


def _split(objects: list[CanonicalObject], settings: Settings) -> dict[str, list[CanonicalObject]]:
    """One stack, or two where Terraform could not plan objects before their CRD exists."""
    crds = [each for each in objects if each.identity[:2] == CRD]
    others = [each for each in objects if each.identity[:2] != CRD]
    defined = {defined_kind(crd.manifest) for crd in crds}
    needs_crds_first = settings.provider_class == "KubernetesProvider" and not settings.adopt
    if needs_crds_first and any(each.identity[:2] in defined for each in others):
        return {f"{settings.stack}-crds": crds, settings.stack: others}
    return {settings.stack: objects}


def _class_name(stack: str) -> str:
    name = "".join(word[:1].upper() + word[1:] for word in re.split(r"[-_]", stack))
    return f"{name.removesuffix('Stack') or 'Converted'}Stack"


def _main(stacks: dict[str, StackContents], settings: Settings, imports: Imports) -> list[str]:
    path: str = (
        call("os.environ.get", text("KUBECONFIG"), text("~/.kube/config"))
        if settings.kubeconfig is None
        else text(settings.kubeconfig)
    )
    lines = [
        'if __name__ == "__main__":',
        f"{INDENT}app = {imports.name(settings.engine, 'App')}()",
    ]
    accesses = next(iter(stacks.values())).accesses
    for name in accesses:
        # A guess that fails, where the current context would be the wrong cluster.
        context = settings.context if name == "access" else name.removesuffix("_access")
        kubeconfig = imports.name("constructs_lib.kubernetes", "Kubeconfig")
        lines.append(
            f"{INDENT}{name} = {call(kubeconfig, path, context=context and text(context))}"
        )
    targets = ["crds = ", "objects = "] if len(stacks) > 1 else [""]
    for target, name in zip(targets, stacks, strict=True):
        stack = call(_class_name(name), "app", text(name), **{each: each for each in accesses})
        lines.append(INDENT + target + stack)
    if len(stacks) > 1:
        lines.append(f"{INDENT}objects.add_dependency(crds)")
    return [*lines, f"{INDENT}app.synth()"]
