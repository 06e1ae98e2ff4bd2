"""A program for format version 3, with each helper resource that it can make.

`python -m tests.upgrade.format_3` with commit 3ec99b3's library on the path wrote the folder
`format-3`. Neither may change: together they are what users have deployed.
"""

import json
import shutil
import tempfile
from datetime import timedelta
from pathlib import Path

from cdktf import App, Fn, TerraformStack

from constructs_lib.apps import WebService
from constructs_lib.eksa import Readiness, WorkloadCluster
from constructs_lib.kubernetes import Bundle, HelmRelease, Kubeconfig, Manifest, Wait
from constructs_lib.testing import synth
from tests.upgrade import format_2
from tests.upgrade.format_1 import _CLUSTER, KUBECONFIG

RECORDED = Path(__file__).with_name("format-3")
_LEDGER = Path(__file__).parents[2] / "examples/charts/ledger"


def declare(stack, access, keys=("a", "b")):
    format_2.declare(stack, access, keys)
    WebService(stack, "front", image="front:1", port=8080, wait=False).autoscale(2, 10)
    password = Fn.tostring(stack.node.find_child("password").value)
    HelmRelease(
        stack,
        "db",
        chart=_LEDGER,
        namespace="ledger",
        create_namespace=True,
        values={"password": password},
        wait=False,
    )
    brief = Readiness(timeout=timedelta(minutes=1), stable_for=timedelta(0))
    config = _CLUSTER.replace("name: dev", "name: waited")
    WorkloadCluster(stack, "waited", config=config, management="mgmt", wait=brief)
    first = Manifest(
        stack,
        "first",
        format_2._config("first", keys),
        provider=stack.node.find_child("second"),
        wait=Wait.for_fields({"data.a": "1"}),
    )
    Bundle(
        stack,
        "generated",
        [format_2._config("generated-2456789bcd", "a")],
        provider=stack.node.find_child("second"),
        depends_on=first,
    )
    return stack


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        recorded = TerraformStack(App(outdir=folder, stack_traces=False), "test")
        output = synth(declare(recorded, Kubeconfig(KUBECONFIG, context="sandbox")))
        shutil.copytree(output.folder, RECORDED)
    text = json.dumps(output.with_state_in(Path()), indent=1) + "\n"
    (RECORDED / "cdk.tf.json").write_text(text)
