"""The classes of `kinds.k8s`, and the rules that they share with dicts."""

import json
import re
import subprocess
import sys

import pytest
from cdktf import TerraformStack

from constructs_lib import ConfigError
from constructs_lib.kinds import Untyped, k8s, parse
from constructs_lib.kinds.builtin.schemas import shape_of
from constructs_lib.kubernetes import (
    Kubeconfig,
    KubernetesProvider,
    Manifest,
    declare_kubernetes_version,
)
from constructs_lib.objects import read
from constructs_lib.objects.values import copied, dig, leaves
from constructs_lib.testing import synth
from scripts.builtin_schemas import served_definitions
from tests.support.bundles import APP
from tests.support.command import run

OBJECTS = {document["kind"]: json.loads(json.dumps(document)) for document in read(APP)}
CONTAINER = ("spec", "template", "spec", "containers", 0)


def changed(kind, *path, to):
    document = copied(OBJECTS[kind])
    dig(document, *path[:-1])[path[-1]] = to
    return document


def new_stack(app, name="shop"):
    stack = TerraformStack(app, name)
    KubernetesProvider(stack, "k8s", access=Kubeconfig("~/.kube/config", context=name))
    return stack


def test_a_class_synthesizes_what_its_dict_does(app):
    typed, plain = new_stack(app, "typed"), new_stack(app, "plain")
    for kind, document in OBJECTS.items():
        Manifest(typed, kind, getattr(k8s, kind)(**document), adopt=kind == "Service")
        Manifest(plain, kind, document, adopt=kind == "Service")

    assert synth(typed).resources == synth(plain).resources
    synth(typed).assert_no_warnings()
    assert isinstance(parse(OBJECTS["Deployment"]), Untyped)


REFUSED = {
    "imagePullPolicy: must be": changed(
        "Deployment", *CONTAINER, "imagePullPolicy", to="Sometimes"
    ),
    "cpu: is above its limit": changed(
        "Deployment", *CONTAINER, "resources", "requests", "cpu", to="1001m"
    ),
    "must have this label": changed("Deployment", "spec", "selector", "matchLabels", "app", to="a"),
    'no volume of this name. Did you mean "scratch"': changed(
        "Deployment", *CONTAINER, "volumeMounts", 1, "name", to="scrach"
    ),
    "a port's name is at most 15": changed(
        "Deployment", *CONTAINER, "ports", 0, "name", to="prometheus-metrics"
    ),
    "ports[1].name: repeats an earlier one": changed(
        "Deployment", *CONTAINER, "ports", 1, "name", to="http"
    ),
    "another container has this name": changed("Deployment", *CONTAINER, "name", to="migrate"),
    "name: must be at most 63": changed("Deployment", *CONTAINER, "name", to="Cart"),
    "must be OnFailure or Never in a Job": changed("Job", *CONTAINER[:3], "restartPolicy", to=None),
    "must be five cron fields": changed("CronJob", "spec", "schedule", to="0 25 * * *"),
    'Did you mean "replicas"': changed("Deployment", "spec", "replica", to=1),
}


@pytest.mark.parametrize("message", REFUSED)
def test_everyday_refusals(stack, message):
    document = REFUSED[message]
    with pytest.raises(ConfigError, match=re.escape(message)):
        parse(document)
    with pytest.raises(ConfigError, match=re.escape(message)):
        Manifest(stack, "refused", getattr(k8s, document["kind"])(**document))
        synth(stack)


def test_an_object_that_is_declared_in_part_is_not_refused_for_what_it_lacks():
    container = {"name": "cart", "volumeMounts": [{"name": "theirs", "mountPath": "/a"}]}
    partial = {**OBJECTS["Deployment"], "spec": {"template": {"spec": {"containers": [container]}}}}
    assert {each.code for each in parse(partial).findings()} == {
        "missing-field",
        "incomplete-object",
    }


@pytest.mark.parametrize("kind", OBJECTS)
def test_no_rule_judges_a_token(kind):
    for path, _ in leaves(OBJECTS[kind]):
        for length in range(2, len(path) + 1) if path[0] != "metadata" else ():
            document = changed(kind, *path[:length], to="${TfToken[TOKEN.1]}")
            assert parse(document).findings() == [], path[:length]


def test_newer_fields_pass_and_secrets_stay_out_of_a_repr(app):
    spec = k8s.ServiceSpec(ports=[k8s.ServicePort(port=80, extra_fields={"newer": 1})])
    service = Manifest(new_stack(app), "a", k8s.Service(metadata={"name": "a"}, spec=spec))

    assert service.body["spec"]["ports"] == [{"port": 80, "newer": 1}]
    assert "s3cret" not in repr(k8s.Secret(metadata={"name": "a"}, string_data={"a": "s3cret"}))


def test_a_stack_names_its_version(app):
    sidecar = changed(
        "Deployment", *CONTAINER[:3], "initContainers", 0, "restartPolicy", to="Always"
    )
    Manifest(stack := new_stack(app), "cart", sidecar)
    declare_kubernetes_version(stack, "v1.28.3-aliyun.1")
    synth(stack).assert_no_warnings()

    declare_kubernetes_version(stack, "1.27")
    with pytest.raises(
        ConfigError, match=r"restartPolicy: came with 1\.28, and this is Kubernetes 1\.27"
    ):
        synth(stack)
    old = json.dumps({**OBJECTS["HorizontalPodAutoscaler"], "apiVersion": "autoscaling/v2beta2"})
    assert "ended with 1.25" in run("validate", "-", "--kubernetes-version=1.30", input=old).stdout


def test_the_table_has_the_fields_of_the_real_server(bare_sandbox):
    served, seen = served_definitions(bare_sandbox), set()
    pending = [
        shape_of(kind.traits.api_version, name)
        for name in k8s.KIND_NAMES
        for kind in [getattr(k8s, name)]
    ]
    while pending:
        shape = pending.pop()
        if shape.type in ("array", "map"):
            pending.append(shape.element)
        elif shape.name and shape.name not in seen:
            seen.add(shape.name)
            fields = {name: field for name, field in shape.fields.items() if 34 in field.minors}
            assert set(fields) == set(served[shape.name]["properties"]), shape.name
            pending += fields.values()
    assert len(seen) > 150


def test_a_kind_loads_only_its_own_parts():
    code = (
        "import sys; from constructs_lib.kinds.k8s import ConfigMap, Role;"
        "loaded = [n for n in sys.modules if 'k8s.models.' in n or n == 'jsii'];"
        "print(*sorted(n.rpartition('.')[2] for n in loaded))"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert loaded.stdout.split() == ["config_map", "role"]
