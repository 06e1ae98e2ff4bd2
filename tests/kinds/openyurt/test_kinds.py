"""OpenYurt's kinds, with the rules of its webhooks."""

import re
from pathlib import Path

import pytest

from constructs_lib import ConfigError
from constructs_lib.kinds.pipeline import prepare
from constructs_lib.objects import read
from tests.support.objects import deployment

SAMPLES = Path(__file__).with_name("samples")
REFUSED = {
    "invalid-schema-yurtappset-patch-operation": "operation: must be 'add', 'remove' or 'replace'",
    "invalid-webhook-nodepool-cloud-hostnetwork": "hostNetwork: is only for a pool of type Edge",
    "invalid-webhook-yurtappset-no-template": "needs exactly one of deploymentTemplate",
    "invalid-webhook-yurtstaticset-strategy": "must be AdvancedRollingUpdate or OTA",
}


@pytest.mark.parametrize("path", sorted(SAMPLES.iterdir()), ids=lambda path: path.stem)
def test_each_sample_gets_the_verdict_in_its_name(path):
    (document,) = read(path)
    if path.stem.startswith(("valid", "invalid-silent")):
        expected = [] if path.stem.startswith("valid") else ["ignored-update-strategy"]
        assert [warning.code for warning in prepare(document).warnings] == expected
    else:
        with pytest.raises(ConfigError, match=re.escape(REFUSED[path.stem])):
            prepare(document)


def app_set(*tweaks, **spec):
    template = {"deploymentTemplate": {"spec": deployment()["spec"] | spec}}
    tweaks = [{"pools": ["a"], "tweaks": tweak} for tweak in tweaks]
    return {
        "apiVersion": "apps.openyurt.io/v1beta1",
        "kind": "YurtAppSet",
        "metadata": {"name": "pos"},
        "spec": {
            "pools": ["a"],
            "workload": {"workloadTemplate": template, "workloadTweaks": tweaks},
        },
    }


def patch(operation, path, value=None):
    return {"patches": [{"operation": operation, "path": path, "value": value}]}


def gateway(**spec):
    return {
        "apiVersion": "raven.openyurt.io/v1beta1",
        "kind": "Gateway",
        "metadata": {"name": "a"},
        "spec": spec,
    }


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (
            app_set(replica=2),
            'deploymentTemplate.spec.replica: unknown field. Did you mean "replicas"',
        ),
        (app_set(patch("remove", "/spec/paused")), "a path is not in the workload"),
        (app_set(patch("add", "/spec/paused", "yes")), "tweaks: with it, spec.paused"),
        (gateway(endpoints=[{"nodeName": "a", "type": "vpn"}]), "must be tunnel or proxy"),
        (gateway(exposeType="NodePort"), "must be PublicIP or LoadBalancer"),
    ],
)
def test_what_the_webhooks_refuse(document, message):
    with pytest.raises(ConfigError, match=re.escape(message)):
        prepare(document)


def test_an_image_for_no_container_is_a_warning():
    tweak = {"containerImages": [{"name": "ap", "targetImage": "app:2"}]}
    assert [warning.code for warning in prepare(app_set(tweak)).warnings] == ["unknown-container"]
