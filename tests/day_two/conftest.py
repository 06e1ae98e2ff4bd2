import pytest
from cdktf import TerraformStack

from constructs_lib.kubernetes import Kubeconfig, KubernetesProvider


@pytest.fixture
def new_stack(app):
    def new_stack(name="shop", provider=KubernetesProvider, context="shop"):
        stack = TerraformStack(app, name)
        provider(stack, "k8s", access=Kubeconfig("~/.kube/config", context=context))
        return stack

    return new_stack


@pytest.fixture
def stack(new_stack):
    return new_stack()


@pytest.fixture
def either_stack(new_stack, provider):
    return new_stack(provider=provider)
