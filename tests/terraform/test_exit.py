"""The library skips Python's collections at exit, unless they have something to finalize."""

import subprocess
import sys

import pytest

APP = """
import atexit, gc
atexit.register(lambda: print("skipped" if gc.get_freeze_count() > frozen else "collected"))
frozen = gc.get_freeze_count()
{before}
from cdktf import App, TerraformStack
from constructs_lib.kubernetes import Kubeconfig, KubectlProvider

def lines(file=open):
    try:
        yield
    finally:
        file("out", "w").write("kept")

app = App()
stack = TerraformStack(app, "shop")
KubectlProvider(stack, "k8s", access=Kubeconfig("~/config"))
app.synth()
{after}
"""


@pytest.mark.parametrize(
    ("before", "after", "ending"),
    [
        ("", 'with open("out", "w") as file: file.write("kept")', "skipped"),
        ('file = open("out", "w"); atexit.register(lambda: file.write("kept"))', "", "collected"),
        ("", 'stack.log = open("out", "w"); stack.log.write("kept")', "collected"),
        ("", "pending = lines(); next(pending)", "collected"),
        (
            "class Note:\n def __del__(self, file=open): file('out', 'w').write('kept')",
            "note = Note()",
            "collected",
        ),
    ],
    ids=["closed", "written-at-exit", "open-in-a-cycle", "generator", "finalizer"],
)
@pytest.mark.slow
def test_what_an_app_leaves_unfinished_is_finished(tmp_path, before, after, ending):
    command = [sys.executable, "-c", APP.format(before=before, after=after)]
    result = subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True)
    assert (result.stdout, result.stderr) == (f"{ending}\n", "")
    assert (tmp_path / "out").read_text() == "kept"
