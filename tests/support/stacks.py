"""Look into what synth has written."""

from constructs_lib.deploy.description import FILE_NAME, parse_description
from constructs_lib.testing import synth


def description(output):
    return parse_description((output.folder / FILE_NAME).read_bytes())


def cluster_wait(stack):
    (wait,) = (each.wait for each in description(synth(stack)).objects if each.wait)
    return wait
