"""Under KubernetesProvider, each everyday edit works, or is announced with its way out."""

import base64
import json

import pytest
from cdktf import TerraformOutput, TerraformVariable

from constructs_lib.kubernetes import Bundle, Manifest, Warnings
from constructs_lib.review.plan import review_plan
from constructs_lib.testing import CommandFailed, synth
from tests.support import edits as cases
from tests.support.objects import config_map, deployment, secret

CURED = [
    "daemonset-new-image",
    "rollout-restart",
    "foreign-key",
    "header-presence",
    "hpa-first-metric",
]


def bundled(sandbox, names, stage):
    stack = sandbox.stack()
    documents = [cases.sample(name, stage) for name in names]
    Bundle(stack, "all", documents)
    return stack, documents


def announced(sandbox, stack):
    found = [each.finding for each in review_plan(json.dumps(sandbox.plan(stack).json))]
    by_provider = [
        f for f in found if f.code not in ("replace", "immutable-field", "emptied-block")
    ]
    assert all("KubectlProvider" in each.message for each in by_provider)
    return sorted((each.subject.rpartition("/")[2], each.code) for each in found)


@pytest.mark.usefixtures("every_engine")
def test_everyday_edits_end_as_kubectl_would(sandbox):
    cases.prepare_cluster(sandbox)
    for stage in ("before", "after"):
        stack, documents = bundled(sandbox, CURED, stage)
        sandbox.deploy(stack)
        sandbox.apply(*map(cases.twin, documents))
        if stage == "before":
            uids = cases.uids(sandbox, documents)
            cases.do_what_others_do(sandbox, CURED)
    sandbox.assert_plan_empty(stack)
    cases.assert_same_as_twins(sandbox, documents)
    assert cases.uids(sandbox, documents) == uids

    # Now that the ConfigMap is shared, Terraform itself no longer notices this.
    sandbox.edit("cm", "settings", {"data": {"mine": "changed"}}, namespace="cases")
    assert announced(sandbox, stack) == [("settings", "hidden-drift")]


def test_what_the_provider_gets_wrong_is_announced_beforehand(sandbox):
    cases.prepare_cluster(sandbox)
    names = [
        *("removed-block-stays", "operator-fills-free-form"),
        *("service-to-external-name", "drop-recreate-strategy", "schemaless-edit-replaces"),
    ]
    listed = {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "lists.example.com"},
        "spec": {
            "group": "example.com",
            "scope": "Cluster",
            "names": {"kind": "Roll", "plural": "lists"},
        },
    }

    def crd(**fields):
        item = {"type": "object", "properties": {"name": {"type": "string"}, **fields}}
        schema = {"type": "object", "properties": {"spec": {"type": "array", "items": item}}}
        version = {
            "name": "v1",
            "served": True,
            "storage": True,
            "schema": {"openAPIV3Schema": schema},
        }
        return {**listed, "spec": {**listed["spec"], "versions": [version]}}

    stack, _ = bundled(sandbox, names, "before")
    Manifest(stack, "crd", crd())
    assert announced(sandbox, stack) == []
    sandbox.deploy(stack)
    cases.do_what_others_do(sandbox, names, ["cases"])

    stack, _ = bundled(sandbox, names, "after")
    typo = {"apiVersion": "example.com/v1", "kind": "Roll", "metadata": {"name": "typo"}}
    Manifest(stack, "typo", {**typo, "spec": [{"name": "a", "extra": "b"}]}, namespaced=False)
    free_form = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    Manifest(stack, "crd", crd(values=free_form), adopt=True)
    # Each of these would stop synth or the plan, and leave nothing to review.
    Warnings.of(stack).lower("unknown-field", "dropped-field", "stale-field", "replaced-on-edit")
    assert announced(sandbox, stack) == [
        ("CustomResourceDefinition lists.example.com", "state-type-change"),
        ("Roll typo", "dropped-field"),
        ("db", "needs-retry"),
        ("news", "stale-field"),
        ("repos", "replace"),
        ("repos", "replaced-on-edit"),
        ("single", "needs-retry"),
        ("ui", "foreign-key"),
    ]


def test_a_default_that_synth_does_not_spell_out_is_announced_and_refused(sandbox):
    def build(**source):
        stack, manifest = sandbox.stack(), deployment()
        manifest["spec"]["template"]["spec"]["volumes"] = [{"name": "a", **source}]
        Manifest(stack, "api", manifest)
        return stack

    sandbox.deploy(
        build(iscsi={"targetPortal": "192.0.2.1", "iqn": "iqn.2001-04.com.a:b", "lun": 1})
    )
    stack = build(emptyDir={})
    assert announced(sandbox, stack) == [("api", "stale-field")]
    with pytest.raises(CommandFailed, match="is invalid"):
        sandbox.deploy(stack)


