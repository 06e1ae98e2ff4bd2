import pytest
from cdktf import TerraformStack

from constructs_lib.kubernetes import Kubeconfig, KubectlProvider


@pytest.fixture
def sandbox(sandbox):
    sandbox.provider = KubectlProvider
    return sandbox


@pytest.fixture(params=["terraform", "tofu"])
def both_binaries(request, sandbox):
    sandbox.terraform.binary = request.param


@pytest.fixture
def stack(app):
    stack = TerraformStack(app, "shop")
    KubectlProvider(stack, "k8s", access=Kubeconfig("~/.kube/config"))
    return stack
