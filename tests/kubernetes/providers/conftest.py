import pytest

from constructs_lib.kubernetes import KubectlProvider


@pytest.fixture
def stack_options():
    return {"provider": KubectlProvider}


@pytest.fixture
def sandbox(sandbox):
    sandbox.provider = KubectlProvider
    return sandbox
