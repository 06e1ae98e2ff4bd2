"""The pytest plugin and the snapshot helpers, as a team's own tests meet them."""

import json

import pytest
from cdktf import TerraformOutput, TerraformStack

from constructs_lib.kubernetes import Kubeconfig, KubernetesProvider, Manifest
from constructs_lib.testing import synth
from tests.support.objects import config_map, secret


def test_a_run_that_does_not_use_the_plugin_pays_nothing(pytester):
    pytester.makepyfile(
        """
        import sys

        def test_nothing_heavy_is_loaded(request):
            assert request.config.pluginmanager.has_plugin("constructs_lib")
            assert not {"cdktf", "jsii", "pydantic", "rattler", "cryptography"} & set(sys.modules)
        """
    )
    pytester.runpytest_subprocess().assert_outcomes(passed=1)


@pytest.fixture
def stack(app, tmp_path):
    stack = TerraformStack(app, "first")
    KubernetesProvider(stack, "k8s", access=Kubeconfig(tmp_path / "kubeconfig"))
    return stack


def test_a_snapshot_has_no_machine_path_and_no_version(app, stack, tmp_path):
    second = TerraformStack(app, "second")
    value = Manifest(stack, "x", config_map()).live_string("data.a")
    TerraformOutput(second, "a", value=value)
    assert "0.21" in json.dumps(synth(stack).json)
    text = json.dumps([synth(stack).snapshot, synth(second).snapshot])
    assert not [word for word in ("0.21", str(tmp_path), '": "/', '"//"') if word in text]


def test_finding_objects_and_warnings(stack):
    for space in ("a", "b"):
        Manifest(stack, space, config_map(data={"in": space}, namespace=space))
    Manifest(stack, "login", secret(stringData={"a": "b"}))
    result = synth(stack)
    assert result.find("ConfigMap", "settings", "b")["data"] == {"in": "b"}
    assert result.find("Secret", "login")["data"] == {"a": "b"}
    with pytest.raises(AssertionError, match="has 2 of ConfigMap settings"):
        result.find("ConfigMap", "settings")
    result.assert_warning("literal-secret")
    with pytest.raises(AssertionError, match="No warning contains"):
        result.assert_warning("unknown-scope")
    with pytest.raises(AssertionError, match="Unexpected warnings"):
        result.assert_no_warnings()
