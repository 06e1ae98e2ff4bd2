"""Through KubectlProvider, values arrive as they are, secrets stay hidden, and waits are safe."""

import base64
import random
from datetime import timedelta

import pytest
from cdktf import DataResource, Fn, TerraformOutput, TerraformVariable, Token

from constructs_lib.kubernetes import Manifest, Timeouts, Wait
from constructs_lib.objects import NULL
from constructs_lib.testing import CommandFailed
from tests.support import edits as cases
from tests.support.objects import config_map, deployment, route, secret, virtual_service

PIECES = [
    *("${", "$${", "%{", "}", "$", "%", '"', "'", "\\", "\n", "\r", "\t", " ", "\x00", "\x1b"),
    *("#", ": ", "- ", "---", "<<", "&", "*", "!", "|", ">", "é", "杭", "😀", "\u2028", "\ufeff"),
    *("\xa0", "yes", "null", "~", "0x1f", "1e3", "1_0", "0o7", "2024-01-02", "=", "{{ .a }}"),
]
AWKWARD = {
    "nothing": NULL,
    "empty": [{}, [], "", NULL],
    "numbers": [2**53 + 1, 2**63 - 1, -123456789, 0.1, 1e-7, 1e19, 1.5e300],
    "lookalikes": ["${TfToken[TOKEN.99999]}", "#{TfToken[TOKEN.99999]}", "String Map Token Value"],
    "keys": dict.fromkeys(["constructor", "__proto__", "//", "a.b/c", "${a}", "on", "80", ""], 1),
}


def release(name, values):
    return {
        "apiVersion": "example.com/v1",
        "kind": "Release",
        "metadata": {"name": name, "namespace": "default"},
        "spec": {"values": values},
    }


@pytest.mark.usefixtures("every_engine")
def test_text_stays_text_and_tokens_keep_their_types(sandbox):
    sandbox.install_crds(cases.CRDS)
    chance = random.Random(3)
    texts = ["".join(chance.choices(PIECES, k=chance.randint(1, 5))) for _ in range(400)]
    literal = {"texts": texts, "by_text": {t: t for t in texts[:100] if t != "<<"}}
    stack = sandbox.stack()

    def variable(name, type, default):
        return TerraformVariable(stack, name, type=type, default=default)

    tokens = {
        "text": "$" + variable("text", "string", "80").string_value,
        "number": variable("number", "number", 3).number_value,
        "switch": variable("switch", "bool", False).boolean_value,
        "list": variable("list", "list(string)", ["a"]).list_value,
        "map": Token.as_string_map(variable("map", "map(string)", {"a": "b"}).value),
        "later": Fn.length_of(DataResource(stack, "later").id),
    }
    lookalikes = AWKWARD["lookalikes"]
    plain = {**AWKWARD, "lookalikes": lookalikes[1:], "accent": "a\n\u0301"}
    Manifest(stack, "literal", release("literal", literal | plain))
    Manifest(stack, "mixed", release("mixed", literal | AWKWARD | tokens))
    sandbox.deploy(stack)
    sandbox.assert_plan_empty(stack)

    nulls = {"nothing": None, "empty": [{}, [], "", None]}
    assert sandbox.get("release", "literal")["spec"]["values"] == literal | plain | nulls
    typed = {"text": "$80", "number": 3, "switch": False, "list": ["a"], "map": {"a": "b"}}
    expected = literal | AWKWARD | nulls | typed | {"later": 36}
    assert sandbox.get("release", "mixed")["spec"]["values"] == expected


@pytest.mark.usefixtures("every_engine")
def test_no_secret_shows_in_a_plan(sandbox):
    def build(*keys):
        stack = sandbox.stack()
        password = TerraformVariable(stack, "password", type="string", sensitive=True).string_value
        later = DataResource(stack, "later", input={"a": password}).get_string_attribute("output.a")
        workload = deployment()
        variables = [{"name": "URL", "value": f"db://{password}"}]
        workload["spec"]["template"]["spec"]["containers"][0]["env"] = variables
        Manifest(stack, "api", workload)
        Manifest(stack, "login", secret(stringData=dict.fromkeys(keys, password)))
        Manifest(stack, "literal", secret("literal", stringData={"a": "literal-hunter"}))
        Manifest(stack, "dotted", config_map("dotted", {"app.conf": password}))
        Manifest(stack, "unknown", config_map("unknown", {"a": Fn.sensitive(later)}))
        region = TerraformVariable(stack, "region", type="string", default="plainly-shown")
        Manifest(stack, "beside", config_map(data={"a": password, "b": region.string_value}))
        return stack

    output = ""
    for value, keys in (("first-hunter", "ab"), ("second-hunter", "a")):
        sandbox.terraform.variables["password"] = value
        output += sandbox.deploy(build(*keys))
        sandbox.assert_plan_empty(build(*keys))
    encoded = base64.b64encode(b"second-hunter").decode()
    assert sandbox.get("secret", "login")["data"] == {"a": encoded}
    assert sandbox.get("cm", "unknown")["data"] == {"a": "second-hunter"}
    (digest,) = sandbox.get("secret", "login")["metadata"]["annotations"]
    output += sandbox.destroy(build("a"))
    # The test's own terraform_data shows its output.
    shown = "\n".join(line for line in output.splitlines() if " a = " not in line)
    assert "plainly-shown" in shown
    for hidden in ("hunter", encoded, base64.b64encode(b"literal-hunter").decode(), digest):
        assert hidden not in shown


