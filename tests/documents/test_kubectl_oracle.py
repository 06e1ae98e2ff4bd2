"""`read` must give exactly the objects that kubectl gives for the same bytes."""

import json
import random

import pytest

from constructs_lib import ConfigError
from constructs_lib.objects import read
from constructs_lib.testing.commands import CommandFailed


def thing(name, body="spec: {}"):
    return f"apiVersion: example.com/v1\nkind: Thing\nmetadata: {{name: {name}}}\n{body}\n"


def as_json(name, spec, **options):
    fields = {"apiVersion": "example.com/v1", "kind": "Thing", "metadata": {"name": name}}
    return json.dumps({**fields, "spec": spec}, **options)


SCALARS = """
    = 2024-01-01 2024-01-01T10:00:00Z 22:22 1:2:3.5 0755 0o755 089 0x1F 0XfF 0b101 -0b11 -0x10 +12
    1_000 1__0 _1 1_ 0 -0 00 0.0 -0.0 1.0 1.30 1. .5 -.5 +.5 1e3 1E+3 1.5e-7 12e03 1e400 1e21 1e19
    ._5 1.2.3 0x 1e 9007199254740993 9223372036854775807 9223372036854775808 -9223372036854775808
    18446744073709551616 123456789012345678901234567890 y n Y N yes No ON off yEs true True tRUE
    ~ null Null nUll inf NaN .Nan + . .. 1,000 <<
""".split()  # noqa: SIM905
KEYS = "80 0755 0x10 1.30 1.0 1e3 1234567.0 3.14159265358979 0.00001 on n 2024-01-01 22:22 ="
TWO = thing("a", "spec: {text: Zoë 上海 🙂}") + "---\n" + thing("b", "spec: |\n  x\n  y")

STREAMS = {
    "scalars": thing("a", "spec:\n" + "".join(f"- {each}\n" for each in SCALARS)),
    "quoted": thing("a", "spec:\n" + "".join(f"- '{each}'\n" for each in SCALARS)),
    "keys": thing("a", "spec:\n" + "".join(f"- {key}: x\n" for key in KEYS.split())),
    "tags": thing("a", "spec: [!!str 1, !!int '2', !!float 3, !!binary aGk=, !odd 4, ! 5]"),
    "flow colons": thing("a", 'spec: [2001:db8::, "b:]", {"c":[1]}, a:b, http://x/y]'),
    "separators": f"---\n# a\n--- # b\n{thing('a')}---\t\n\n---#c\n{thing('b')}...\n---\n",
    "empty documents": f"~\n---\n{thing('a')}---\nnull\n---\n",
    "dashes in strings": thing("a", 'spec:\n  a: |\n    ---\n    x\n  b: "p\n    --- q"\n  c: ---'),
    "block scalars": thing("a", "spec:\n- >\n  a\n  b\n\n- |+\n  a\n\n- |-\n  a\n- |2\n    a"),
    "no final newline": thing("a", "spec: |\n  last").rstrip("\n"),
    "anchors": thing("a", "spec: {a: &x [1, &y {b: 2}], c: *x, d: &x 3, e: *x, *x : *y}"),
    "merges": thing(
        "a",
        "spec:\n- &a {x: 1, z: 1}\n- &b {x: 2, w: 2}\n- {<<: *a, x: 3}\n- {<<: [*a, *b]}\n"
        "- {x: 3, <<: *a}\n- {<<: *a, <<: *b}\n- {'<<': *a}",
    ),
    "repeated label": thing("a", "spec: {app: web, tier: a, app: web}"),
    "list": json.dumps(
        {"apiVersion": "v1", "kind": "List", "items": [json.loads(as_json("a", 1))]}
    ),
    "typed list": "apiVersion: v1\nkind: ConfigMapList\nitems: [{metadata: {name: a}}]\n",
    "json": as_json("a", ["🙂", "\x7f\x85", 1.0, 1e-7, {"k" * 2000: None}], indent="\t"),
    "json raw": as_json("a", ["🙂", "\x7f\x85\u2028"], ensure_ascii=False),
    "json stream": as_json("a", 1) + as_json("b", 2, indent=2) + "\n" + as_json("c", 3),
    "json with separators": as_json("a", 1) + "\n---\n" + as_json("b", 2),
    "flow yaml": "{apiVersion: example.com/v1, kind: Thing, metadata: {name: a}, spec: yes}",
    "crlf": TWO.replace("\n", "\r\n"),
    "bom": b"\xef\xbb\xbf" + TWO.encode(),
    "bom after cat": f"\ufeff{thing('a')}---\n\ufeff{thing('b')}",
    "powershell": b"\xff\xfe" + TWO.replace("\n", "\r\n").encode("utf-16-le"),
    "utf-16 big endian": b"\xfe\xff" + TWO.encode("utf-16-be"),
    "powershell json": as_json("a", "上海", ensure_ascii=False).encode("utf-16"),
}
REFUSED = {
    "infinity": thing("a", "spec: .inf"),
    "null key": thing("a", "spec: {~: 1}"),
    "alias of itself": thing("a", "spec: &a [*a]"),
    "alias across documents": thing("a", "spec: &a 1") + "---\n" + thing("b", "spec: *a"),
    "top-level list": "- " + as_json("a", 1),
    "tab": thing("a", "spec:\n\ta: 1"),
}


def write(tmp_path, content):
    path = tmp_path / "objects.yaml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read_by_kubectl(sandbox, path):
    rest = sandbox.kubectl("label", "--local", "-f", str(path), "-ojson", "read=yes")
    objects = []
    while rest := rest.lstrip():
        found, end = json.JSONDecoder().raw_decode(rest)
        del found["metadata"]["labels"]
        objects.append(found)
        rest = rest[end:]
    return objects


def typed(value):
    """`value`, such that True differs from 1, and 1 from 1.0 wherever Go tells them apart."""
    if isinstance(value, dict):
        return {key: typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [typed(item) for item in value]
    if isinstance(value, int | float) and not -(2**63) <= value < 2**63:
        return float(value)
    return json.dumps(value)


@pytest.mark.parametrize("name", STREAMS)
def test_reads_what_kubectl_reads(bare_sandbox, tmp_path, name):
    path = write(tmp_path, STREAMS[name])
    expected = read_by_kubectl(bare_sandbox, path)
    assert expected
    assert typed(read(path)) == typed(expected)


def test_random_number_like_scalars(bare_sandbox, tmp_path):
    rng = random.Random(3)
    words = {"".join(rng.choices("0011789._+-eExob:", k=rng.randint(1, 6))) for _ in range(20000)}
    plain = sorted(word for word in words if word != "-" and not word.endswith(":"))
    path = write(tmp_path, thing("a", "spec:\n" + "".join(f"- {word}\n" for word in plain)))
    ours, theirs = (typed(x[0]["spec"]) for x in (read(path), read_by_kubectl(bare_sandbox, path)))
    assert [row for row in zip(plain, ours, theirs, strict=True) if row[1] != row[2]] == []


@pytest.mark.parametrize("name", REFUSED)
def test_refuses_what_kubectl_refuses(bare_sandbox, tmp_path, name):
    path = write(tmp_path, REFUSED[name])
    with pytest.raises(CommandFailed):
        read_by_kubectl(bare_sandbox, path)
    with pytest.raises(ConfigError, match=r"objects\.yaml:\d+: "):
        read(path)
