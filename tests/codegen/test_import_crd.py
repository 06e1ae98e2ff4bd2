"""`constructs-lib import-crd`, and its kinds in Manifest and Bundle."""

import functools
import http.server
import io
import json
import sys
import threading

import pytest
from cdktf import TerraformStack

from constructs_lib import ConfigError
from constructs_lib.cli import main
from constructs_lib.kubernetes import Bundle, Kubeconfig, KubernetesProvider, Manifest
from constructs_lib.objects import ObjectMeta, read
from constructs_lib.testing import synth
from tests.codegen.crds import NUMBER, TEXT, crd, record


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run the command in `tmp_path` with CRDs on standard input. Gives its exit code and text."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, crds=()):
        text = "\n---\n".join(map(json.dumps, crds))
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        monkeypatch.setattr(sys, "argv", ["constructs-lib", "import-crd", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, capsys.readouterr().err

    return run


def files_in(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.is_file()}


def test_published_crds_are_typed_in_manifest_and_bundle(run, load, upstream, app, tmp_path):
    assert run(upstream / "bundles", "-o", "vendor_kinds")[0] == 0
    kinds = load("vendor_kinds")
    pool = load("vendor_kinds.ip_address_pool").IPAddressPoolSpec(addresses=["192.0.2.0/24"])
    stack = TerraformStack(app, "lb")
    KubernetesProvider(stack, "k8s", access=Kubeconfig(tmp_path / "unused"))
    peer = "apiVersion: metallb.io/%s\nkind: BGPPeer\nmetadata: {name: %s}\nspec: {myASN: 1, %s}"

    Manifest(stack, "pool", kinds.IPAddressPool(metadata=ObjectMeta(name="a"), spec=pool))
    Bundle(stack, "peer", peer % ("v1beta2", "b", "peerASN: 2, peerAddress: 192.0.2.1"))
    with pytest.raises(
        ConfigError, match=r'spec\.peerAdress: unknown field. Did you mean "peerAdd'
    ):
        Bundle(stack, "typo", peer % ("v1beta2", "c", "peerAdress: 192.0.2.1"))

    defined = [d for d in read(upstream / "bundles") if d["kind"] == "CustomResourceDefinition"]
    assert {each["spec"]["names"]["kind"] for each in defined} <= set(kinds.__all__)
    output = synth(stack)
    assert output.find("IPAddressPool", "a", "default")["spec"] == {"addresses": ["192.0.2.0/24"]}
    assert output.find("BGPPeer", "b", "default")["spec"]["peerASN"] == 2


def test_a_url_is_a_source(run, tmp_path):
    (tmp_path / "crd.json").write_text(json.dumps(crd()))
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()

        assert run(f"http://127.0.0.1:{server.server_port}/crd.json")[0] == 0
    assert set(files_in(tmp_path / "crd_kinds")) == {"__init__.py", "widget.py"}


def test_a_later_import_keeps_other_kinds_and_drops_a_version_that_is_gone(run, load, tmp_path):
    run("-", crds=[crd(v1=record({"a": NUMBER}), v1beta1=record({"a": TEXT}))])
    run("-", "--kind", "Gadget", crds=[crd("Gadget"), crd("Unwanted")])
    before = files_in(tmp_path / "crd_kinds")

    code, text = run("-", "--check", crds=[crd()])
    assert (code, "widget_v1beta1.py: is stale" in text) == (1, True)
    assert files_in(tmp_path / "crd_kinds") == before

    assert run("-", crds=[crd()]) == (0, "crd_kinds: Widget\n")
    assert run("-", "--check", crds=[crd()]) == (0, "")
    assert load("crd_kinds").__all__ == ["Gadget", "Widget"]


def without(path, document):
    del functools.reduce(lambda value, key: value[key], path[:-1], document)[path[-1]]
    return document


@pytest.mark.parametrize(
    ("arguments", "crds", "message"),
    [
        ([], [{"apiVersion": "v1", "kind": "Namespace"}], "has no CustomResourceDefinition"),
        ([], [{**crd(), "apiVersion": "apiextensions.k8s.io/v1beta1"}], "apiVersion: must be"),
        ([], [without(("spec", "scope"), crd())], "<stdin>:1: CustomResourceDefinition widgets."),
        ([], [without(("spec", "versions", 0, "schema"), crd())], "openAPIV3Schema: required"),
        ([], [crd("A(); B")], "spec.names.kind: must be letters and digits"),
        ([], [crd("Good"), crd(v1=record({"a": {"type": "text"}}))], "Widget v1: spec.a: its type"),
        ([], [crd(v1={"type": "object", "properties": ["a"]})], "not valid OpenAPI"),
        ([], [crd(v1=record({"a": {**NUMBER, "minimum": "low"}}))], "not valid OpenAPI"),
        ([], [crd(), crd(v1=TEXT)], "Widget is defined twice, differently"),
        ([], [crd(), crd(group="other.test")], "Import each group into a folder of its own"),
        (["--kind", "Widgte"], [crd()], 'Did you mean "Widget"?'),
        (["-o", "my-kinds"], [crd()], "Python cannot import my-kinds"),
    ],
)
def test_bad_input_is_explained_and_writes_nothing(run, tmp_path, arguments, crds, message):
    code, text = run("-", *arguments, crds=crds)

    assert (code, message in text) == (2, True), text
    assert list(tmp_path.iterdir()) == []


def test_a_hand_written_file_is_never_overwritten(run, tmp_path):
    (tmp_path / "crd_kinds").mkdir()
    (tmp_path / "crd_kinds/__init__.py").write_text("mine = 1\n")

    code, text = run("-", crds=[crd()])

    assert (code, "__init__.py: exists, and was not generated" in text) == (2, True)
    assert files_in(tmp_path / "crd_kinds") == {"__init__.py": "mine = 1\n"}


def test_a_file_in_the_folders_place_is_reported(run, tmp_path):
    (tmp_path / "crd_kinds").write_text("")

    code, text = run("-", crds=[crd()])

    assert (code, "cannot be written" in text) == (2, True)


def test_an_imported_kind_deploys_against_the_crd_that_it_came_from(
    run, load, upstream, bare_sandbox
):
    source = upstream / "bundles/metallb-native.yaml"
    run(source, "--kind", "IPAddressPool")
    bare_sandbox.install_crds(
        [d for d in read(source) if d["metadata"]["name"] == "ipaddresspools.metallb.io"]
    )
    spec = {"addresses": ["192.0.2.0/24"], "avoid_buggy_ips": True}
    stack = bare_sandbox.stack()
    Manifest(stack, "pool", load("crd_kinds").IPAddressPool(metadata={"name": "a"}, spec=spec))

    bare_sandbox.deploy(stack)

    live = bare_sandbox.get("ipaddresspool", "a")["spec"]
    assert (live["addresses"], live["avoidBuggyIPs"]) == (spec["addresses"], True)
    bare_sandbox.assert_plan_empty(stack)
