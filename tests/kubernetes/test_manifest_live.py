"""What a Manifest's options do on a real API server."""

import base64
from datetime import timedelta

import pytest
from cdktf import TerraformOutput, TerraformVariable

from constructs_lib import ConfigError
from constructs_lib.kubernetes import Manifest, Timeouts, Wait
from constructs_lib.testing import CommandFailed
from tests.support.objects import config_map, deployment, route, secret, virtual_service


def test_tokens_of_every_type_reach_a_typed_kind_and_live_fields_come_back(sandbox):
    stack = sandbox.stack()

    def variable(name, type, default):
        return TerraformVariable(stack, name, type=type, default=default)

    declared = virtual_service(
        route(
            variable("host", "string", "ratings").string_value,
            retries={"attempts": variable("attempts", "number", 3).number_value},
            match=[{"ignoreUriCase": variable("fold", "bool", True).boolean_value}],
            corsPolicy={"unmatchedPreflights": variable("mode", "string", "IGNORE").string_value},
        )
    )
    declared["spec"]["hosts"] = variable("hosts", "list(string)", ["a", "b"]).list_value
    routes = Manifest(stack, "route", declared)
    service = Manifest(
        stack,
        "service",
        {
            "apiVersion": "v1",
            "kind": "Service",
            "metadata": {"name": "api"},
            "spec": {"ports": [{"port": 80}]},
        },
    )
    seen = {"ip": service.live_string("spec.clusterIP"), "uid": service.live_string("metadata.uid")}
    Manifest(stack, "seen", config_map(data=seen))
    TerraformOutput(stack, "port", value=service.live_number("spec.ports[0].port"))
    TerraformOutput(
        stack, "fold-seen", value=routes.live_bool("spec.http[0].match[0].ignoreUriCase")
    )
    TerraformOutput(stack, "hosts-seen", value=routes.live_value("spec.hosts"))
    with pytest.raises(ConfigError, match="the provider cannot read this"):
        routes.live_string("metadata.uid")
    sandbox.deploy(stack)
    sandbox.assert_plan_empty(stack)

    live = sandbox.get("virtualservice", "reviews")
    assert live["spec"] == {
        "hosts": ["a", "b"],
        "http": [
            route(
                "ratings",
                retries={"attempts": 3},
                match=[{"ignoreUriCase": True}],
                corsPolicy={"unmatchedPreflights": "IGNORE"},
            )
        ],
    }
    live = sandbox.get("service", "api")
    assert sandbox.get("cm", "settings")["data"] == {
        "ip": live["spec"]["clusterIP"],
        "uid": live["metadata"]["uid"],
    }
    assert sandbox.outputs(stack) == {"port": 80, "fold-seen": True, "hosts-seen": ["a", "b"]}


def test_conflicts_computed_fields_and_the_field_manager(sandbox):
    def build(**options):
        stack = sandbox.stack()
        scaled = deployment()
        scaled["spec"]["replicas"] = 1
        Manifest(stack, "api", scaled, computed_fields=["spec.replicas"])
        Manifest(stack, "settings", config_map(), field_manager="platform", **options)
        return stack

    sandbox.deploy(build())
    managers = "-ojsonpath={.metadata.managedFields[*].manager}"
    assert sandbox.kubectl("get", "cm", "settings", managers) == "platform"
    sandbox.edit("deployment", "api", {"spec": {"replicas": 7}})
    sandbox.edit("cm", "settings", {"data": {"a": "theirs"}})
    with pytest.raises(CommandFailed, match="field manager conflict"):
        sandbox.deploy(build())
    sandbox.deploy(build(force_conflicts=True))
    sandbox.assert_plan_empty(build(force_conflicts=True))
    assert sandbox.get("cm", "settings")["data"] == {"a": "1"}
    assert sandbox.get("deployment", "api")["spec"]["replicas"] == 7


def test_a_wait_passes_when_met_and_times_out_when_not(sandbox):
    stack = sandbox.stack()
    Manifest(stack, "met", config_map("met"), wait=Wait.for_fields({'data["a"]': "^1$"}))
    Manifest(
        stack,
        "never",
        deployment(),
        wait=Wait.for_rollout(),
        timeouts=Timeouts(create=timedelta(seconds=4)),
    )
    with pytest.raises(CommandFailed, match=r"timed out|deadline") as failure:
        sandbox.deploy(stack)
    assert "kubernetes_manifest.met: Creation complete" in failure.value.output


def test_secrets_stay_out_of_plans_and_an_adopted_one_keeps_other_keys(sandbox):
    def encoded(raw):
        return base64.b64encode(raw).decode()

    theirs = secret("theirs", type="example.com/custom")
    theirs["data"] = {"binary": encoded(b"\xff\x00"), "password": encoded(b"old-hunter")}
    theirs["metadata"]["labels"] = {"owner": "them"}
    sandbox.apply(theirs)

    stack = sandbox.stack()
    password = TerraformVariable(stack, "password", type="string", sensitive=True).string_value
    Manifest(stack, "own", secret(stringData={"password": password}))
    Manifest(stack, "theirs", secret("theirs", stringData={"password": password}), adopt=True)
    for value in ("first-hunter", "second-hunter"):
        sandbox.terraform.variables["password"] = value
        output = sandbox.deploy(stack)
        sandbox.assert_plan_empty(stack)
        assert "hunter" not in output
        assert encoded(b"old-hunter") not in output
        declared = {"password": encoded(value.encode())}
        assert sandbox.get("secret", "login")["data"] == declared
        live = sandbox.get("secret", "theirs")
        assert live["data"] == theirs["data"] | declared
        assert (live["type"], live["metadata"]["labels"]) == (theirs["type"], {"owner": "them"})
