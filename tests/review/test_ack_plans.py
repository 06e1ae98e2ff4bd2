"""Plans that real Terraform made with the stand-in alicloud provider."""

import json

from constructs_lib.kubernetes import Warnings, lift_protection
from constructs_lib.review.plan import review_plan
from constructs_lib.terraform.engine import framework
from tests.support.ack import alicloud_stack, edge_cluster, workers

START = {"version": "1.32.1-aliyun.1", "pod_cidr": "10.99.0.0/16", "service_cidr": "172.16.0.0/16"}
LARGER = ["ecs.g7.2xlarge"]


def test_changes_to_edge_clusters(sandbox):
    sandbox.start_alicloud()

    def stack(**changes):
        # Or the plan would fail by itself, and leave nothing to review.
        lift_protection(stack := alicloud_stack(sandbox.app()))
        Warnings.of(stack).lower("ack-ignored")
        secret = framework.TerraformVariable(stack, "password", sensitive=True).string_value
        for name in ("fine", "resized", "grown", "gone", "login"):
            options = {"name": name, **START}
            if name == "login":
                options["workers"] = workers(key_name=None, password=secret)
            if (change := changes.get(name, {})) is not None:
                edge_cluster(stack, name, **{**options, **change})
        return stack

    sandbox.terraform.variables["password"] = "First-secret-1"
    sandbox.deploy(stack())
    sandbox.terraform.variables["password"] = "Second-secret-2"
    plan = sandbox.plan(
        stack(
            fine={"workers": workers(count=3), "version": "1.33.1-aliyun.1", "tags": {"a": "b"}},
            resized={"workers": workers(instance_types=LARGER)},
            grown={"workers": workers(count=3, instance_types=LARGER)},
            gone=None,
        )
    )
    found = review_plan(json.dumps(plan.json))
    names = [each.address.partition(".")[2].partition("_")[0] for each in found]
    summary = [(f.finding.severity, f.finding.code, *f.finding.path) for f in found]
    assert list(zip(names, summary, strict=True)) == [
        ("gone", ("error", "delete")),
        ("grown", ("warning", "ack-ignored", "worker_instance_types")),
        ("login", ("error", "ack-ignored", "password")),
        ("resized", ("error", "ack-ignored", "worker_instance_types")),
    ]
    assert "secret" not in repr(found)