def test_live_values_and_a_name_that_is_known_only_later(sandbox):
    def build(name):
        stack = sandbox.stack()
        spec = {"ports": [{"port": 80}]}
        declared = {
            "apiVersion": "v1",
            "kind": "Service",
            "metadata": {"name": "api"},
            "spec": spec,
        }
        service = Manifest(stack, "service", declared)
        labelled = virtual_service(route("all"))
        labelled["metadata"]["labels"] = {"generation": "blue"}
        routes = Manifest(stack, "routes", labelled)
        seen = {
            "ip": service.live_string("spec.clusterIP"),
            "uid": routes.live_string("metadata.uid"),
            "label": routes.live_string("metadata.labels.generation"),
        }
        later = TerraformVariable(stack, "name", type="string", default=name).string_value
        Manifest(stack, "seen", config_map(later, seen))
        TerraformOutput(stack, "port", value=service.live_number("spec.ports[0].targetPort"))
        TerraformOutput(stack, "hosts", value=routes.live_value("spec.hosts"))
        return stack

    for name in ("first", "second"):
        sandbox.deploy(build(name))
        sandbox.assert_plan_empty(build(name))
    assert not sandbox.exists("cm", "first")
    assert sandbox.get("cm", "second")["data"] == {
        "ip": sandbox.get("service", "api")["spec"]["clusterIP"],
        "uid": sandbox.get("virtualservice", "reviews")["metadata"]["uid"],
        "label": "blue",
    }
    assert sandbox.outputs(build("second")) == {"port": 80, "hosts": ["reviews"]}


def test_a_wait_that_times_out_waits_again_and_replaces_nothing(sandbox):
    def build(image="app:1"):
        stack, brief = sandbox.stack(), Timeouts(create=timedelta(seconds=1))
        patterns = {'data["a.b"]': r"(?i)^V\d+(?:\.\d)?$", "metadata.uid": "*"}
        Manifest(stack, "met", config_map(data={"a.b": "v12"}), wait=Wait.for_fields(patterns))
        waits = {"rolled": Wait.for_rollout(), "ready": Wait.for_condition("Available")}
        waited = [
            Manifest(stack, name, deployment(name, image), wait=wait, timeouts=brief)
            for name, wait in waits.items()
        ]
        Manifest(stack, "after", config_map("after"), depends_on=waited)
        return stack

    def report(generation):
        counts = dict.fromkeys(["replicas", "updatedReplicas", "readyReplicas"], 1)
        conditions = [{"type": "Available", "status": "True"}]
        status = {
            "observedGeneration": generation,
            "availableReplicas": 1,
            "conditions": conditions,
        }
        for name in ("rolled", "ready"):
            sandbox.edit("deployment", name, {"status": status | counts}, subresource="status")

    with pytest.raises(CommandFailed, match="timed out after 1s") as failure:
        sandbox.deploy(build())
    assert failure.value.output.count("\nError:") == 1
    assert all(f"{name}: timed out" in failure.value.output for name in ("rolled", "ready"))
    assert not sandbox.exists("cm", "after")
    uids = sandbox.kubectl("get", "deployments", "-ojsonpath={..uid}")
    report(1)
    sandbox.deploy(build())
    sandbox.assert_plan_empty(build())
    assert sandbox.exists("cm", "after")

    for _ in range(2):
        with pytest.raises(CommandFailed, match="rolled: timed out"):
            sandbox.deploy(build("app:2"))
    report(2)
    sandbox.deploy(build("app:2"))
    assert sandbox.kubectl("get", "deployments", "-ojsonpath={..uid}") == uids
