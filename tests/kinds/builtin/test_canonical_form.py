"""The rules for built-in kinds that need no server."""

import pytest

from constructs_lib import ConfigError
from constructs_lib.kinds.document_set import DocumentSet
from constructs_lib.kinds.pipeline import prepare
from constructs_lib.kubernetes.delivery.unsendable import sendable, unsendable_findings
from constructs_lib.objects import read

TOKEN = "${TfToken[TOKEN.1]}"


def pod(**container):
    containers = [{"name": "app", **container}]
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": "a"},
        "spec": {"containers": containers},
    }


def container_of(**fields):
    return prepare(pod(**fields)).manifest["spec"]["containers"][0]


def one(text):
    return DocumentSet([]).prepare(*read(text))


def test_only_meaningless_zeros_are_dropped():
    kept = {
        "securityContext": {"runAsUser": 0, "privileged": False},
        "command": [""],
        "lifecycle": {},
    }
    dropped = {"stdin": False, "args": [], "workingDir": ""}
    assert container_of(**kept, **dropped) == {"name": "app", **kept}


def test_tokens_pass_wherever_they_are():
    fields = {
        "resources": {"limits": {"cpu": TOKEN}},
        "args": ["#{TfToken[TOKEN.2]}"],
        "ports": [{"containerPort": TOKEN}],
        "securityContext": TOKEN,
    }
    assert container_of(**fields) == {"name": "app", **fields}


def test_a_field_newer_than_the_schemas_can_be_passed_through():
    assert container_of(extra_fields={"novel": []}) == {"name": "app", "novel": []}


def test_quantities_in_custom_resources_stay_as_written():
    text = "{apiVersion: a.io/v1, kind: A, metadata: {name: a}, spec: {cpu: 1000m, x: []}}"
    assert one(text).manifest["spec"] == {"cpu": "1000m", "x": []}


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"comand": ["x"]}, 'comand: unknown field. Did you mean "command"?'),
        (
            {"env": [{"name": "A", "value": 80}]},
            "env[0].value: must be a string, not an integer. Quote it.",
        ),
        ({"env": [{"name": "A"}, {"name": "A"}]}, "env[1]: has the same name as element 0"),
        (
            {"ports": [{"containerPort": 1}, {"containerPort": 1, "protocol": "TCP"}]},
            "ports[1]: has the same",
        ),
        (
            {"ports": [{"containerPort": "80"}]},
            "must be an integer, not a string. Remove the quotes.",
        ),
        ({"ports": [{"containerPort": True}]}, "must be an integer, not a boolean."),
        ({"ports": [{"containerPort": 2**31}]}, "does not fit in 32 bits"),
        ({"args": "run"}, "args: must be a list, not a string."),
        ({"resources": {"limits": {"memory": "1GB"}}}, "limits.memory: must be a quantity"),
    ],
)
def test_mistakes_inside_lists(fields, expected):
    with pytest.raises(ConfigError, match=r"^Pod a: spec.containers\[0\]") as raised:
        prepare(pod(**fields))
    assert expected in str(raised.value)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "{apiVersion: v1, kind: Secret, metadata: {name: a}, data: {k: hunter2!}}",
            "data.k: must be base64.",
        ),
        (
            "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a/b: x}}",
            "a key is at most 253",
        ),
        (
            "{apiVersion: v1, kind: Service, metadata: {name: a.b}}",
            "metadata.name: must be at most 63",
        ),
        (
            "{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: a/b}}",
            "must have no '/'",
        ),
        (
            "{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: a}, spec: "
            "{selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: b}}}}}",
            "matchLabels.app: the pod template must have this label",
        ),
        (
            "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: "
            "{name: a.b.io}, spec: {group: b.io, names: {plural: as, kind: A}}}",
            'must be the plural and the group: "as.b.io"',
        ),
    ],
)
def test_what_the_server_would_refuse(text, expected):
    with pytest.raises(ConfigError) as raised:
        one(text)
    assert expected in str(raised.value)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    ("api_version", "kind", "expected"),
    [
        ("v1", "namespace", 'no such kind. Did you mean "Namespace"?'),
        ("networking.k8s.io/v1", "Ingres", 'Did you mean "Ingress"?'),
        ("v1", "Deployment", "belongs to the API group apps."),
        ("apps/v1", "Service", "belongs to v1."),
    ],
)
def test_a_misnamed_kind_is_not_taken_for_a_custom_one(api_version, kind, expected):
    with pytest.raises(ConfigError) as raised:
        prepare({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}})
    assert expected in str(raised.value)


@pytest.mark.parametrize("group", ["networking.k8s.io", "serving.example.com"])
def test_other_kinds_pass_through(group):
    kind = "Service" if "example" in group else "Novelty"
    manifest = {"apiVersion": f"{group}/v1", "kind": kind, "metadata": {"name": "a"}, "x": []}
    assert prepare(manifest).manifest == manifest


def test_what_a_crd_cannot_carry_through_terraform_is_reported():
    canonical = one("""
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: as.b.io}
spec:
  group: b.io
  scope: Cluster
  names: {plural: as, kind: A}
  conversion:
    strategy: Webhook
    webhook: {conversionReviewVersions: [v1], clientConfig: {caBundle: Cg==}}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          properties:
            mode: {enum: [a, null]}
            ratio: {type: number, maximum: 1e300}
""")
    spec = canonical.manifest["spec"]
    properties = spec["versions"][0]["schema"]["openAPIV3Schema"]["properties"]
    assert properties == {
        "mode": {"enum": ["a", None]},
        "ratio": {"type": "number", "maximum": 1e300},
    }
    assert spec["conversion"]["webhook"]["clientConfig"] == {}
    schema = sendable(canonical)["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
    assert schema["properties"] == {"mode": {"enum": ["a"]}, "ratio": {"type": "number"}}
    found = [(w.origin, w.code) for w in map(canonical.place, unsendable_findings(canonical))]
    assert found == [("<text>:19", "null-in-enum"), ("<text>:20", "number-too-large")]


def test_an_export_loses_what_ties_it_to_its_cluster():
    canonical = one("""
apiVersion: v1
kind: Secret
metadata:
  name: a
  namespace: b
  uid: "1"
  finalizers: [example.com/hold]
  ownerReferences: [{apiVersion: a.io/v1, kind: Certificate, name: c, uid: "2", controller: true}]
  annotations: {example.com/original: '{"data":{"k":"eA=="}}', team: shop}
""")
    assert canonical.manifest["metadata"] == {
        "name": "a",
        "namespace": "b",
        "annotations": {"team": "shop"},
    }
    assert [warning.code for warning in canonical.warnings] == ["owned-object"]
