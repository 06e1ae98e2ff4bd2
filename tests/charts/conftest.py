import os
import shutil

import pytest

from constructs_lib.kubernetes import KubectlProvider
from constructs_lib.testing.tools import program
from tests.support.paths import ROOT


@pytest.fixture
def stack_options():
    return {"provider": KubectlProvider}


@pytest.fixture(autouse=True)
def programs(monkeypatch, tmp_path):
    folders = [str(program(name).parent) for name in ("helm", "kustomize")]
    monkeypatch.setenv("PATH", os.pathsep.join([*folders, os.environ["PATH"]]))
    for name in ("CONSTRUCTS_LIB_CACHE", "HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path / name))


@pytest.fixture
def examples(tmp_path):
    return shutil.copytree(ROOT / "examples", tmp_path / "examples")


@pytest.fixture
def chart(examples):
    """Adds a template or another file to the example chart."""

    def with_file(text="", name="templates/more.yaml"):
        path = examples / "charts/shop" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        return examples / "charts/shop"

    return with_file
