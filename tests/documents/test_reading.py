import copy
import pickle
import subprocess
import sys

import pytest
import yaml

from constructs_lib import ConfigError, Finding
from constructs_lib.documents import sources
from constructs_lib.kinds import parse
from constructs_lib.objects import read
from constructs_lib.objects.documents import locate

ROUTES = """\
# A comment.
---
kind: First
spec:
  hosts:
    - a
    - name: b
      port: 1
--- # another
kind: List
items:
  - kind: Second
    spec: {deep: 1}
"""


def errors(source):
    with pytest.raises(ConfigError) as raised:
        read(source)
    return [str(finding) for finding in raised.value.findings]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_document_knows_the_line_of_each_field(tmp_path, newline):
    path = tmp_path / "routes.yaml"
    path.write_bytes(ROUTES.replace("\n", newline).encode())
    first, second = read(path)
    assert (first.file, first.line_of(), second.line_of()) == (str(path), 3, 12)
    assert first.line_of(("spec", "hosts", 1, "port")) == 8
    assert first.line_of(("spec", "hosts", 1, "missing", "too")) == 7
    assert locate(Finding(("spec", "deep"), "x"), second).origin == f"{path}:13"
    assert locate(Finding((), "x"), dict(second)).origin == ""


def test_json_documents_know_their_lines():
    first, second = read('{"kind": "A"}\n\n{\n\t"kind": "B",\n\t"spec": {\n\t\t"x": 1}}')
    assert (first.line_of(), second.line_of(), second.line_of(("spec", "x"))) == (1, 3, 6)


@pytest.mark.parametrize("spelling", ["1.30", "1.31", "1.0", "0755", "1e3", "80"])
def test_a_typed_string_field_keeps_a_numbers_spelling(spelling):
    (document,) = read(
        f"apiVersion: v1\nkind: Namespace\nmetadata: {{name: a, labels: {{v: {spelling}}}}}"
    )
    assert parse(document).metadata.labels == {"v": spelling}


def test_documents_behave_as_plain_data():
    (document,) = read("a: &x {n: [1.30, 7]}\nb: *x\n".replace("n:", "k:"))
    plain = {"a": {"k": [1.3, 7]}, "b": {"k": [1.3, 7]}}
    assert yaml.safe_load(yaml.safe_dump(document)) == plain
    assert pickle.loads(pickle.dumps(document)) == plain
    assert copy.deepcopy(document).line_of(("b",)) == 2
    document["a"]["k"].clear()
    assert document["b"] == plain["b"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a: 1\nb:\n  c: 1\n  c: 2\n", "<text>:4: b.c: the key is given twice"),
        ("a: 1\n1: x\n'1': y\n", '<text>:3: ["1"]: the key is given twice'),
        ('{"a": {\n"b": 1,\n"b": 2}}', "<text>:3: a.b: the key is given twice"),
        ('{"a": 1}\n{"b": 1,\n"c" 2}', "<text>:3: not valid YAML"),
        ("a: 1\n---\nb:\n\tc: 1\n", "<text>:4: not valid YAML"),
        ("a: 1\nb: 'open\nc: 2\n", "<text>:2: not valid YAML"),
        ("a:\n  b: 1\n c: 2\n", "<text>:3: not valid YAML"),
        ("a: 1\nb: \x1b[0m\n", "<text>:2: not valid YAML: it has the control character U+001B"),
        ("a: 1\nhosts: [*example]\n", "<text>:2: hosts[0]: the alias has no finished anchor"),
        ("a: 1\n---\nrelease ready\n", "<text>:3: a document must be an object"),
        ("a:\xa01\n", "<text>:1: a no-break space follows a colon"),
        ("kind: List\nitems:\n- 1\n", "<text>:3: items[0]: must be an object"),
        ("a: 1\nname: {{ .Release.Name }}\n", "<text>:2: name: this looks like a template"),
        ("{{- if .Values.on }}\na: 1\n{{- end }}\n", "<text>:1: this looks like a template"),
        ("a:\n  b: 1\n  {{- toYaml . }}\nc: 1\n", "<text>:3: this looks like a template"),
        ("a: {{ .Values.x }}-web\n", "<text>:1: a: this looks like a template"),
    ],
)
def test_an_error_names_the_line(text, expected):
    (error,) = errors(text)
    assert error.startswith(expected)


def test_braces_inside_strings_are_not_templates():
    (rule,) = read('a: "{{ $labels.pod }}"\nb: |\n  {{ .Values.x }}\n')
    assert rule == {"a": "{{ $labels.pod }}", "b": "{{ .Values.x }}\n"}


def test_every_broken_document_is_reported_without_its_values():
    found = errors("a: hunter2\na: x\n---\nok: 1\n---\nb: 'hunter2\n")
    assert [error.split(": ")[0] for error in found] == ["<text>:2", "<text>:6"]
    assert "hunter2" not in "".join(found)


def test_folders_and_globs(tmp_path):
    (tmp_path / "sub").mkdir()
    for name in ("b.yml", "a.yaml", "c.json", "README.md", "sub/d.yaml", "e[1].yaml"):
        (tmp_path / name).write_text(f'{{"kind": "{name}"}}')

    def kinds(source):
        return [document["kind"] for document in read(source)]

    assert kinds(tmp_path) == kinds(f"{tmp_path}/*") == ["a.yaml", "b.yml", "c.json", "e[1].yaml"]
    assert kinds(f"{tmp_path}/**/?.yaml") == ["a.yaml", "sub/d.yaml"]
    assert kinds(f"{tmp_path}/e[1].yaml") == ["e[1].yaml"]


def test_sources_that_name_nothing(tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "install.yaml").write_bytes(b"a: 1\nb: caf\xe9\n")
    assert "the pattern matches no file" in errors(f"{tmp_path}/*.yml")[0]
    assert 'Did you mean "install.yaml"?' in errors(tmp_path / "instal.yaml")[0]
    assert "the folder has no .yaml" in errors(tmp_path / "empty")[0]
    assert "install.yaml:2: the file is not UTF-8" in errors(tmp_path / "install.yaml")[0]
    assert "not a bytes" in errors(b"a: 1")[0]


@pytest.mark.parametrize("text", ["a: " + "[" * 10**6, '{"a":' * 10**5, "a:\n" + "- " * 10**5])
def test_deep_nesting_is_refused(text):
    assert "nested more than 100 levels" in errors(text)[0]


def test_nesting_through_aliases_is_refused():
    chain = "".join(f"k{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(200))
    assert "nested more than 100 levels" in errors("k0: &a0 []\n" + chain)[0]


def test_an_alias_bomb_is_refused():
    levels = "".join(f"k{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(30))
    assert "aliases expand to more than 16 MiB" in errors("k0: &a0 x\n" + levels)[0]


def test_the_size_limit(tmp_path):
    path = tmp_path / "huge.yaml"
    with path.open("wb") as file:
        file.truncate(sources.MAX_BYTES + 1)
    assert errors(path) == [f"{path}: larger than 128 MiB, which is the limit. Split it."]
    path.write_text("text: " + "x" * 2**26)
    assert len(read(path)[0]["text"]) == 2**26


def test_reading_starts_no_node():
    code = "from constructs_lib.objects import read; import sys; read('a: 1'); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert "yaml" in loaded.stdout.split()
    assert "jsii" not in loaded.stdout.split()
