"""Each call into Node is a round trip, and those are much of a synth's time."""

from collections import Counter

import pytest
from cdktf import App, TerraformStack
from jsii._kernel.providers.process import _NodeProcess

from bench.apps import library


@pytest.mark.parametrize(
    ("provider", "for_each"),
    [
        ("KubernetesProvider", {"CreateRequest": 1}),
        ("KubectlProvider", {"CreateRequest": 1, "InvokeRequest": 1}),
    ],
)
def test_what_one_more_object_costs(provider, for_each, tmp_path, monkeypatch):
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
    assert synthesize(12) - synthesize(2) == {name: 10 * n for name, n in for_each.items()}
