"""Versions and images, and what a plan does to machines."""

import json

import pytest

from constructs_lib import ConfigError
from constructs_lib.eksa import WorkloadCluster
from constructs_lib.kinds.eksa.config import check_config
from constructs_lib.review.plan import review_plan
from constructs_lib.testing import synth
from tests.support.eksa import PROVIDERS, sample
from tests.support.plans import change, shown
from tests.support.stacks import refused

INEXACT = "not counting what is autoscaled or not known yet"
EVERY_MACHINE = f"2 control-plane, 3 etcd and 1 worker machines, {INEXACT}"


def plan_of(old, new):
    changes = []
    for index, (before, after) in enumerate(zip(old, new or [None] * len(old), strict=True)):
        action = "no-op" if before == after else "update" if after else "delete"
        changes.append(entry := change(before, after, [action], f"kubernetes_manifest.a{index}"))
        for side in filter(None, (entry["change"]["before"], entry["change"]["after"])):
            side["object"] = side["manifest"]
    return {"format_version": "1.2", "resource_changes": changes}


def codes(plan):
    return {each.finding.code for each in review_plan(json.dumps(plan))}


@pytest.mark.parametrize("name", [each for each in PROVIDERS if each != "docker"])
def test_a_new_version_on_the_same_image_is_a_finding(stack, new_stack, name):
    given = {"Machine:amiID": "ami-1"} if name == "snow" else {}
    old, new = sample(name, given), sample(name, {**given, "kubernetesVersion": "1.34"})
    WorkloadCluster(stack, name, config=old, management="mgmt").upgrade("1.34")
    careful = new_stack("careful", context="other")
    image = "https://example.com/1-34.gz" if name == "metal" else "os-1-34"
    WorkloadCluster(careful, name, config=old, management="mgmt").upgrade("1.34", image=image)

    refused(stack, "eksa-same-image")
    assert "eksa-same-image" in codes(plan_of(old, new))
    if name != "snow":
        assert "eksa-image-version" in {finding.code for _, finding in check_config(new)}
    assert "image" not in " ".join(synth(careful).warnings)


@pytest.mark.parametrize(
    ("edits", "said", "found"),
    [
        ({"Machine:numCPUs": 16}, f"replaces {EVERY_MACHINE}", set()),
        (
            {"cp.count": 3, "workers.0.count": 0},
            "removes 1 worker machine; adds 1 control-plane machine",
            set(),
        ),
        (
            {"workers.0.count": 0, "workers.1": None},
            f"removes 1 worker machine, {INEXACT}",
            {"last-workers", "drop-worker-group"},
        ),
        (None, f"removes {EVERY_MACHINE}", {"delete"}),
    ],
)
def test_a_review_counts_machines_by_role(edits, said, found):
    plan = plan_of(sample("vsphere"), edits and sample("vsphere", edits))
    assert shown(plan).splitlines()[0] == f"vsphere: {said}"
    assert json.loads(shown(plan, "json"))["machines"][0]["text"] == said
    assert codes(plan) == found


def test_a_pools_machines():
    def pool(name, before, after):
        sides = [
            {"node_pool_name": name, "cluster_id": "c1", "desired_size": n} for n in (before, after)
        ]
        actions = ["no-op" if before == after else "update"]
        entry = {"actions": actions, "before": sides[0], "after": sides[1]}
        kind = "alicloud_cs_kubernetes_node_pool"
        return {"address": f"{kind}.{name}", "type": kind, "change": entry}

    some, none = (
        {"format_version": "1.2", "resource_changes": [pool("a", "3", "0"), pool("b", n, n)]}
        for n in "10"
    )
    assert shown(some).splitlines()[0] == "a: removes 3 worker machines"
    assert (codes(some), codes(none)) == (set(), {"last-workers"})


def test_a_control_plane_scales_as_a_worker_group_does(stack):
    cluster = WorkloadCluster(stack, "w01", config=sample("w01")).scale("control-plane", 5)
    assert cluster.manifest.body["spec"]["controlPlaneConfiguration"]["count"] == 5
    with pytest.raises(ConfigError, match="odd"):
        cluster.scale("control-plane", 4)
