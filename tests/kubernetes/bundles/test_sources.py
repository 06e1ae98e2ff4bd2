"""What a source declares reaches the stack, or synth says why not."""

import json

import pytest

from constructs_lib import ConfigError
from constructs_lib.kubernetes import Bundle, KubectlProvider, KubernetesProvider, Manifest
from constructs_lib.objects import read
from constructs_lib.testing import synth
from tests.support import edits as cases
from tests.support.objects import autoscaler, config_map, deployment, secret, widget
from tests.support.stacks import refused

NO_ITEMS = "{apiVersion: v1, kind: List, items: []}"


@pytest.mark.parametrize(
    "content", ["", "\ufeff", "\r\n", "---\n", NO_ITEMS, "# only a comment\n---\n"]
)
def test_an_empty_file_is_an_error_unless_it_has_comments_and_is_in_a_folder(
    stack, tmp_path, content
):
    full, empty = tmp_path / "full.yaml", tmp_path / "empty.yaml"
    full.write_text(json.dumps(config_map()))
    empty.write_text(content)
    with pytest.raises(ConfigError, match=r"empty\.yaml: holds no objects"):
        Bundle(stack, "listed", [full, empty])
    Bundle(stack, "folder", tmp_path, namespace="a")
    Bundle(stack, "glob", tmp_path / "*.yaml", namespace="b")
    code = "only-comments" if "#" in content else "empty-file"
    warnings = (synth(stack) if "#" in content else refused(stack, code)).warnings
    assert ["empty.yaml" in w and w.endswith(f"[{code}]") for w in warnings] == [True, True]


def test_a_patch_merges_each_list_by_its_own_keys(stack):
    def in_container(**fields):
        return {"spec": {"template": {"spec": {"containers": [{"name": "app", **fields}]}}}}

    first, second = ({"name": "data", "mountPath": path} for path in ("/a", "/b"))
    declared = deployment()
    declared["spec"]["template"]["spec"]["containers"][0] |= {
        "volumeMounts": [first],
        "ports": [{"name": "web", "containerPort": 80}],
        "env": [{"name": "A", "value": "1"}, {"name": "B", "value": "2"}],
    }
    declared["spec"]["template"]["spec"]["volumes"] = [{"name": "data", "emptyDir": {}}]
    patch = in_container(
        volumeMounts=[second, {"mountPath": "/a", "readOnly": True}],
        ports=[{"name": "web", "containerPort": 8080}],
        env=[{"name": "B", "value": "3"}],
    )
    bundle = Bundle(stack, "all", declared, patches={"Deployment": patch})
    (container,) = bundle.find("Deployment").body["spec"]["template"]["spec"]["containers"]
    assert container["volumeMounts"] == [{**first, "readOnly": True}, second]
    assert [port["containerPort"] for port in container["ports"]] == [8080]
    assert [each["value"] for each in container["env"]] == ["1", "3"]


def test_an_export_is_stripped_alike_for_a_manifest_and_a_bundle(either_stack):
    owner = {"apiVersion": "v1", "kind": "Pod", "name": "a", "uid": "1"}
    metadata = {"name": "api", "uid": "2", "resourceVersion": "3", "ownerReferences": [owner]}
    spec = {"clusterIP": "10.0.0.7", "clusterIPs": ["10.0.0.7"], "ports": [{"port": 80}]}
    export = json.dumps({"apiVersion": "v1", "kind": "Service", "metadata": metadata, "spec": spec})
    alone = Manifest(either_stack, "alone", read(export)[0])
    assert alone.body == Bundle(either_stack, "all", export).find("Service").body
    assert alone.body["metadata"] == {"name": "api", "namespace": "default"}
    assert "clusterIP" not in alone.body["spec"]


@pytest.mark.parametrize(
    ("name", "stage", "code"),
    [
        ("schemaless-edit-replaces", "before", "replaced-on-edit"),
        ("typed-and-free-fields", "after", "mixed-schema"),
        ("null-in-values", "after", "null-left-out"),
    ],
)
def test_synth_names_the_other_provider_for_what_one_cannot_send(new_stack, name, stage, code):
    for each in (KubernetesProvider, KubectlProvider):
        Bundle(new_stack(f"crds-{each.__name__}", context=each.__name__), "all", cases.CRDS)
    stacks = [new_stack(p.__name__, p, p.__name__) for p in (KubernetesProvider, KubectlProvider)]
    for stack in stacks:
        Bundle(stack, "all", cases.sample(name, stage))
    warnings = refused(stacks[0], code).warnings
    assert warnings
    assert all(each.endswith(f"[{code}]") and "KubectlProvider" in each for each in warnings)
    synth(stacks[1]).assert_no_warnings()


def test_a_manifest_leaves_its_replicas_to_an_autoscaler_beside_it(stack):
    declared = deployment()
    declared["spec"]["replicas"] = 2
    Manifest(stack, "api", declared)
    assert "spec.replicas" not in synth(stack).resource("Deployment", "api")["computed_fields"]
    Manifest(stack, "scaler", autoscaler())
    assert "spec.replicas" in synth(stack).resource("Deployment", "api")["computed_fields"]


@pytest.mark.parametrize(
    "holding",
    [lambda text: config_map(data={"a": text}), lambda text: secret(stringData={"a": text})],
)
def test_data_over_a_mebibyte_is_refused(either_stack, holding):
    Manifest(either_stack, "fits", holding("é" * 2**19))
    with pytest.raises(ConfigError, match="may hold 1 MiB"):
        Manifest(either_stack, "over", holding("é" * 2**19 + "x"))


def test_a_bundles_namespace_reaches_an_unknown_kind_or_synth_says_so(either_stack, provider):
    found = Bundle(either_stack, "all", widget(), namespace="shop").find("Widget")
    if provider is KubectlProvider:
        assert found.identity.namespace == "shop"
        synth(either_stack).assert_no_warnings()
    else:
        synth(either_stack).assert_warning("Under KubectlProvider")


@pytest.mark.parametrize("construct", [Manifest, Bundle])
def test_an_adopted_object_may_mount_a_volume_that_it_does_not_declare(stack, construct):
    declared = deployment()
    container = declared["spec"]["template"]["spec"]["containers"][0]
    container["volumeMounts"] = [{"name": "theirs", "mountPath": "/a"}]
    construct(stack, "created", declared)
    with pytest.raises(ConfigError, match="incomplete-object"):
        synth(stack)
    stack.node.try_remove_child("created")
    construct(stack, "adopted", declared, adopt=True)
    synth(stack).assert_warning("incomplete-object")
