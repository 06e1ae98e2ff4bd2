"""Reading the state while the apply that runs the program is writing it."""

import json
import os
from types import SimpleNamespace

import pytest

from constructs_lib.deploy import state


@pytest.mark.parametrize(
    ("age", "expected"), [(0, []), (60, None)], ids=["terraform", "opentofus-first-apply"]
)
def test_an_empty_state_is_read_again_only_while_it_is_written(
    age, expected, tmp_path, monkeypatch
):
    (file := tmp_path / "shop.tfstate").touch()
    os.utime(file, (file.stat().st_mtime - age,) * 2)
    backend = {"type": "local", "config": {"path": str(file)}}
    (tmp_path / "terraform.tfstate").write_text(json.dumps({"backend": backend}))
    monkeypatch.setenv("TF_DATA_DIR", str(tmp_path))
    pulls = iter([b"", b'{"resources": []}'])
    monkeypatch.setattr(
        state.subprocess, "run", lambda *_, **__: SimpleNamespace(stdout=next(pulls))
    )

    assert state.pull_state() == expected
