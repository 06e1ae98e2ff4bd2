import copy
import sys
from importlib import import_module, invalidate_caches

import pytest

from constructs_lib.kinds.registry import library_kinds
from constructs_lib.objects import kind


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Import a generated package from `tmp_path`, and forget its kinds after the test."""
    library_kinds()
    monkeypatch.setattr(kind, "_KINDS", copy.deepcopy(kind._KINDS))
    monkeypatch.syspath_prepend(tmp_path)
    packages = set()

    def load(name):
        packages.add(name.partition(".")[0])
        invalidate_caches()
        return import_module(name)

    yield load
    for name in [name for name in sys.modules if name.partition(".")[0] in packages]:
        del sys.modules[name]
