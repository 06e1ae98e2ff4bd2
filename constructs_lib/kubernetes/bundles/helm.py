"""A Helm chart as a bundle."""

import json
import os
import re
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias, Unpack

from constructs_lib.errors import ConfigError, FieldPath, Finding, format_path, raise_errors
from constructs_lib.kinds.builtin.versions import FACT
from constructs_lib.kinds.document_set import Declared
from constructs_lib.kubernetes.bundles.bundle import Bundle, BundleOptions
from constructs_lib.kubernetes.bundles.charts import locate_chart
from constructs_lib.kubernetes.bundles.members import Member
from constructs_lib.kubernetes.bundles.order import (
    HOOK,
    Stage,
    hook_events,
    is_never_deployed,
    runs_once,
)
from constructs_lib.kubernetes.bundles.placeholders import Placeholders
from constructs_lib.kubernetes.bundles.programs import find_program, run_program
from constructs_lib.kubernetes.delivery.base import digest_of
from constructs_lib.kubernetes.wait import Wait
from constructs_lib.objects import Document
from constructs_lib.objects.sources import documents_or_raise
from constructs_lib.objects.streams import decode, parse_stream
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import dig, leaves, listed
from constructs_lib.terraform.engine import Construct
from constructs_lib.terraform.literals import Expression
from constructs_lib.terraform.model import StackModel, errors_at

Values: TypeAlias = Mapping[str, Any] | str | os.PathLike[str]
"""A dict of a chart's values, or the path of a file of them."""

_SOURCE = re.compile(r"^---\r?\n# Source: (.*?)\r?\n", re.MULTILINE)
_FINISHED = {
    "Job": Wait(conditions={"Complete": "True"}, gives_up_on="Failed"),
    "Pod": Wait.for_fields({"status.phase": "^Succeeded$"}),
}
_UNSTABLE = (
    "the chart renders this differently each time, so each deploy would change it: {}. Set it "
    "through the chart's values or with patches=, or have the chart use an existing Secret."
)
_TRANSFORMED = (
    "the chart computes this from a token, whose value is not known at synth: {}. Pass a literal "
    "in values, or replace the field with patches=."
)


class HelmChart(Bundle):
    """What `helm template` makes of a chart at synth. Terraform owns the objects, not Helm.

    Install and upgrade hooks run before or after the rest, by weight, and again whenever anything
    in the chart's output changes. Test, delete and rollback hooks are left out.

    Args:
        chart: A folder, an archive, an `oci://` reference, or a name in `repo`.
        release: What templates see as the release's name. Default: `id`.
        namespace: The release's, and that of objects that name none. Default: `default`.
        create_namespace: Add that Namespace. Default: it must exist, or be in the stack.
        values: A dict, a file, or a list of those, of which later ones win. Text and numbers in
            a dict may be tokens. Default: the chart's own.
        repo: The URL of a chart repository. Default: none.
        version: The exact version, which a remote chart needs. It is then cached.
        sha256: The digest of the chart's archive. Default: it is not checked.
        kubernetes_version: What templates see as the cluster's. Default: the stack's declared
            one, or else Helm's own.
        api_versions: More that templates see as served, such as `monitoring.coreos.com/v1`.
        options: Those of `Bundle`.
    """

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        chart: str | os.PathLike[str],
        release: str | None = None,
        namespace: str | None = None,
        create_namespace: bool = False,
        values: Values | Sequence[Values] = (),
        repo: str | None = None,
        version: str | None = None,
        sha256: str | None = None,
        kubernetes_version: str | None = None,
        api_versions: str | Sequence[str] = (),
        **options: Unpack[BundleOptions],
    ) -> None:
        with errors_at(scope, id), tempfile.TemporaryDirectory() as folder:
            helm, scratch = find_program("helm"), Path(folder)
            path = locate_chart(
                helm, chart, repo=repo, version=version, sha256=sha256, scratch=scratch
            )
            command = [helm, "template", "--include-crds", f"--namespace={namespace or 'default'}"]
            command += [f"--api-versions={each}" for each in listed(api_versions)]
            if cluster := kubernetes_version or StackModel.of(scope).facts.get(FACT):
                command.append(f"--kube-version={cluster}")
            self._renderings = _renderings(command, [release or id, str(path)], values, scratch)
        own = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}}
        self._beside: list[Declared] = [own] if create_namespace and namespace else []
        documents = [*self._beside, *self._renderings[0]]
        super().__init__(scope, id, documents, namespace=namespace, **options)
        self._run_hooks_with_each_release()

    def _members(
        self, documents: Sequence[Declared], choose: Callable[[Sequence[Declared]], list[Member]]
    ) -> list[Member]:
        members, (first, again, *other) = choose(documents), self._renderings

        def differences(rendering: list[Document]) -> list[set[FieldPath]]:
            """After the user's patches, which may well have replaced what differs."""
            theirs = members if rendering == first else choose([*self._beside, *rendering])
            if len(theirs) != len(members):
                raise ConfigError("the chart renders other objects each time, or for each token.")
            return [
                _differing(a.canonical.manifest, b.canonical.manifest)
                for a, b in zip(members, theirs, strict=True)
            ]

        unstable = differences(again)
        transformed = differences(other[0]) if other else unstable
        errors = []
        for member, random, changed in zip(members, unstable, transformed, strict=True):
            if computed := changed - random:
                errors.append(
                    member.canonical.place(Finding((), _TRANSFORMED.format(_listed(computed))))
                )
            _finish(member, random)
        raise_errors(errors)
        return members

    def _run_hooks_with_each_release(self) -> None:
        if hooks := [m for m in self.manifests if Stage.of(m.body).is_hook and runs_once(m.body)]:
            digest = digest_of([each.body for each in self.manifests])
            if isinstance(digest, Expression):
                digest = Expression(f"sensitive({digest.code})")
            for hook in hooks:
                hook.amend(replaced_with=digest)


