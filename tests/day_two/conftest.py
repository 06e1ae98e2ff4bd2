import pytest
from cdktf import TerraformStack

from constructs_lib.kubernetes import Kubeconfig, KubectlProvider, KubernetesProvider


@pytest.fixture(params=[KubernetesProvider, KubectlProvider], ids=lambda each: each.__name__)
def provider(request):
    return request.param


@pytest.fixture
def on_both(sandbox, provider):
    sandbox.provider = provider


@pytest.fixture
def stack(app):
    stack = TerraformStack(app, "shop")
    KubernetesProvider(stack, "k8s", access=Kubeconfig("~/.kube/config", context="shop"))
    return stack
