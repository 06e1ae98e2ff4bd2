"""Which judge reaches which object at synth, and how sure its verdict is."""

import json
import subprocess
import sys

import pytest
from cdktf import TerraformVariable

from constructs_lib import ConfigError
from constructs_lib.documents.sources import scan
from constructs_lib.kubernetes import (
    Bundle,
    KubectlProvider,
    Manifest,
    Warnings,
    declare_existing,
)
from constructs_lib.objects.tokens import UNKNOWN
from constructs_lib.objects.values import copied
from constructs_lib.schemas.crd import Crd
from constructs_lib.schemas.reads import may_read
from constructs_lib.testing import synth
from tests.support.bundles import EXISTING
from tests.support.command import run
from tests.support.objects import deployment

NAMESPACE, CRD, POLICY, BINDING = map(copied, scan(EXISTING))
IN_SHOP = {"name": "a", "namespace": "shop"}


@pytest.fixture
def stack_options():
    return {"provider": KubectlProvider}


def queue(**spec):
    return {"apiVersion": "example.com/v1", "kind": "Queue", "metadata": IN_SHOP, "spec": spec}


def workload(replicas=1, **pods):
    made = deployment() | {"metadata": IN_SHOP}
    made["spec"]["replicas"] = replicas
    made["spec"]["template"]["spec"] |= pods
    return made


def pod(**spec):
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": IN_SHOP,
        "spec": workload(**spec)["spec"]["template"]["spec"],
    }


def verdict(stack):
    """The codes of the errors, or if there are none, of the warnings in brackets."""
    try:
        return [f"({each.rpartition('[')[2][:-1]})" for each in synth(stack).warnings]
    except ConfigError as error:
        return [each.code for each in error.findings]


def with_spec(schema):
    crd = copied(CRD)
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"] = schema
    return Crd(crd)


@pytest.mark.parametrize(
    ("manifest", "if_existing", "if_declared"),
    [
        (queue(topic="a", least=5), [], []),
        (queue(topic="a", least=6), ["crd-refused"], ["crd-refused"]),
        (queue(topic="a", laest=6), ["unknown-field"], ["unknown-field"]),
        (queue(topic="a") | {"apiVersion": "example.com/v2"}, ["crd-refused"], ["crd-refused"]),
        (workload(6), ["policy-refused"], ["(policy-refused)"]),
        (pod(hostPID=True), ["pod-security"], ["(pod-security)"]),
        (workload(hostPID=True), ["(pod-security)"], ["(pod-security)"]),
    ],
)
@pytest.mark.parametrize("exists", [True, False])
def test_judges_come_later_and_from_another_stack(
    new_stack, manifest, exists, if_existing, if_declared
):
    Manifest(stack := new_stack(provider=KubectlProvider), "a", manifest)
    Manifest(new_stack("elsewhere", KubectlProvider, context="other"), "a", manifest)
    base = new_stack("base", KubectlProvider)
    declare_existing(base, EXISTING) if exists else Bundle(base, "base", EXISTING)
    codes = if_existing if exists else if_declared
    assert verdict(stack) == codes
    if codes and "(" not in codes[0]:
        Warnings.of(stack).lower(*codes)
        assert verdict(stack) == [f"({codes[0]})"]


def test_a_message_has_the_file_the_line_and_the_rules_own_words(app, stack, tmp_path):
    declare_existing(app, EXISTING)
    (file := tmp_path / "queue.yaml").write_text(json.dumps(queue(topic="a", least=6), indent=1))
    Bundle(stack, "queues", file)
    with pytest.raises(ConfigError) as error:
        synth(stack)
    said = f"{file}:8: Queue shop/a: spec: least must not be above most [crd-refused]"
    assert str(error.value) == f"shop/queues/Queue_example.com_shop_a: {said}"

    plain = run("validate", file, "--existing", EXISTING)
    assert (plain.code, plain.stdout) == (1, said.replace(":8:", ":8: error:") + "\n")
    listed = run("validate", file, EXISTING, "--show-skipped").stdout
    assert "oldSelf.topic` was skipped: it compares with the old object" in listed


