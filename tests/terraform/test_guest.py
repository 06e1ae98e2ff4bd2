"""The library shares its process with other projects, such as their tests."""

import subprocess
import sys

APP = """
import atexit, gc, sys
import cdktf

def settings():
    return gc.get_threshold(), gc.isenabled(), gc.get_freeze_count(), atexit._ncallbacks()

before = settings()
from bench.apps import main
main("kubectl", 1, 1, sys.argv[1])
assert settings() == before, (before, settings())
"""


def test_neither_an_import_nor_a_synth_changes_the_collector_or_the_exit(tmp_path, pytestconfig):
    subprocess.run([sys.executable, "-c", APP, tmp_path], cwd=pytestconfig.rootpath, check=True)
