"""Plans that real Terraform made with the stand-in alicloud provider."""

import json

from constructs_lib.review.plan import review_plan
from constructs_lib.terraform.engine import framework
from tests.support.ack import alicloud_stack, edge_cluster, workers

START = {"version": "1.32.1-aliyun.1", "pod_cidr": "10.99.0.0/16", "service_cidr": "172.16.0.0/16"}
LARGER = ["ecs.g7.2xlarge"]


def test_changes_to_edge_clusters(sandbox):
    sandbox.start_alicloud()

    def stack(**changes):
        stack = alicloud_stack(sandbox.app())
        secret = framework.TerraformVariable(stack, "password", sensitive=True).string_value
        for name in ("fine", "shrunk", "moved", "resized", "grown", "older", "gone", "login"):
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
            shrunk={"workers": workers(count=1)},
            moved={"pod_cidr": "10.98.0.0/16"},
            resized={"workers": workers(instance_types=LARGER)},
            grown={"workers": workers(count=3, instance_types=LARGER)},
            older={"version": "1.31.9-aliyun.1"},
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
        ("moved", ("error", "ack-ignored", "pod_cidr")),
        ("older", ("error", "ack-refused", "version")),
        ("resized", ("error", "ack-ignored", "worker_instance_types")),
        ("shrunk", ("error", "ack-refused", "worker_number")),
    ]
    assert "secret" not in repr(found)
