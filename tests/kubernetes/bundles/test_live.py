"""Bundles on a real API server, with kubectl as the judge of what should be stored."""

import base64
import copy

import pytest
import yaml

from constructs_lib.kubernetes import Bundle, ObjectOptions, Warnings
from constructs_lib.objects import read
from constructs_lib.testing.commands import CommandFailed
from tests.support.bundles import AWKWARD, BANNERS, live_objects, stored_by_kubectl


def test_published_bundles_deploy_unchanged(bare_sandbox, upstream, pytestconfig):
    sources = [upstream / "bundles"]
    if pytestconfig.getoption("--exhaustive"):
        sources += [upstream / "crds/istio.yaml", upstream / "crds/eksa"]
    expected = stored_by_kubectl(bare_sandbox, *sources)
    stack = bare_sandbox.stack()
    bundle = Bundle(stack, "all", sources)
    bare_sandbox.deploy(stack)
    bare_sandbox.assert_plan_empty(stack)

    ttls = [
        each["spec"].pop("ttlSecondsAfterFinished")
        for each in expected.values()
        if each["kind"] == "Job"
    ]
    assert ttls == [0, 0]
    assert len(expected) == len(bundle.manifests) == sum(len(read(each)) for each in sources)
    assert live_objects(bare_sandbox, *sources) == expected


def awkward_stack(sandbox, source=AWKWARD, **options):
    stack = sandbox.stack()
    Bundle(stack, "pottery", source, namespace="awkward", **options)
    return stack


def play_the_controllers(sandbox):
    def edit(kind, name, patch):
        sandbox.edit(kind, name, patch, namespace="awkward")

    encoded = base64.b64encode(b"issued").decode()
    edit(
        "clusterrole",
        "pottery:all",
        {"rules": [{"apiGroups": [""], "resources": ["pods"], "verbs": ["get"]}]},
    )
    edit("configmap", "filled-later", {"data": {"leader": "a"}})
    edit("secret", "filled-later", {"data": {"key": encoded}})
    edit("secret", "placeholder", {"data": {"tls.crt": encoded, "ca.crt": encoded}})
    edit("deployment", "wheel", {"spec": {"replicas": 3}})
    hooks = [
        {"op": "add", "path": "/webhooks/0/clientConfig/caBundle", "value": encoded},
        {"op": "add", "path": "/webhooks/1/clientConfig/caBundle", "value": encoded},
        {"op": "add", "path": "/webhooks/0/failurePolicy", "value": "Fail"},
    ]
    edit("validatingwebhookconfiguration", "pottery", hooks)
    return encoded


def test_what_the_server_rewrites_and_controllers_fill(bare_sandbox):
    expected = stored_by_kubectl(bare_sandbox, AWKWARD, namespace="awkward")
    # The three deliberate differences: a controller's two fields, and a bound that means nothing.
    del expected["Deployment awkward/wheel"]["metadata"]["annotations"]
    expected["ClusterRole pottery:all"]["rules"] = None
    (version,) = expected["CustomResourceDefinition kilns.pottery.example.com"]["spec"]["versions"]
    del version["schema"]["openAPIV3Schema"]["properties"]["spec"]["properties"]["serial"][
        "maximum"
    ]

    stack = awkward_stack(bare_sandbox)
    output = bare_sandbox.deploy(stack)
    assert live_objects(bare_sandbox, AWKWARD, namespace="awkward") == expected
    assert "tenmoku" not in output
    assert "Y2VsYWRvbi1yZWNpcGU" not in output

    encoded = play_the_controllers(bare_sandbox)
    bare_sandbox.assert_plan_empty(stack)

    # An unrelated edit to every object keeps what the controllers wrote.
    bare_sandbox.deploy(
        awkward_stack(bare_sandbox, patches={"*": {"metadata": {"labels": {"edit": "1"}}}})
    )
    live = live_objects(bare_sandbox, AWKWARD, namespace="awkward")
    assert all(each["metadata"]["labels"]["edit"] == "1" for each in live.values())
    hooks = live["ValidatingWebhookConfiguration pottery"]["webhooks"]
    assert [hook["clientConfig"]["caBundle"] for hook in hooks] == [encoded, encoded]
    assert hooks[0]["failurePolicy"] == "Fail"
    assert live["ClusterRole pottery:all"]["rules"][0]["resources"] == ["pods"]
    assert live["Deployment awkward/wheel"]["spec"]["replicas"] == 3
    assert live["Secret awkward/filled-later"]["data"] == {"key": encoded}
    assert live["Secret awkward/placeholder"]["data"]["tls.crt"] == encoded


