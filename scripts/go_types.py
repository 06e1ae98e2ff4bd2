"""Regenerate `omitted_zeros.json` from the type data in a Linux kube-apiserver binary.

    python -m scripts.go_types path/to/kube-apiserver

The server drops `false`, `0` and `""` from a field whose Go type is not a pointer and whose tag
says `omitempty`. OpenAPI records neither, but Go keeps both in every binary, for reflection.
"""

import json
import re
import struct
import sys
from collections.abc import Iterator
from pathlib import Path

TABLE = Path(__file__).parents[1] / "constructs_lib/kinds/builtin/omitted_zeros.json"

_API_PACKAGE = re.compile(r"k8s\.io/(?:api|[\w-]+/pkg/apis)/(\w+)/(v\d\w*)")
_JSON_TAG = re.compile(r'json:"([^"]*)"')
# From Go's internal/abi: kinds of type, and offsets in a type's descriptor on 64-bit machines.
_SCALAR_KINDS = frozenset({*range(1, 15), 24})
_POINTER, _STRUCT = 22, 25
_FLAGS, _KIND, _NAME, _ELEMENT, _FIELDS, _PACKAGE = 20, 23, 40, 48, 56, 80
_HAS_PACKAGE, _HAS_TAG, _FIELD_SIZE = 1, 2, 24


class _GoBinary:
    def __init__(self, path: Path) -> None:
        self._data = path.read_bytes()
        if not self._data.startswith(b"\x7fELF\x02\x01"):
            raise ValueError(f"{path} is not a 64-bit Linux binary.")
        start, size, count, names = struct.unpack_from("<Q10xHHH", self._data, 0x28)
        headers = [
            struct.unpack_from("<I12xQQQ", self._data, start + index * size)
            for index in range(count)
        ]
        strings = self._data[headers[names][2] :][: headers[names][3]]
        self._sections = {
            strings[name : strings.index(0, name)].decode(): (address, offset, length)
            for name, address, offset, length in headers
        }
        prefix = ".data.rel.ro" if ".data.rel.ro.typelink" in self._sections else ""
        self._types, offset, _ = self._sections[prefix or ".rodata"]
        self._shift = self._types - offset
        _, links, length = self._sections[f"{prefix}.typelink"]
        self._links = struct.unpack_from(f"<{length // 4}i", self._data, links)

    def api_structs(self) -> Iterator[tuple[str, int]]:
        """The name and the address of each struct in a versioned API package."""
        for link in self._links:
            if self._kind(self._types + link) != _POINTER:
                continue
            address = self._read("Q", self._types + link + _ELEMENT)
            if self._kind(address) == _STRUCT and self._read("B", address + _FLAGS) & _HAS_PACKAGE:
                package, _ = self._name(self._types + self._read("i", address + _PACKAGE))
                if match := _API_PACKAGE.fullmatch(package):
                    name, _ = self._name(self._types + self._read("i", address + _NAME))
                    yield f"{match[1]}.{match[2]}.{name.rpartition('.')[2]}", address

    def omitted_zeros(self, address: int) -> Iterator[str]:
        """The JSON names of a struct's scalar fields that are left out when they are zero."""
        first = self._read("Q", address + _FIELDS)
        for index in range(self._read("Q", address + _FIELDS + 8)):
            field = first + index * _FIELD_SIZE
            tag = _JSON_TAG.search(self._name(self._read("Q", field))[1])
            name, *options = tag[1].split(",") if tag else ["-"]
            field_type = self._read("Q", field + 8)
            if not name and self._kind(field_type) == _STRUCT:
                yield from self.omitted_zeros(field_type)
            elif "omitempty" in options and self._kind(field_type) in _SCALAR_KINDS:
                yield name

    def _read(self, code: str, address: int) -> int:
        return int(struct.unpack_from(f"<{code}", self._data, address - self._shift)[0])

    def _kind(self, address: int) -> int:
        return self._read("B", address + _KIND) & 0x1F

    def _name(self, address: int) -> tuple[str, str]:
        """A name, and the tag that follows it if it is a field's."""
        name, end = self._text(address + 1)
        return name, self._text(end)[0] if self._read("B", address) & _HAS_TAG else ""

    def _text(self, address: int) -> tuple[str, int]:
        """A string with its length in front as a varint, and the address after it."""
        length, shift, byte = 0, 0, 0x80
        while byte & 0x80:
            byte = self._read("B", address)
            length, shift, address = length | (byte & 0x7F) << shift, shift + 7, address + 1
        start = address - self._shift
        return self._data[start : start + length].decode(), address + length


def read_table(apiserver: Path) -> dict[str, list[str]]:
    """For each API struct, the fields whose zero value the server drops."""
    binary = _GoBinary(apiserver)
    table = {name: sorted(binary.omitted_zeros(address)) for name, address in binary.api_structs()}
    return {
        name: fields
        for name, fields in sorted(table.items())
        if fields not in ([], ["apiVersion", "kind"]) and not name.endswith("Status")
    }


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    rows = (f'"{name}": {json.dumps(row)}' for name, row in read_table(Path(sys.argv[1])).items())
    TABLE.write_text("{\n" + ",\n".join(rows) + "\n}\n")
