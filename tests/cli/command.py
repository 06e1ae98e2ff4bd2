"""Run the command in this process, as a shell would see it."""

import contextlib
import io
import sys
from types import SimpleNamespace
from unittest import mock

import pytest

from constructs_lib.cli import main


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
