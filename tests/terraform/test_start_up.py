"""Imports are most of a small synth."""

import subprocess
import sys

APP = """
import sys
from bench.apps import main
main("kubectl", 1, 1, sys.argv[1])
print(*sys.modules)
"""


def test_a_stack_of_typed_objects_loads_no_parser_judge_reader_or_helm(tmp_path, pytestconfig):
    command = [sys.executable, "-c", APP, tmp_path]
    loaded = subprocess.check_output(command, cwd=pytestconfig.rootpath, text=True).split()
    own = ("admission.judges", "schemas", "review.readers.base", "kubernetes.delivery.helm_release")
    assert "constructs_lib.kubernetes.synth.passes" in loaded
    assert not {"yaml", *(f"constructs_lib.{name}" for name in own)} & set(loaded)