def _renderings(
    command: list[str], arguments: list[str], values: Values | Sequence[Values], scratch: Path
) -> list[list[Document]]:
    """The chart twice. If it is given tokens, once more with other placeholders."""
    layers = [values] if isinstance(values, Mapping | str | os.PathLike) else list(values)

    def prepared(variant: int) -> tuple[Placeholders, list[str]]:
        placeholders, options = Placeholders(variant), []
        for index, layer in enumerate(layers):
            path = scratch / f"values-{variant}-{index}.json"
            if isinstance(layer, Mapping):
                path.write_text(json.dumps(placeholders.put_in(layer), ensure_ascii=False), "utf-8")
            else:
                # Copied, because Helm would cut a path at a comma and fetch a URL.
                path.write_text(_values_file(layer), "utf-8")
            options.append(f"--values={path}")
        return placeholders, [*command, *options, "--", *arguments]

    runs = [prepared(0)] * 2
    runs += [prepared(1)] if runs[0][0].tokens else []
    with ThreadPoolExecutor() as threads:
        outputs = list(threads.map(run_program, (line for _, line in runs)))
    parsed = {output: _documents(output) for output in dict.fromkeys(outputs)}
    return [list(map(run[0].take_out, parsed[out])) for run, out in zip(runs, outputs, strict=True)]


def _values_file(path: object) -> str:
    if not isinstance(path, str | os.PathLike) or is_token(path):
        raise Finding(("values",), "takes dicts, and the paths of files.").as_error()
    try:
        return decode(Path(path).expanduser().read_bytes(), str(path))
    except OSError as error:
        # Cut short, because it may be YAML text that was mistaken for a path.
        name = str(path).partition(":")[0][:200]
        raise Finding(("values",), f"{name} cannot be read: {error.strerror}.").as_error() from None


def _documents(output: bytes) -> list[Document]:
    """Each is placed in its template's file, at its line in what that renders."""
    pieces = ["helm", *_SOURCE.split(decode(output, "helm"))]
    entries = (
        e
        for name, text in zip(pieces[::2], pieces[1::2], strict=True)
        for e in parse_stream(text, name)
    )
    return [each for each in documents_or_raise(entries) if not is_never_deployed(each)]


def _differing(one: Declared, other: Declared) -> set[FieldPath]:
    if one == other:
        return set()
    ours, theirs = dict(leaves(one)), dict(leaves(other))
    return {path for path, value in ours.items() if theirs.get(path) != value} or {()}


def _listed(paths: set[FieldPath]) -> str:
    return ", ".join(sorted(format_path(path) or "some fields" for path in paths))


def _finish(member: Member, unstable: set[FieldPath]) -> None:
    """Give an object what Helm's annotations on it ask for, and its warnings."""
    canonical, manifest = member.canonical, member.canonical.manifest
    warnings = list(canonical.warnings)
    if dig(manifest, "metadata", "annotations", "helm.sh/resource-policy") == "keep":
        member.arguments.setdefault("protect", True)
    if Stage.of(manifest).is_hook and runs_once(manifest):
        member.arguments.setdefault("wait", _FINISHED[manifest["kind"]])
        warnings = [each for each in warnings if each.code != "job-ttl"]
        warnings += map(canonical.place, _occasions(manifest))
    if unstable:
        message = _UNSTABLE.format(_listed(unstable))
        warnings.append(canonical.place(Finding.warning((), message, "unstable-chart")))
    member.canonical = replace(canonical, warnings=tuple(warnings))


def _occasions(hook: Declared) -> Iterator[Finding]:
    occasions = {event.partition("-")[2] for event in hook_events(hook)} & {"install", "upgrade"}
    if len(occasions) == 1:
        message = (
            f"Helm runs it only at an {occasions.pop()}. Here it runs at the first deploy and at "
            "each change. Exclude it if it cannot."
        )
        yield Finding.warning(HOOK, message, "helm-hook")
