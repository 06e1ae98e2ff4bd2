import pytest
from cdktf import TerraformStack

from constructs_lib.kubernetes import Kubeconfig, KubectlProvider


@pytest.fixture
def sandbox(sandbox):
    sandbox.provider = KubectlProvider
    return sandbox


@pytest.fixture
def stack(app):
    stack = TerraformStack(app, "shop")
    KubectlProvider(stack, "k8s", access=Kubeconfig("~/.kube/config"))
    return stack
