"""Kustomization, with the real kustomize and kubectl."""

import json
import re

import pytest
import yaml

from constructs_lib import ConfigError
from constructs_lib.kubernetes import Bundle, KubectlProvider, Kustomization, Manifest, Wait
from constructs_lib.testing import synth
from constructs_lib.testing.tools import program
from tests.support.objects import config_map, hook

TWO_OBJECTS = yaml.dump_all([config_map("a"), config_map("b")])


def test_the_new_config_comes_before_the_workload_and_the_old_one_goes_after(
    sandbox, on_both, examples
):
    overlay = examples / "overlays/production"

    def deploy():
        Kustomization(stack := sandbox.stack(), "web", overlay)
        return stack, sandbox.deploy(stack)

    deploy()
    file = overlay / "kustomization.yaml"
    file.write_text(file.read_text().replace("fast", "faster"))
    stack, output = deploy()

    events = r"(Creation c|Modif\w+ c|Modifying|Destroying)"
    pattern = rf"(?im)^kub\w+_manifest\.\w*?(configmap|deployment)\S*: {events}"
    assert [(kind.lower(), event[:8]) for kind, event in re.findall(pattern, output)] == [
        ("configmap", "Creation"),
        ("deployment", "Modifyin"),
        ("deployment", "Modifica"),
        ("configmap", "Destroyi"),
    ]
    assert sandbox.kubectl("get", "cm", "-ojsonpath={.items[*].data.MODE}") == "faster"
    sandbox.assert_plan_empty(stack)

    # The last object that goes last can go too.
    Manifest(stack := sandbox.stack(), "other", config_map("other"))
    sandbox.deploy(stack)
    assert sandbox.kubectl("get", "cm,deployments", "-oname").split() == ["configmap/other"]


@pytest.mark.live
def test_the_last_generated_config_can_go_from_behind_a_later_gate(sandbox, examples):
    sandbox.provider = KubectlProvider
    (folder := examples / "lone").mkdir()
    (folder / "objects.yaml").write_text(json.dumps(config_map("plain")))

    def build(**generators):
        settings = {"resources": ["objects.yaml"], **generators}
        (folder / "kustomization.yaml").write_text(json.dumps(settings))
        stack = sandbox.stack()
        wait = Wait.for_fields({"data.a": "*"})
        slow = Manifest(stack, "slow", config_map("slow") | {"data": {"a": "b"}}, wait=wait)
        made = Kustomization(stack, "web", folder, depends_on=slow)
        Manifest(
            stack, "user", config_map("user") | {"data": {"of": str(generators)}}, depends_on=made
        )
        return stack

    sandbox.deploy(build(configMapGenerator=[{"name": "settings", "literals": ["a=b"]}]))
    sandbox.deploy(stack := build())
    sandbox.assert_plan_empty(stack)
    names = sandbox.kubectl("get", "cm", "-ojsonpath={.items[*].metadata.name}")
    assert names == "plain slow user"


def test_that_order_is_given_up_where_it_would_endanger_a_job(stack, examples):
    job = Manifest(stack, "job", hook("migrate", ""))
    made = Kustomization(stack, "web", examples / "overlays/production", depends_on=job)

    output = synth(stack)
    output.assert_warning("it waits for shop/job, which can be replaced")
    assert "lifecycle" not in output.resources[made.find("ConfigMap").address]


@pytest.mark.live
def test_kubectl_stands_in_for_kustomize(stack, examples, monkeypatch):
    monkeypatch.setenv("PATH", str(program("kubernetes", "kubectl").parent))
    made = Kustomization(stack, "web", examples / "overlays/production", namespace="store")
    assert made.find("Deployment/store/web").body["spec"]["replicas"] == 3


def test_mistakes(stack, examples, monkeypatch):
    overlay = examples / "overlays/production"
    with pytest.raises(ConfigError, match=re.escape("Use Kustomization(scope, id, folder)")):
        Bundle(stack, "web", overlay)
    with pytest.raises(ConfigError, match="is not a folder"):
        Kustomization(stack, "web", overlay / "kustomization.yaml")
    (examples / "overlays/base/web.yaml").unlink()
    with pytest.raises(ConfigError, match=r"shop/web: kustomize failed: .*web\.yaml"):
        Kustomization(stack, "web", overlay)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ConfigError, match="needs the program kustomize or kubectl"):
        Kustomization(stack, "web", overlay)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (TWO_OBJECTS.encode("utf-16"), "is UTF-16"),
        (TWO_OBJECTS.replace("\n", "\r").encode(), ".* end in CR alone"),
        (b"# nothing\n", "holds no objects"),
    ],
    ids=["utf-16", "cr", "emptied"],
)
def test_a_file_of_which_kustomize_would_drop_objects(stack, examples, content, cause):
    file = examples / "overlays/base/more.yaml"
    file.write_bytes(content)
    listing = file.with_name("kustomization.yaml")
    settings = yaml.safe_load(listing.read_text())
    listing.write_text(json.dumps(settings | {"resources": [*settings["resources"], "more.yaml"]}))
    with pytest.raises(ConfigError, match=rf"overlays/base/more\.yaml: {cause}"):
        Kustomization(stack, "web", examples / "overlays/production")
