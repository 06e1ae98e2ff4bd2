"""Each call into Node is a round trip, and those are much of a synth's time."""

from collections import Counter

import pytest
from cdktf import App, TerraformStack
from jsii._kernel.providers.process import _NodeProcess

from bench.apps import library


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
