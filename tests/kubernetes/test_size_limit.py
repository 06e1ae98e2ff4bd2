"""An object that the API server would not take is refused before anything is written."""

import pytest

from constructs_lib import ConfigError
from constructs_lib.kubernetes import Manifest
from tests.support.command import run
from tests.support.objects import widget


def test_an_object_over_the_limit(stack):
    Manifest(stack, "fits", widget({"text": "a" * 3_100_000}, name="fits", namespace="a"))
    with pytest.raises(ConfigError, match=r"/large: Widget a/one: is 3,180,\d+ bytes.*3 MiB"):
        Manifest(stack, "large", widget({"text": "杭" * 1_060_000}, namespace="a"))


@pytest.mark.parametrize("command", ["convert", "validate"])
def test_aliases_that_expand_past_the_limit(tmp_path, command):
    text = f"""
        apiVersion: example.com/v1
        kind: Widget
        metadata: {{name: one}}
        spec:
          a: &a {"x" * 1000}
          b: &b [{", ".join(["*a"] * 100)}]
          c: [{", ".join(["*b"] * 150)}]
    """
    (tmp_path / "small.yaml").write_text(text)
    result = run(command, tmp_path / "small.yaml")
    said = result.stdout + result.stderr
    assert result.code != 0 and len(said) < 1000
    assert "small.yaml" in said and "takes 3 MiB at most" in said