@pytest.mark.usefixtures("on_both")
def test_what_the_server_refuses_is_announced_and_replacing_is_the_way_out(sandbox):
    def build(later):
        stack = sandbox.stack()
        service = {"ports": [{"port": 80}], "clusterIP": "None" if later else None}
        policy = {} if later else {"action": "DENY", "rules": [{}]}
        edited = [
            {**config_map(), "immutable": None if later else True},
            {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "db"}, "spec": service},
            {
                "apiVersion": "security.istio.io/v1",
                "kind": "AuthorizationPolicy",
                "metadata": {"name": "closed"},
                "spec": policy,
            },
        ]
        return stack, Bundle(stack, "all", edited)

    sandbox.deploy(build(later=False)[0])
    stack, bundle = build(later=True)
    assert announced(sandbox, stack) == [
        ("closed", "emptied-block"),
        ("db", "immutable-field"),
        ("settings", "immutable-field"),
    ]
    sandbox.deploy(stack, *(f"-replace={each.address}" for each in bundle.manifests))
    assert sandbox.get("authorizationpolicy", "closed")["spec"] == {}
    assert sandbox.get("service", "db")["spec"]["clusterIP"] == "None"


def test_only_a_secrets_declared_keys_are_written_and_none_is_printed(sandbox):
    def encoded(raw):
        return base64.b64encode(raw).decode()

    theirs = secret("theirs", stringData={"rotated": "old-hunter", "mine": "old-hunter"})
    sandbox.kubectl("apply", "-f-", input=json.dumps(theirs))

    def build(*keys):
        stack = sandbox.stack()
        password = TerraformVariable(stack, "password", type="string", sensitive=True).string_value
        own = Manifest(stack, "own", secret(stringData=dict.fromkeys(keys, password)))
        Manifest(stack, "theirs", secret("theirs", stringData={"mine": password}), adopt=True)
        TerraformOutput(stack, "version", value=own.live_string("metadata.resourceVersion"))
        return stack

    sandbox.terraform.variables["password"] = "first-hunter"
    output = sandbox.deploy(build("a", "dropped"))
    added = {"data": {"token": encoded(b"x")}, "metadata": {"annotations": {"example.com/a": "b"}}}
    sandbox.edit("secret", "login", added)
    assert sandbox.plan(build("a", "dropped")).changes == {}

    sandbox.terraform.variables["password"] = "second-hunter"
    output += sandbox.plan(build("a")).text
    sandbox.edit("secret", "theirs", {"data": {"rotated": encoded(b"\xffnew")}})
    output += sandbox.terraform.run(synth(build("a")), "apply", "plan")
    assert sandbox.plan(build("a")).changes == {}
    assert "hunter" not in output
    declared = encoded(b"second-hunter")
    assert sandbox.get("secret", "theirs")["data"] == {
        "rotated": encoded(b"\xffnew"),
        "mine": declared,
    }
    own = sandbox.get("secret", "login")
    assert own["data"] == {"a": declared, "token": encoded(b"x")}
    assert own["metadata"]["annotations"] == {"example.com/a": "b"}

    sandbox.deploy(build())
    assert sandbox.get("secret", "login")["data"] == {"token": encoded(b"x")}


def test_a_variable_that_names_another_cluster_stops_the_run(sandbox, bare_sandbox):
    stack = sandbox.stack()
    Bundle(stack, "all", [config_map(), secret()])
    environment = sandbox.terraform.extra_environment
    environment |= {"KUBE_CONFIG_PATH": str(sandbox.kubeconfig), "KUBE_CTX": "sandbox"}
    sandbox.deploy(stack)

    bare_sandbox.apply(config_map(data={"a": "theirs"}))
    for command, name, value in (
        (sandbox.destroy, "KUBE_CONFIG_PATH", str(bare_sandbox.kubeconfig)),
        (sandbox.deploy, "KUBE_HOST", bare_sandbox.server.url),
        (sandbox.deploy, "KUBE_CTX", "other"),
    ):
        environment.clear()
        environment[name] = value
        with pytest.raises(CommandFailed, match=f"Unset {name}, which would"):
            command(stack)
    assert bare_sandbox.get("cm", "settings")["data"] == {"a": "theirs"}
    assert sandbox.exists("secret", "login")
