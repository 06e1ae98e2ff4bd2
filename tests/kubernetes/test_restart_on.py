import hashlib
import json

import pytest
from cdktf import TerraformVariable

from constructs_lib import ConfigError
from constructs_lib.kinds.k8s import ConfigMap, Secret
from constructs_lib.kubernetes import Manifest
from tests.support.objects import deployment, namespace


def test_pods_roll_when_a_config_or_a_secrets_variable_changes_and_only_then(sandbox, on_both):
    def deploy(mode, password, labels=None):
        sandbox.terraform.variables["password"] = password
        stack = sandbox.stack()
        token = TerraformVariable(stack, "password", type="string", sensitive=True).string_value
        metadata = {"name": "cart", "labels": labels}
        settings = Manifest(stack, "settings", ConfigMap(metadata=metadata, data={"mode": mode}))
        login = Manifest(stack, "login", Secret(metadata=metadata, string_data={"a": token}))
        Manifest(stack, "api", deployment(), restart_on=[settings, login])
        output = sandbox.deploy(stack)
        live = sandbox.get("deployment", "api")
        digest = hashlib.sha256(json.dumps([None, {"a": password}, None], separators=",:").encode())
        assert not any(each in output + json.dumps(live) for each in (password, digest.hexdigest()))
        return stack, json.dumps(live["spec"]["template"])

    _, first = deploy("fast", "first-s3cret")
    _, second = deploy("slow", "first-s3cret")
    _, third = deploy("slow", "second-s3cret")
    stack, relabelled = deploy("slow", "second-s3cret", labels={"team": "shop"})

    assert len({first, second, third}) == 3
    assert relabelled == third
    sandbox.assert_plan_empty(stack)


def test_mistakes(stack):
    other = Manifest(stack, "other", namespace())
    with pytest.raises(ConfigError, match=r"restart_on\[0\]: must be the Manifest of a ConfigMap"):
        Manifest(stack, "api", deployment(), restart_on=other)
    with pytest.raises(ConfigError, match="is for a workload with a pod template"):
        Manifest(stack, "more", namespace("more"), restart_on=[other])
