"""Each call into Node is a round trip, and those are much of a synth's time."""

from collections import Counter

import pytest
from cdktf import App, TerraformResource, TerraformStack, Testing
from jsii._kernel.providers.process import _NodeProcess

from bench.apps import library
from constructs_lib.terraform.resources import Resource
from constructs_lib.testing import synth


@pytest.mark.parametrize("provider", ["KubernetesProvider", "KubectlProvider"])
def test_one_more_object_costs_one_call(provider, tmp_path, monkeypatch):
    calls, send = Counter(), _NodeProcess.send

    def counted(process, request, response_type):
        calls[type(request).__name__] += 1
        return send(process, request, response_type)

    def synthesize(count):
        calls.clear()
        app = App(outdir=str(tmp_path / str(count)))
        library(TerraformStack(app, "shop"), count, provider)
        app.synth()
        return calls.copy()

    monkeypatch.setattr(_NodeProcess, "send", counted)
    synthesize(1)  # Loads what only the first synth does.
    assert synthesize(12) - synthesize(2) == {"CreateRequest": 10}


def test_the_librarys_class_in_node_passes_for_cdktfs_own(app):
    seen = []

    class Watched(Resource):
        def add_override(self, path, value):
            seen.append(path)

    stack = TerraformStack(app, "shop")
    arguments = {"input": {"a": [1]}, "lifecycle.create_before_destroy": True}
    resource = Watched(stack, "x", "terraform_data", arguments, logical_id="named")
    assert TerraformResource.is_terraform_resource(resource)
    assert "x (TerraformResource)" in Testing.render_construct_tree(stack)
    assert seen == []
    assert synth(stack).resources["terraform_data.named"] == {
        "input": {"a": [1]},
        "lifecycle": {"create_before_destroy": True},
    }