def edited(documents):
    """Edits that move defaulted fields to other positions, or that the server refuses in place."""
    by_name = {f"{d['kind']}/{d['metadata']['name']}": d for d in copy.deepcopy(documents)}
    deployment = by_name["Deployment/wheel"]["spec"]
    deployment["strategy"] = {"type": "Recreate"}
    pod = deployment["template"]["spec"]
    wheel, helper = pod["containers"]
    pod["serviceAccount"] = "apprentice"
    pod["volumes"].reverse()
    pod["containers"].reverse()
    wheel["env"].insert(0, {"name": "FIRST", "value": "1"})
    wheel["readinessProbe"] = {"tcpSocket": {"port": 80}}
    helper["livenessProbe"] = {"httpGet": {"port": 1}}
    by_name["RoleBinding/pottery:reader"]["subjects"].reverse()
    by_name["Service/shelf"]["spec"]["ports"][0]["port"] = 7001
    by_name["Service/wheel"]["spec"]["type"] = "LoadBalancer"
    by_name["Service/wheel"]["spec"]["ports"].insert(0, {"name": "new", "port": 1})
    by_name["StatefulSet/shelf"]["spec"]["updateStrategy"] = {"type": "OnDelete"}
    by_name["Job/fire"]["spec"]["template"]["spec"]["containers"][0]["image"] = "example.com/fire:2"
    by_name["StorageClass/clay"]["parameters"] = {"body": "stoneware"}
    del by_name["HorizontalPodAutoscaler/wheel"]["spec"]["behavior"]
    return list(by_name.values())


def test_an_edited_bundle_ends_as_if_it_had_been_applied_afresh(bare_sandbox, tmp_path):
    kinds = ("Deployment", "RoleBinding", "Service", "StatefulSet", "Job", "StorageClass")
    before = [
        d for d in read(AWKWARD) if d["kind"] in (*kinds, "Namespace", "HorizontalPodAutoscaler")
    ]
    path = tmp_path / "edited.yaml"
    path.write_text(yaml.safe_dump_all(edited(before)))
    expected = stored_by_kubectl(bare_sandbox, path, namespace="awkward")
    del expected["Deployment awkward/wheel"]["metadata"]["annotations"]

    def identities():
        ports = bare_sandbox.get("service", "wheel", "awkward")["spec"]["ports"]
        uids = (
            bare_sandbox.get(*each, "awkward")["metadata"]["uid"]
            for each in (("job", "fire"), ("deploy", "wheel"))
        )
        return *uids, {port["name"]: port["nodePort"] for port in ports}

    bare_sandbox.deploy(awkward_stack(bare_sandbox, before))
    job, deployment, node_ports = identities()
    stack = awkward_stack(bare_sandbox, path)
    bare_sandbox.deploy(stack)
    bare_sandbox.assert_plan_empty(stack)
    assert live_objects(bare_sandbox, path, namespace="awkward") == expected
    new_job, new_deployment, new_node_ports = identities()
    assert new_job != job
    assert new_deployment == deployment
    assert node_ports.items() < new_node_ports.items()


