import pytest
from cdktf import TerraformStack

from constructs_lib.kubernetes import Kubeconfig, KubernetesProvider


@pytest.fixture
def stack(app):
    stack = TerraformStack(app, "mesh")
    KubernetesProvider(stack, "k8s", access=Kubeconfig("~/.kube/config"))
    return stack
