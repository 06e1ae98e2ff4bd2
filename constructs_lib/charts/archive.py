"""A chart's files, and an archive of them that is the same wherever and whenever it is made."""

import gzip
import hashlib
import io
import re
import tarfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import yaml

from constructs_lib.errors import Finding
from constructs_lib.objects.values import dig

_MOST_BYTES = 100 * 2**20
_PACKED_SUBCHART = re.compile(r"(.*/)?charts/[^/]+\.tgz")
_TEMPLATE = re.compile(r"(charts/[^/]+/)*templates/.*")
_CRD_FILE = re.compile(r"(charts/[^/]+/)*crds/.*")
_NOTES = "templates/NOTES.txt"
# The chart's own notes still run, because many charts check their values there.
_MUTED_NOTES = (
    b'{{- $_ := include (print .Template.BasePath "/_NOTES.txt") . -}}\n'
    b"The chart's notes are left out, because Terraform prints them in its plans.\n"
)


@dataclass(frozen=True, eq=False)
class Archive:
    """The files by their paths in the chart, with every subchart unpacked."""

    files: dict[str, bytes]

    @classmethod
    def read(cls, packed: bytes) -> "Archive":
        """From a `.tgz`."""
        try:
            archive = cls(dict(_unpacked(packed, [_MOST_BYTES])))
            if archive.name and archive.version:
                return archive
        except (tarfile.TarError, EOFError, OSError, zlib.error, KeyError, yaml.YAMLError):
            pass
        message = "is no chart: it must be a .tgz whose Chart.yaml has a name and a version."
        raise Finding(("chart",), message).as_error()

    @cached_property
    def name(self) -> str:
        """The chart's."""
        return self._about("name")

    @cached_property
    def version(self) -> str:
        """The chart's."""
        return self._about("version")

    @cached_property
    def digest(self) -> str:
        """Of the files' paths and contents."""
        hashes = sorted((path, hashlib.sha256(data).digest()) for path, data in self.files.items())
        return hashlib.sha256(repr(hashes).encode()).hexdigest()[:16]

    @cached_property
    def packed(self) -> bytes:
        """As a `.tgz`."""
        plain = io.BytesIO()
        with tarfile.open(fileobj=plain, mode="w") as tar:
            for path, data in sorted(self.files.items()):
                entry = tarfile.TarInfo(f"chart/{path}")
                entry.size = len(data)
                tar.addfile(entry, io.BytesIO(data))
        return gzip.compress(plain.getvalue(), compresslevel=6, mtime=0)

    @cached_property
    def templates(self) -> dict[str, str]:
        """The text of each template, its subcharts' too."""
        named = filter(_TEMPLATE.fullmatch, self.files)
        return {path: self.files[path].decode(errors="replace") for path in named}

    @cached_property
    def without_notes(self) -> "Archive":
        """The same chart with notes that can have no password in them."""
        if _NOTES not in self.files:
            return self
        return Archive(
            self.files | {"templates/_NOTES.txt": self.files[_NOTES], _NOTES: _MUTED_NOTES}
        )

    @cached_property
    def only_crds(self) -> "Archive | None":
        """The same chart without its templates. None if it has no `crds/`."""
        if not any(map(_CRD_FILE.fullmatch, self.files)):
            return None
        return Archive({p: data for p, data in self.files.items() if p not in self.templates})

    def _about(self, field: str) -> str:
        return str(dig(yaml.load(self.files["Chart.yaml"], yaml.BaseLoader), field) or "")


def _unpacked(packed: bytes, room: list[int]) -> Iterator[tuple[str, bytes]]:
    with tarfile.open(fileobj=io.BytesIO(packed), mode="r:gz") as tar:
        for entry in filter(tarfile.TarInfo.isfile, tar):
            room[0] -= entry.size
            if room[0] < 0:
                message = f"unpacks to more than {_MOST_BYTES // 2**20} MiB, which is Helm's limit."
                raise Finding(("chart",), message).as_error()
            path, content = entry.name.partition("/")[2], tar.extractfile(entry)
            data = content.read() if content else b""
            if _PACKED_SUBCHART.fullmatch(path):
                folder = path.removesuffix(".tgz")
                yield from ((f"{folder}/{name}", each) for name, each in _unpacked(data, room))
            elif not path.endswith(".tgz.prov"):
                yield path, data
