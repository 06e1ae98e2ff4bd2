"""A team's own rules and patches."""

import os

import pytest
from constructs import Construct

from constructs_lib import ConfigError, Finding
from constructs_lib.asm import Canary
from constructs_lib.eksa import ManagementCluster
from constructs_lib.kinds import k8s
from constructs_lib.kubernetes import (
    Bundle,
    HelmChart,
    KubectlProvider,
    Manifest,
    add_patches,
    add_rule,
    declare_existing,
    exempt_from_rule,
)
from constructs_lib.objects import ObjectMeta
from constructs_lib.testing import synth
from constructs_lib.testing.tools import program
from tests.support.bundles import EXISTING
from tests.support.objects import config_map, deployment
from tests.support.paths import SAMPLES
from tests.support.releases import LEDGER, copy_of_ledger, ledger
from tests.support.stacks import refused as stops

TEAM = {"metadata": {"labels": {"team": "till"}}}


@pytest.fixture
def stack(new_stack, monkeypatch):
    monkeypatch.setenv("PATH", str(program("helm").parent), prepend=os.pathsep)
    return new_stack(provider=KubectlProvider)


def has_team(manifest):
    if "team" not in manifest["metadata"].get("labels", {}):
        yield Finding(("metadata", "labels"), "needs a team")


def of_every_source(stack):
    Manifest(stack, "typed", k8s.ConfigMap(metadata=ObjectMeta(name="typed")))
    Bundle(stack, "yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: yaml\n")
    HelmChart(stack, "chart", chart=LEDGER, select="Deployment")
    Canary(stack, "canary", host="cart", weights={"v1": 100})
    ManagementCluster(stack, "management", config=SAMPLES / "eksa/docker.yaml")


def refused(stack):
    with pytest.raises(ConfigError) as error:
        synth(stack)
    return str(error.value).splitlines()


def test_a_rule_sees_every_final_object_and_one_can_be_exempt(app, stack):
    of_every_source(stack)
    release = ledger(stack)
    Manifest(stack, "late", config_map("late")).add_override("manifest.metadata.labels.team", "a")
    exempt_from_rule(Manifest(stack, "old", config_map("old")), has_team, reason="It is going.")
    exempt_from_rule(release, has_team, reason="Helm's own.", select="ConfigMap")
    add_rule(app, has_team)

    lines = refused(stack)
    assert {line.split("/")[1].split(":")[0] for line in lines} == {
        "typed",
        "yaml",
        "chart",
        "canary",
        "management",
        "db",
    }
    assert (
        "shop/yaml/ConfigMap_default_yaml: <text>:3: ConfigMap default/yaml: "
        "metadata.labels: needs a team (rule has_team) [team-rule]" in lines
    )
    assert any("shop/db/release: ledger/templates/objects.yaml:" in line for line in lines)
    assert not any("ConfigMap shop/" in line for line in lines)


def test_patches_reach_every_source_but_a_release_and_the_nearest_wins(app, stack):
    add_patches(app, {"*": TEAM})
    add_rule(stack, has_team)
    of_every_source(stack)
    add_patches(team := Construct(stack, "team"), {"Deployment": {"spec": {"replicas": 3}}})
    add_patches(team, {"*/web": {"metadata": {"labels": {"team": "web"}}}})
    wrong = deployment("web")
    wrong["spec"]["replicas"] = "many"
    body = Manifest(team, "web", wrong).body
    assert (body["spec"]["replicas"], body["metadata"]["labels"]["team"]) == (3, "web")
    exempt_from_rule(ledger(stack), has_team, reason="No patch reaches it.")
    stops(stack, "patch-not-applied").assert_warning("add_patches cannot reach a release's objects")


def test_a_release_meets_the_clusters_judges(stack, tmp_path):
    queue = "apiVersion: example.com/v1\nkind: Queue\nmetadata: {name: a}\nspec:\n  topic: A\n"
    declare_existing(stack, EXISTING)
    ledger(stack, chart=copy_of_ledger(tmp_path, queue=queue))
    assert "queue.yaml:5: Queue shop/a: spec.topic: must match" in refused(stack)[0]


def test_mistakes(stack):
    made = Manifest(stack, "a", config_map("a"))
    with pytest.raises(ConfigError, match="default/a was declared earlier, by shop/a"):
        add_patches(stack, {"ConfigMap": TEAM})
    with pytest.raises(ConfigError, match="reason: must say why"):
        exempt_from_rule(made, has_team, reason=" ")
    add_patches(stack, {"Deployment": {"metadata": {"namespace": "other"}}})
    with pytest.raises(ConfigError, match=r"shop/b: .*a patch would make it Deployment other/"):
        Manifest(stack, "b", deployment())
    add_rule(stack, lambda each: each["spec"])
    add_rule(stack, lambda each: bool(each.clear()))
    raised, returned = refused(stack)
    assert f"raised KeyError 'spec' at {__file__}:" in raised and "returned a bool" in returned
    assert made.body["kind"] == "ConfigMap"
