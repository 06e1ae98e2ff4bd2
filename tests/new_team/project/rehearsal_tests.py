"""Another team's construct and the stand-ins, from installed packages alone."""

from cdktf import TerraformStack

from constructs_lib.ack import AlicloudProvider, EdgeNetwork
from team_constructs import StatusPage


def test_a_construct_from_a_wheel_deploys(sandbox):
    StatusPage(stack := sandbox.stack(), "status", message="Closed today")
    sandbox.deploy(stack)
    assert sandbox.get("cm", "status-page")["data"] == {"index.html": "Closed today"}
    assert sandbox.exists("deployment", "status-page")


def test_the_cloud(sandbox, alicloud):
    AlicloudProvider(stack := TerraformStack(sandbox.app(), "cloud"), "alicloud", region="cn-a")
    EdgeNetwork(stack, "network", cidr="10.4.0.0/16")
    sandbox.deploy(stack)
    assert "create alicloud_vpc" in alicloud.journal()


def test_the_controllers(eks_anywhere, openyurt):
    openyurt.run_once()
    assert eks_anywhere.objects() == {}
