"""A kustomize overlay as a bundle."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Unpack

import yaml

from constructs_lib.charts.programs import find_program, run_program
from constructs_lib.documents.sources import documents_or_raise
from constructs_lib.documents.streams import decode, parse_stream
from constructs_lib.errors import ConfigError, Finding, raise_errors
from constructs_lib.kubernetes.bundles.bundle import Bundle, BundleOptions
from constructs_lib.objects.values import dig, listed
from constructs_lib.terraform.engine import Construct
from constructs_lib.terraform.model import errors_at

_NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")
_LISTS = ("resources", "bases", "components")


class Kustomization(Bundle):
    """What `kustomize build`, or else `kubectl kustomize`, makes of a folder at synth.

    When a generated ConfigMap or Secret gets a new name, the new one is made before the workloads
    are updated, and the old one is deleted after.

    Args:
        path: The folder that has the `kustomization.yaml`.
        namespace: For namespaced objects that the overlay gives none. Default: `default`.
        arguments: More for the program, such as `["--enable-helm"]`. Default: none.
        options: Those of `Bundle`.
    """

    def __init__(
        self,
        scope: Construct,
        id: str,
        path: str | os.PathLike[str],
        *,
        namespace: str | None = None,
        arguments: str | Sequence[str] = (),
        **options: Unpack[BundleOptions],
    ) -> None:
        with errors_at(scope, id):
            folder = Path(path).expanduser().absolute()
            if not folder.is_dir():
                raise ConfigError(
                    f"{folder}: is not a folder. Pass the one with kustomization.yaml."
                )
            program = find_program("kustomize", "kubectl")
            verb = "kustomize" if Path(program).stem == "kubectl" else "build"
            output = run_program([program, verb, str(folder), *listed(arguments)]).stdout
            raise_errors(_lost_files(folder, set()))
            name = f"{path} (built)"
            documents = documents_or_raise(parse_stream(decode(output, name), name))
        super().__init__(scope, id, documents, namespace=namespace, **options)


def _lost_files(folder: Path, seen: set[Path]) -> Iterator[Finding]:
    """The files of which kustomize keeps nothing, or the first object only, without a word.

    The next deploy would delete the rest.
    """
    seen.add(folder.resolve())
    for file in filter(Path.is_file, (folder / name for name in _NAMES)):
        settings = yaml.load(decode(file.read_bytes(), str(file)), yaml.BaseLoader)
        names = (name for key in _LISTS for name in dig(settings, key) or ())
        for path in (folder / name for name in names):
            if path.is_dir() and path.resolve() not in seen:
                yield from _lost_files(path, seen)
            elif path.is_file():
                yield from _lost_objects(path)


def _lost_objects(path: Path) -> Iterator[Finding]:
    data, name = path.read_bytes(), os.path.normpath(path)
    text = decode(data, name)
    count = sum(1 for _ in parse_stream(text, name))
    if not count:
        message = "holds no objects. Restore it, or take it out of the kustomization."
        yield Finding((), message, origin=name)
    elif count > 1 and len(re.findall("[\r\n]---", text)) > data.count(b"\n---"):
        # kustomize splits a file at these very bytes, and keeps the first object of each part.
        message = (
            "is UTF-16 or has lines that end in CR alone, so kustomize would drop objects. "
            "Save it as UTF-8, with LF or CRLF."
        )
        yield Finding((), message, origin=name)
