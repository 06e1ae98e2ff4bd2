"""Run the command in this process, as a shell would see it."""

import contextlib
import io
import os
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest
from platformdirs import user_cache_path

from constructs_lib.cli import main
from constructs_lib.testing.tools import program
from tests.support.paths import ROOT


def run(*arguments, input=b""):
    """The exit code and the two outputs."""
    data = input.encode() if isinstance(input, str) else input
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    argv = ["constructs-lib", *map(str, arguments)]
    with (
        mock.patch.multiple(sys, argv=argv, stdin=io.TextIOWrapper(io.BytesIO(data))),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        pytest.raises(SystemExit) as ended,
    ):
        main()
    stdout, stderr = (each.buffer.getvalue().decode() for each in (out, err))
    return SimpleNamespace(code=ended.value.code, stdout=stdout, stderr=stderr)


def cdktf_environment(sandbox):
    """For running the cdktf command offline and without questions."""
    environment = sandbox.terraform.environment()
    tools = [Path(sys.executable).parent, ROOT / "node_modules/.bin", program("node").parent]
    return environment | {
        "PATH": os.pathsep.join([*map(str, tools), environment["PATH"]]),
        "CI": "1",
        "FORCE_COLOR": "0",
        "DISABLE_VERSION_CHECK": "true",
        "CDKTF_AUTO_APPROVE": "true",
        # Without this the command contacts the public registry.
        "CDKTF_SKIP_PROVIDER_LOCK": "true",
        "JSII_RUNTIME_PACKAGE_CACHE_ROOT": str(user_cache_path("constructs-lib") / "jsii"),
    }
