"""The helm command. It runs once for the same inputs, however many stacks ask."""

import re
import tempfile
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from constructs_lib.charts.archive import Archive
from constructs_lib.charts.hooks import is_never_deployed
from constructs_lib.charts.programs import find_program, run_program
from constructs_lib.charts.sources import Chart
from constructs_lib.documents.sources import documents_or_raise
from constructs_lib.documents.streams import decode, parse_stream
from constructs_lib.errors import Finding
from constructs_lib.kinds.builtin.versions import served_kinds
from constructs_lib.objects import Document
from constructs_lib.objects.tokens import contains_token

_SOURCE = re.compile(r"^---\r?\n# Source: (.*?)\r?\n", re.MULTILINE)
_RELEASE_NAME = re.compile(r"[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*")
_LONGEST_RELEASE_NAME = 53
# Helm 4 logs key and value, and Helm 3 plain lines.
_WARNING = re.compile(r'level=WARN msg="((?:\\.|[^"\\])*)"|^WARNING: (.*)', re.MULTILINE)


@dataclass(frozen=True, kw_only=True)
class Request:
    """What a rendering depends on, apart from the values."""

    chart: Chart
    release: str
    namespace: str
    kubernetes_version: str | None
    api_versions: tuple[str, ...] = ()
    checks_schema: bool = True

    def __post_init__(self) -> None:
        names = [self.release, self.namespace, self.kubernetes_version, *self.api_versions]
        if contains_token(names):
            message = "is rendered at synth, so its names and paths cannot be tokens."
            raise Finding((), message).as_error()
        if len(self.release) > _LONGEST_RELEASE_NAME or not _RELEASE_NAME.fullmatch(self.release):
            near = re.sub("[^a-z0-9]+", "-", self.release.lower())[:_LONGEST_RELEASE_NAME]
            message = (
                f'Helm refuses the name "{self.release}", which by default is the id. It takes at '
                f"most {_LONGEST_RELEASE_NAME} lower-case letters, digits and inner '-'. "
                f'Pass release="{near.strip("-") or "main"}".'
            )
            raise Finding(("release",), message).as_error()


@dataclass(frozen=True)
class Output:
    """What `helm template` prints."""

    documents: list[Document]
    """Each is placed in its template's file, at its line in what that renders."""
    warnings: list[Finding]


class Helm:
    """One for each app."""

    def __init__(self) -> None:
        self._outputs: dict[Hashable, Output] = {}
        self._parsed: dict[bytes, Output] = {}
        self._archives: dict[Chart, Archive] = {}

    def template(self, request: Request, layers: Sequence[str], *, again: bool = False) -> Output:
        """Render a chart.

        Args:
            again: Another run with the same inputs, which shows what is random.
        """
        key = request, tuple(layers), again
        if key not in self._outputs:
            printed, logged = _template(request, layers)
            if printed not in self._parsed:
                self._parsed[printed] = _parsed(printed)
            parsed = self._parsed[printed]
            self._outputs[key] = Output(parsed.documents, [*parsed.warnings, *_warnings(logged)])
        return self._outputs[key]

    def package(self, chart: Chart) -> Archive:
        """A chart's files. Only Helm knows which of a folder's belong to it."""
        if chart not in self._archives:
            self._archives[chart] = Archive.read(chart.archive or _package(chart))
        return self._archives[chart]


def _template(request: Request, layers: Sequence[str]) -> tuple[bytes, bytes]:
    served = (*served_kinds(request.kubernetes_version), *request.api_versions)
    command = [find_program("helm"), "template", "--include-crds"]
    command += [f"--namespace={request.namespace}", *(f"--api-versions={each}" for each in served)]
    command += [f"--kube-version={v}" for v in [request.kubernetes_version] if v]
    command += [] if request.checks_schema else ["--skip-schema-validation"]
    # Named from within the folder, because Helm would cut a path at a comma.
    with tempfile.TemporaryDirectory() as folder:
        for index, layer in enumerate(layers):
            Path(folder, f"values-{index}.json").write_text(layer, "utf-8")
            command.append(f"--values=values-{index}.json")
        Path(folder, "chart.tgz").write_bytes(request.chart.archive)
        source = str(request.chart.folder or "./chart.tgz")
        done = run_program([*command, "--", request.release, source], folder=folder)
    return done.stdout, done.stderr


def _package(chart: Chart) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        run_program([find_program("helm"), "package", "--", str(chart.folder)], folder=folder)
        return next(Path(folder).glob("*.tgz")).read_bytes()


def _parsed(printed: bytes) -> Output:
    pieces, repeated = ["helm", *_SOURCE.split(decode(printed, "helm"))], list[Finding]()
    entries = (
        entry
        for name, text in zip(pieces[::2], pieces[1::2], strict=True)
        for entry in parse_stream(text, name, repeated=repeated)
    )
    return Output([d for d in documents_or_raise(entries) if not is_never_deployed(d)], repeated)


def _warnings(logged: bytes) -> Iterator[Finding]:
    for match in _WARNING.finditer(logged.decode(errors="replace")):
        yield Finding.warning((), f"Helm says: {match[1] or match[2]}", "helm-warning")
