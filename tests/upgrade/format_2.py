"""A program for format version 2, with each address, helper resource and mark that it can make.

`python -m tests.upgrade.format_2` with commit 7478a92's library on the path wrote `format-2.json`.
Neither may change: together they are what users have deployed.
"""

import json
import tempfile
from pathlib import Path

from cdktf import App, DataResource, TerraformStack, TerraformVariable

from constructs_lib.kubernetes import (
    Bundle,
    Kubeconfig,
    KubectlProvider,
    KubernetesProvider,
    Manifest,
    Wait,
)
from constructs_lib.testing import synth
from tests.upgrade import format_1
from tests.upgrade.format_1 import KUBECONFIG

RECORDED = Path(__file__).with_name("format-2.json")
_GADGETS = """
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
---
apiVersion: example.com/v1
kind: Gadget
metadata: {name: first}
spec: {size: 1}
"""


def _config(name, keys, **metadata):
    head = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name, **metadata}}
    return {**head, "data": dict.fromkeys(keys, "1")}


def declare(stack, access, keys=("a", "b")):
    KubectlProvider(stack, "k8s", access=access)
    second = KubectlProvider(stack, "second", access=Kubeconfig(access.path), alias="second")
    typed = KubernetesProvider(stack, "typed", access=access, alias="typed")
    format_1.declare(stack, keys)
    Bundle(stack, "gadgets", _GADGETS)
    team = TerraformVariable(stack, "team", type="string", default="till").string_value
    later = DataResource(stack, "later", input={"name": "later"}).get_string_attribute(
        "output.name"
    )
    ready = Wait.for_fields({"data.a": "^1$"})
    Manifest(stack, "by-variable", _config(f"of-{team}", keys))
    Manifest(stack, "by-resource", _config(later, keys))
    Manifest(stack, "own-manager", _config("own-manager", keys), field_manager="ci")
    Manifest(stack, "aliased", _config("aliased", keys), provider=second, wait=ready)
    Manifest(stack, "on-typed", _config("on-typed", "ab"), provider=typed, wait=ready)
    Manifest(stack, "shared", _config("shared", keys), computed_fields=[f"data.{k}" for k in keys])
    Manifest(stack, "let-go", _config("let-go", "a")).release()
    pod = {"containers": [{"name": "till", "image": "till:1"}]}
    Manifest(
        stack,
        "till",
        {
            "apiVersion": "apps/v1",
            "kind": "Deployment",
            "metadata": {"name": "till"},
            "spec": {
                "selector": {"matchLabels": {"app": "till"}},
                "template": {"metadata": {"labels": {"app": "till"}}, "spec": pod},
            },
        },
        restart_on=[stack.node.find_child(id) for id in ("settings", "login")],
    )
    return stack


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        recorded = TerraformStack(App(outdir=folder, stack_traces=False), "test")
        declare(recorded, Kubeconfig(KUBECONFIG, context="sandbox"))
        output = synth(recorded).with_state_in(Path())
    RECORDED.write_text(json.dumps(output, indent=1) + "\n")
