import pytest
from cdktf import TerraformStack

from constructs_lib.ack import AlicloudProvider


@pytest.fixture
def cloud(sandbox):
    """The stand-in's cloud, with the stand-in offered to the sandbox's Terraform."""
    return sandbox.start_alicloud()


@pytest.fixture
def stack(app):
    stack = TerraformStack(app, "edge")
    AlicloudProvider(stack, "alicloud", region="cn-hangzhou")
    return stack
