"""Blocks without tokens skip Node, and the file is the same as if they had not."""

import json
from pathlib import Path

import pytest
from cdktf import App, TerraformResourceLifecycle, TerraformStack, TerraformVariable, Testing
from jsii._kernel.providers.process import _NodeProcess

from constructs_lib import ConfigError
from constructs_lib.kubernetes import Kubeconfig, KubectlProvider, KubernetesProvider, Manifest
from constructs_lib.terraform.bypass import Bypass
from constructs_lib.testing import CommandFailed, Synthesized, synth

TEXTS = ["é😀", "${not.code}", "1e5", "a\\n\n", "null", "Any Map Token Value"]


def thing(stack, name, **spec):
    metadata = {"name": name, "namespace": "shop"}
    body = {"apiVersion": "example.com/v1", "kind": "Thing", "metadata": metadata, "spec": spec}
    return Manifest(stack, name, body)


def filled(app, provider=KubernetesProvider, stack_class=TerraformStack, name="shop"):
    stack = stack_class(app, name)
    provider(stack, "k8s", access=Kubeconfig("/kubeconfig", context=name))
    plain = thing(stack, "plain", texts=TEXTS, empty={}, none=[], share=0.5, large=2**60)
    thing(stack, "whole-float", number=1.0)
    thing(stack, "large-float", number=1e17)
    thing(stack, "token", size=TerraformVariable(stack, "size", type="number").number_value)
    return stack, plain


def remove_an_argument(stack, plain):
    stack.add_override(f"resource.{plain.address}.depends_on", None)
    stack.add_override(f"resource.{plain.address}.manifest.spec.share", None)


def assign_the_same_argument(stack, plain):
    plain.add_override("lifecycle.ignore_changes", ["ours"])
    plain.lifecycle = TerraformResourceLifecycle(ignore_changes=["theirs"])


@pytest.mark.parametrize("provider", [KubernetesProvider, KubectlProvider])
@pytest.mark.parametrize("edit", [None, remove_an_argument, assign_the_same_argument])
def test_the_file_is_what_cdktf_would_write(provider, edit, tmp_path):
    stack, plain = filled(App(outdir=str(tmp_path)), provider)
    if edit:
        edit(stack, plain)
    assert synth(stack).json == stack.to_terraform()
    for_tests = json.loads(Testing.synth(stack))
    assert synth(stack).resources == Synthesized("", Path(), for_tests, []).resources


def test_only_what_has_a_token_is_sent_to_node(tmp_path, monkeypatch):
    sent, send = [], _NodeProcess.send
    monkeypatch.setattr(
        _NodeProcess, "send", lambda *args: sent.append(repr(args[1])) or send(*args)
    )
    stack, _ = filled(App(outdir=str(tmp_path)))
    assert synth(stack).find("Thing", "plain")["spec"]["share"] == 0.5
    assert "'size'" in "".join(sent)
    assert "'share'" not in "".join(sent)


def test_subclasses_of_app_and_stack_see_every_block(tmp_path):
    seen = []

    def note(config):
        seen.append(config["resource"]["kubernetes_manifest"]["plain"]["manifest"]["kind"])

    class ReadingStack(TerraformStack):
        def to_terraform(self):
            note(config := super().to_terraform())
            return config

    class ReadingApp(App):
        def synth(self):
            super().synth()
            note(json.loads(Path(self.outdir, "stacks/shop/cdk.tf.json").read_bytes()))

    synth(filled(App(outdir=str(tmp_path / "a")), stack_class=ReadingStack)[0])
    synth(filled(ReadingApp(outdir=str(tmp_path / "b")))[0])
    assert seen == ["Thing", "Thing"]


@pytest.mark.parametrize("write", [lambda app: app.synth(), App.synth], ids=["patched", "cdktfs"])
def test_a_stack_is_whole_though_a_later_one_fails(tmp_path, write):
    app = App(outdir=str(tmp_path))
    filled(app)
    thing(TerraformStack(app, "without-provider"), "lost")
    with pytest.raises((ConfigError, RuntimeError), match="has no kubernetes provider"):
        write(app)
    described = json.loads((tmp_path / "stacks/shop/constructs-lib.json").read_bytes())
    assert "kubernetes_manifest.plain" in [each["address"] for each in described["objects"]]
    written = json.loads((tmp_path / "stacks/shop/cdk.tf.json").read_bytes())
    assert written["resource"]["kubernetes_manifest"]["plain"]["manifest"]["kind"] == "Thing"


def test_an_interrupted_synth_leaves_nothing_that_terraform_would_run(sandbox, monkeypatch):
    thing(stack := sandbox.stack(), "kept").release()
    monkeypatch.setattr(Bypass, "complete", lambda *_: True)
    with pytest.raises(CommandFailed, match="synth_was_interrupted"):
        sandbox.plan(stack)