def test_tokens_adoption_overrides_and_webhooks_refuse_nothing(new_stack):
    def judged(name, manifest, *more, override=None, **options):
        stack = new_stack(name, KubectlProvider, context=name)
        declare_existing(stack, [EXISTING, *more])
        count = TerraformVariable(stack, "count", type="number").number_value
        made = Manifest(stack, "a", manifest(count), **options)
        if override:
            made.add_override(*override)
        found = verdict(stack)
        stack.node.try_remove_child("a")
        return found

    assert judged("a", lambda count: queue(topic="a", least=count, most=0)) == []
    assert judged("b", lambda count: queue(topic=f"{count}", least=6)) == ["crd-refused"]
    assert judged("c", workload) == []
    assert judged("d", lambda _: queue(least=6), adopt=True) == []
    assert judged("e", lambda _: queue(topic="A"), adopt=True) == ["crd-refused"]
    assert judged("f", lambda _: queue(), override=("manifest.spec.topic", "a")) == []
    assert judged("g", lambda _: queue(topic="a"), override=("manifest.spec.least", 9)) == [
        "(overridden)"
    ]
    rule = {"apiGroups": ["example.com"], "operations": ["*"], "resources": ["queues"]}
    kind = {"apiVersion": POLICY["apiVersion"], "kind": "MutatingWebhookConfiguration"}
    webhook = {**kind, "metadata": {"name": "a"}, "webhooks": [{"rules": [rule]}]}
    assert judged("h", lambda _: queue(), webhook) == ["(crd-refused)"]
    assert judged("i", lambda _: queue(topic="A"), webhook) == ["crd-refused"]


@pytest.mark.parametrize(
    ("expression", "reads"),
    [
        ("self.a.size() > 0 && has(self.b)", False),
        ("self.a.all(x, x.name != '')", False),
        ("self.a.all(x, x.image != '')", True),
        ("self.a.all(x, x == self.b)", True),
        ("self.a.map(x, x) == self.b", True),
        ("self.a.filter(x, x.name != '') == self.b", True),
        ("self.a[0] == self.b", True),
        ("self.a == self.b", True),
        ("self == self", True),
        ("self[self.b].size() > 0", True),
    ],
)
def test_what_may_read_a_token(expression, reads):
    assert may_read(expression, "self", ("a", 0, "image")) is reads


def test_limits_and_missing_functions_give_a_message():
    def codes(schema, spec):
        return [(f.code, f.severity) for f in with_spec(schema).findings(queue() | {"spec": spec})]

    def ruled(rule):
        return {"type": "array", "x-kubernetes-validations": [{"rule": rule}]}

    endless = ruled("self.all(a, self.all(b, self.all(c, a + b + c >= 0)))")
    assert codes(endless, list(range(2000))) == [("rule-limit", "warning")]
    assert codes(ruled("self.unheard()"), []) == [("skipped-rule", "warning")]
    deep = {"type": "object"}
    for _ in range(150):
        deep = {"allOf": [deep]}
    assert codes(deep, {}) == [("rule-limit", "warning")]
    assert codes({"type": "object", "properties": 3}, {}) == [("skipped-rule", "warning")]
    assert codes({"type": "array", "items": {"enum": [UNKNOWN]}}, ["a"]) == []


def test_an_imported_kind_brings_its_crd_and_an_app_without_rules_loads_no_cel(tmp_path):
    assert run("import-crd", EXISTING, "-o", tmp_path / "queues").code == 0
    program = """
import sys, cdktf
from constructs_lib.kubernetes import *
from constructs_lib.objects import ObjectMeta
app = cdktf.App()
KubectlProvider(stack := cdktf.TerraformStack(app, "s"), "k8s", access=Kubeconfig("k"))
Manifest(stack, "a", {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "a"}})
app.synth()
print("cel_expr_python" in sys.modules)
from queues import Queue
Manifest(stack, "b", Queue(metadata=ObjectMeta(name="b"), spec={"topic": "a", "least": 6}))
app.synth()
"""
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout == "False\n"
    assert "s/b: Queue default/b: spec: least must not be above most" in done.stderr
