"""What a team's type checker makes of their code."""

import subprocess
import sys

import pytest

from tests.support.paths import ROOT

PROGRAM = """\
from cdktf import TerraformStack, TerraformVariable

from constructs_lib.ack import EdgeCluster, EdgeNetwork, Workers
from constructs_lib.kinds import k8s
from constructs_lib.kinds.eksa.models.vsphere_machine_config import VSphereMachineConfigSpec
from constructs_lib.kinds.istio.models.virtual_service import HttpRoute, Retries


def build(stack: TerraformStack, variable: TerraformVariable) -> None:
    flag = variable.boolean_value
    retries = Retries(attempts=variable.number_value, retry_remote_localities=flag)
    HttpRoute(name=variable.string_value, retries=retries)
    HttpRoute(timout="5s")  # wrong
    Retries(attempts="3")  # wrong
    limits = k8s.ResourceRequirements(limits={"cpu": 1, "memory": "1Gi"})
    pod = k8s.PodSpec(containers=[k8s.Container(name="a", resources=limits, stdin=flag)])
    template = k8s.PodTemplateSpec(metadata=k8s.TemplateMetadata(labels={"a": "b"}), spec=pod)
    k8s.DeploymentSpec(selector=k8s.LabelSelector(), template=template, replicas=2)
    k8s.Container(name="a", image_pull_policy="Sometimes")  # wrong
    k8s.DeploymentSpec(template=template)  # wrong
    VSphereMachineConfigSpec(datastore="a", resource_pool="b", memory_mib=1, disk_gib=2)
    network = EdgeNetwork.existing(vswitch_ids=variable.list_value)
    workers = Workers(count=2, instance_types=["ecs.g7.xlarge"], key_name="ops")
    EdgeCluster(stack, "a", network=network, workers=workers, proxy_mode="ipvs")
    EdgeCluster(stack, "b", network=network, workers=workers, proxy_mode="ipv")  # wrong
    EdgeCluster(stack, "c", network=network, workers=workers, pod_cider="")  # wrong
"""


@pytest.mark.slow
def test_tokens_pass_and_wrong_names_and_types_do_not(tmp_path):
    (tmp_path / "team.py").write_text(PROGRAM)
    command = [sys.executable, "-m", "mypy", "--strict", tmp_path / "team.py"]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False).stdout
    flagged = {int(line.split(":")[1]) for line in output.splitlines() if ": error:" in line}
    wrong = {n for n, line in enumerate(PROGRAM.splitlines(), 1) if line.endswith("# wrong")}
    assert flagged == wrong, output