def test_two_stacks_and_the_way_out_of_protection(bare_sandbox):
    source = [BANNERS, "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}"]

    def stack(name, **options):
        Warnings.of(made := bare_sandbox.stack(name)).lower("empty-bundle")
        Bundle(made, "shop", source, part=name, namespace="shop", **options)
        return made

    bare_sandbox.deploy(stack("crds"))
    bare_sandbox.deploy(stack("objects"))
    assert (
        bare_sandbox.get("banner", "restocking", "shop")["spec"]["links"][0]["label"] == "Details"
    )

    for name, kind, live_name in (
        ("objects", "Namespace", "shop"),
        ("crds", "CustomResourceDefinition", "banners.shop.example.com"),
    ):
        dropped = [kind, "Banner"]
        with pytest.raises(CommandFailed, match="Instance cannot be destroyed"):
            bare_sandbox.deploy(stack(name, exclude=dropped))
        assert bare_sandbox.exists(kind, live_name)
        bare_sandbox.deploy(stack(name, options={kind: ObjectOptions(protect=False)}))
        bare_sandbox.deploy(stack(name, exclude=dropped))
        assert not bare_sandbox.exists(kind, live_name)


def test_an_export_can_be_adopted_and_can_be_deployed_elsewhere(bare_sandbox, tmp_path):
    kinds = ("Namespace", "Deployment", "Job", "Service", "Secret", "StatefulSet")
    original, export = tmp_path / "original.yaml", tmp_path / "export.yaml"
    original.write_text(yaml.safe_dump_all(d for d in read(AWKWARD) if d["kind"] in kinds))
    bare_sandbox.kubectl("apply", "-n", "awkward", "-f", str(original))
    export.write_text(bare_sandbox.kubectl("get", "-n", "awkward", "-f", str(original), "-oyaml"))
    before = live_objects(bare_sandbox, original, namespace="awkward")

    stack = awkward_stack(bare_sandbox, export, adopt=True)
    bare_sandbox.deploy(stack)
    bare_sandbox.assert_plan_empty(stack)
    assert live_objects(bare_sandbox, original, namespace="awkward") == before

    # Only a real deletion frees the node ports.
    bare_sandbox.kubectl("delete", "services", "--all", "-n", "awkward")
    bare_sandbox.reset()
    stack = awkward_stack(bare_sandbox, export)
    bare_sandbox.deploy(stack)
    bare_sandbox.assert_plan_empty(stack)
    for name, copied in live_objects(bare_sandbox, original, namespace="awkward").items():
        assert [copied.get(f) for f in ("spec", "data")] == [
            before[name].get(f) for f in ("spec", "data")
        ]


def test_one_object_moves_to_another_version_and_keeps_an_annotation(sandbox):
    text = """
apiVersion: networking.istio.io/v1beta1
kind: DestinationRule
metadata: {name: reviews, annotations: {team: shop}}
spec: {host: reviews, subsets: [{name: new, labels: {version: 1.30}}]}
"""

    def stack(version, **options):
        made = sandbox.stack()
        chosen = {
            "DestinationRule": ObjectOptions(ignore_annotations="example.com/seen", **options)
        }
        Bundle(made, "mesh", text.replace("v1beta1", version), options=chosen)
        return made

    sandbox.deploy(stack("v1beta1"))
    sandbox.edit(
        "destinationrule", "reviews", {"metadata": {"annotations": {"example.com/seen": "1"}}}
    )
    before = sandbox.get("destinationrule", "reviews")
    moved = stack("v1", previous_api_versions="networking.istio.io/v1beta1")
    sandbox.deploy(moved)
    sandbox.assert_plan_empty(moved)
    after = sandbox.get("destinationrule", "reviews")
    assert after["metadata"]["uid"] == before["metadata"]["uid"]
    assert after["metadata"]["annotations"] == {"team": "shop", "example.com/seen": "1"}
    assert after["spec"]["subsets"][0]["labels"] == {"version": "1.30"}
