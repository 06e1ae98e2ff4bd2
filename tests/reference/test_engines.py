"""The library builds on cdktf or on cdktn, whichever the app uses."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.support.paths import ROOT


def python(folder, *arguments, **environment):
    return subprocess.run(
        [sys.executable, *arguments],
        cwd=folder,
        env={**os.environ, **environment},
        capture_output=True,
        text=True,
        check=False,
    )


def synthesize_reference(folder, engine):
    """Port the app as a user would: by renaming its imports."""
    for name in ("stacks", "examples"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("main.py", "cdktf.json"):
        shutil.copy(ROOT / name, folder)
    for path in folder.rglob("*.py") if engine == "cdktn" else ():
        source = path.read_text().replace("from cdktf_cdktf_provider", "from cdktn_provider")
        path.write_text(source.replace("from cdktf ", "from cdktn "))
    result = python(folder, "-c", "import main, sys; print({'cdktf', 'cdktn'} & set(sys.modules))")
    assert result.stdout.strip() == str({engine}), result.stderr
    stacks = {}
    for path in folder.glob("cdktf.out/stacks/*/cdk.tf.json"):
        stack = json.loads(path.read_text().replace(str(folder), ""))
        stacks[path.parent.name] = {key: value for key, value in stack.items() if key != "//"}
    return stacks


@pytest.mark.slow
def test_the_reference_app_is_the_same_on_both(tmp_path):
    on_cdktf = synthesize_reference(tmp_path / "cdktf", "cdktf")
    assert len(on_cdktf) == 11
    assert synthesize_reference(tmp_path / "cdktn", "cdktn") == on_cdktf


MIXED = """
from constructs_lib.kubernetes import Kubeconfig, KubernetesProvider
from cdktn import App, TerraformStack
app = App()
KubernetesProvider(TerraformStack(app, "mesh"), "k8s", access=Kubeconfig("~/config"))
app.synth()
"""


@pytest.mark.parametrize(
    ("chosen", "message"),
    [
        ("", "ConfigError: stack mesh is built on cdktn, but constructs_lib is built on"),
        ("pulumi", 'CONSTRUCTS_LIB_ENGINE: must be "cdktf" or "cdktn"'),
        ("cdktn", None),
    ],
)
def test_a_mix_is_refused_and_the_variable_settles_it(tmp_path, chosen, message):
    result = python(tmp_path, "-c", MIXED, CONSTRUCTS_LIB_ENGINE=chosen)
    assert message in result.stderr if message else result.returncode == 0, result.stderr
