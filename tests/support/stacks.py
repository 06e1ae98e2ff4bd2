"""Look into what synth has written."""

import pytest
from cdktf import App

from constructs_lib.deploy.description import FILE_NAME, parse_description
from constructs_lib.errors import ConfigError
from constructs_lib.kubernetes import Warnings
from constructs_lib.testing import synth


def description(output):
    return parse_description((output.folder / FILE_NAME).read_bytes())


def refused(stack, *codes):
    """Synth fails with just these codes, each with its way past. Gives the output past them."""
    with pytest.raises(ConfigError) as error:
        synth(stack)
    assert {each.code for each in error.value.findings} == set(codes)
    assert all(f'.lower("{each.code}")' in each.message for each in error.value.findings)
    Warnings.of(App.of(stack)).lower(*codes)
    return synth(stack)


def cluster_wait(stack):
    (wait,) = (each.wait for each in description(synth(stack)).objects if each.wait)
    return wait
