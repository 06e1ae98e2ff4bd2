"""The command's input, output and exit codes, on small plans in Terraform's format."""

import io
import json
import subprocess
import sys

import pytest

from constructs_lib.cli import main
from tests.support.eksa import group, sample

NAMESPACE = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "shop"}}
ADDRESS = "kubernetes_manifest.it"


def change(actions, before=None, after=None, address=ADDRESS, **more):
    sides = {
        side: manifest and {"manifest": manifest, "object": manifest}
        for side, manifest in (("before", before), ("after", after))
    }
    return {
        "address": address,
        "mode": "managed",
        "type": "kubernetes_manifest",
        "change": {"actions": actions, **sides, **more},
    }


def plan(*changes, **fields):
    return json.dumps({"format_version": "1.2", "resource_changes": changes, **fields})


DELETION = plan(change(["delete"], NAMESPACE))


@pytest.fixture
def run(monkeypatch, capsys):
    def run(text, *arguments):
        data = text if isinstance(text, bytes) else text.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        monkeypatch.setattr(sys, "argv", ["constructs-lib", "check-plan", *(arguments or ["-"])])
        with pytest.raises(SystemExit) as exit:
            main()
        return exit.value.code, *capsys.readouterr()

    return run


def test_a_finding_as_text(run):
    assert run(DELETION) == (
        1,
        f"error: {ADDRESS}: Namespace shop: the plan deletes the namespace, with everything in it. "
        "To keep it, release() it. [delete]\n",
        "1 error, 0 warnings, 0 allowed. To accept one, pass --allow CODE:ADDRESS.\n",
    )


def test_findings_as_json_from_several_files(run, tmp_path):
    path = tmp_path / "plan.json"
    path.write_text(DELETION, encoding="utf-16")
    code, out, _ = run(plan(), "-", str(path), "--format", "json", "--allow", "other.x")
    report = json.loads(out)
    assert (code, report["errors"], report["unused_allow"]) == (1, 1, ["other.x"])
    (finding,) = report["findings"]
    expected = {"file": str(path), "address": ADDRESS, "code": "delete", "allowed": False}
    assert expected.items() <= finding.items()


@pytest.mark.parametrize(
    ("allowance", "code"),
    [(ADDRESS, 0), (f"delete:{ADDRESS}", 0), (f"replace:{ADDRESS}", 1), (ADDRESS[:-1], 1)],
)
def test_allowing_by_address(run, allowance, code):
    result, out, err = run(DELETION, "-", "--allow", allowance)
    assert result == code
    assert out.startswith("error" if code else "allowed")
    assert ("matches no finding" in err) == bool(code)


def test_a_warning_fails_only_when_strict(run):
    live, declared = sample("w01", {"workers.0.labels": {"a": "b"}})[0], sample("w01")[0]
    text = plan(change(["update"], live, declared, importing={"id": "x"}))
    assert [run(text, "-", *flags)[0] for flags in ((), ("--strict",))] == [0, 1]


@pytest.mark.parametrize("actions", [["forget"], ["no-op"], ["update"]])
def test_what_deletes_nothing_passes(run, actions):
    assert run(plan(change(actions, NAMESPACE, NAMESPACE)))[0] == 0


def test_a_rename_to_an_adopted_address(run):
    note = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}}
    adopted = change(["update"], note, note, "kubernetes_manifest.new", importing={"id": "x"})
    code, out, _ = run(plan(change(["delete"], note), adopted))
    assert code == 1 and "appears again at kubernetes_manifest.new" in out


@pytest.mark.parametrize("output_format", ["text", "json"])
def test_what_is_marked_sensitive_is_never_printed(run, output_format):
    old = sample("w01", {"/metadata.name": "hush-name", "workers.1": group("hush-group")})[0]
    new = sample("w01", {"/metadata.name": "hush-name", "kubernetesVersion": "1.40"})[0]
    new["spec"]["proxyConfiguration"] = {"httpProxy": "http://me:hush@proxy:1"}
    text = plan(change(["update"], old, new, before_sensitive={"manifest": True}))
    code, out, err = run(text, "-", "--format", output_format)
    assert code == 1 and "drop-worker-group" in out and "eksa-version-skew" in out
    assert "hush" not in out + err and "1.33" not in out


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (b"PK\x03\x04\xff", "a binary plan"),
        ('{"password": "hush"', "not JSON"),
        ('{"@level": "info"}\n{"@level": "info"}', "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("[]", "not a plan"),
        ('{"format_version": "1.0", "values": {}}', "not a plan"),
        (plan(format_version="2.0"), "format_version"),
        (plan(errored=True), "planning failed"),
        (plan({"address": "hush"}), "malformed"),
        (plan(change(["delete"], "hush")), "malformed"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input(run, text, message):
    code, out, err = run(text)
    assert (code, out) == (2, "")
    assert err.startswith("error: <stdin>: ") and message in err and "hush" not in err


def test_odd_values_inside_a_plan_do_not_crash(run):
    cluster = sample("w01")[0]
    for odd in (None, 7, "text", [None], {"a": []}):
        for field in ("metadata", "spec", "kind", "apiVersion"):
            broken = {**cluster, field: odd}
            pairs = ((cluster, broken), (broken, cluster))
            assert run(plan(*(change(["update"], *p, after_unknown=odd) for p in pairs)))[0] in (
                0,
                1,
            )
        typed = {**change(["delete"]), "type": "kubernetes_secret"}
        typed["change"]["before"] = {"metadata": [{"name": odd, "namespace": odd}]}
        assert run(plan(typed))[0] == 0


def test_a_missing_file(run, tmp_path):
    code, _, err = run("", str(tmp_path / "none.json"))
    assert code == 2 and "none.json: cannot be read" in err


def test_it_needs_no_node():
    command = [sys.executable, "-X", "importtime", "-m", "constructs_lib.cli", "check-plan", "-"]
    done = subprocess.run(command, input=DELETION, capture_output=True, text=True, env={"PATH": ""})
    assert done.returncode == 1 and "[delete]" in done.stdout
    assert "jsii" not in done.stderr
