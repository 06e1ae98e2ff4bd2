"""The waiter and the kubeconfig Secret, with a stand-in writing the controller's status."""

import base64
import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

import psutil
import pytest
import yaml

from constructs_lib.deploy.client import connected
from constructs_lib.deploy.description import Awaited
from constructs_lib.deploy.kubectl import Kubectl
from constructs_lib.deploy.objects import Failure, Ref
from constructs_lib.deploy.waiting import wait_until_ready
from constructs_lib.eksa import Readiness, WorkloadCluster
from constructs_lib.kubernetes import Endpoint, Kubeconfig, KubernetesProvider, Manifest
from constructs_lib.terraform.engine import framework
from constructs_lib.testing import EksAnywhere
from constructs_lib.testing.commands import CommandFailed
from constructs_lib.testing.synthesis import synth
from tests.support.controllers import eventually
from tests.support.eksa import CLUSTERS, GROUP, W01, sample
from tests.support.stacks import cluster_wait

SECOND = timedelta(seconds=1)


def readiness(timeout):
    return Readiness(timeout=timeout * SECOND, stable_for=0 * SECOND, interval=SECOND)


def is_waiting():
    """Whether a wait of this test's has connected to its cluster."""
    for each in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if each.cmdline()[-1:] == ["wait"] and each.children():
                return True
    return False


def credentials(sandbox):
    config = yaml.safe_load(sandbox.kubeconfig.read_text())
    fields = {**config["clusters"][0]["cluster"], **config["users"][0]["user"]}
    return {
        k: base64.b64decode(v).decode() if k.endswith("-data") else v for k, v in fields.items()
    }


def test_a_timeout_keeps_the_cluster_and_an_upgrade_is_not_fooled_by_a_stale_ready(sandbox):
    controller, login = EksAnywhere(sandbox), credentials(sandbox)
    sandbox.terraform.variables["key"] = login["client-key-data"]

    def stack(timeout, version=None):
        stack = framework.TerraformStack(sandbox.app(), "test")
        cluster = WorkloadCluster(stack, "w01", config=W01, wait=readiness(timeout))
        key = framework.TerraformVariable(stack, "key", type="string", sensitive=True)
        access = Endpoint.with_certificate(
            login["server"],
            certificate=login["client-certificate-data"],
            key=key.string_value,
            ca_certificate=login["certificate-authority-data"],
        )
        KubernetesProvider(stack, "k8s", access=access)
        if version:
            cluster.upgrade(version, image="bottlerocket-1-34")
        return stack

    with pytest.raises(CommandFailed, match="w01: timed out after 1s") as failure:
        sandbox.deploy(stack(1))
    assert "suppressed" not in failure.value.output
    assert "PRIVATE KEY" not in failure.value.output
    uid = sandbox.get(CLUSTERS, "w01")["metadata"]["uid"]

    controller.write_status("w01")
    assert "w01: ready" in sandbox.deploy(stack(1))
    sandbox.assert_plan_empty(stack(1))
    assert "w01: ready" not in sandbox.deploy(stack(1)), "a settled cluster costs no wait"

    with pytest.raises(CommandFailed, match="has not seen generation 2"):
        sandbox.deploy(stack(1, "1.34"))

    # Terraform alone would say "No changes" to this retry.
    controller.write_status("w01", ready=False)
    upgrade = synth(stack(120, "1.34"))
    with ThreadPoolExecutor() as pool:
        applying = pool.submit(sandbox.terraform.run, upgrade, "apply", "-auto-approve")
        eventually(lambda: applying.done() or is_waiting())
        time.sleep(3)
        assert not applying.done()
        controller.write_status("w01")
        assert "w01: ready" in applying.result()
    assert sandbox.get(CLUSTERS, "w01")["metadata"]["uid"] == uid
    sandbox.assert_plan_empty(stack(120, "1.34"))
    state = (sandbox.terraform.folder / "test.tfstate").read_text()
    assert "client-key-data" not in state and "PRIVATE KEY" not in state


def test_the_waiter_reaches_a_cluster_through_a_home_path_and_through_a_plugin(sandbox, tmp_path):
    login = credentials(sandbox)
    config = yaml.safe_load(sandbox.kubeconfig.read_text())
    context = 'it\'s $(exit 1) `exit 1` ${HOME} "q"'
    config["contexts"][0]["name"], config["current-context"] = context, ""
    (tmp_path / "my config").write_text(json.dumps(config))
    sandbox.terraform.extra_environment["HOME"] = str(tmp_path)
    status = {
        "clientCertificateData": login["client-certificate-data"],
        "clientKeyData": login["client-key-data"],
    }
    reply = {"apiVersion": "client.authentication.k8s.io/v1beta1", "kind": "ExecCredential"}
    (tmp_path / "reply").write_text(json.dumps({**reply, "status": status}))
    accesses = {
        "docker": Kubeconfig("~/my config", context=context),
        "metal": Endpoint.with_exec(
            login["server"],
            command="sh",
            args=["-c", 'cat "${REPLY}"'],
            env={"REPLY": str(tmp_path / "reply")},
            ca_certificate=login["certificate-authority-data"],
        ),
    }

    def stack(wait):
        stack = framework.TerraformStack(sandbox.app(), "test")
        for name, access in accesses.items():
            provider = KubernetesProvider(stack, f"k8s-{name}", access=access, alias=name)
            WorkloadCluster(
                stack, name, config=sample(name), management="mgmt", provider=provider, wait=wait
            )
        return stack

    sandbox.deploy(stack(False))
    for name in accesses:
        EksAnywhere(sandbox).write_status(name)
    output = sandbox.deploy(stack(readiness(1)))
    assert "docker: ready" in output and "metal: ready" in output


def test_each_state_that_is_not_ready(sandbox, monkeypatch, capsys):
    sandbox.apply(*sample("w01"))
    controller = EksAnywhere(sandbox)
    stack = sandbox.stack()
    WorkloadCluster(stack, "w01", config=W01, wait=readiness(1))
    criteria = replace(cluster_wait(stack), timeout=0)
    assert len(criteria.configs) == 3 and not criteria.may_have_more_configs
    monkeypatch.setenv("PATH", sandbox.terraform.environment()["PATH"])
    cluster = Ref(f"{GROUP}/v1alpha1", "Cluster", "default", "w01")

    def wait(ref=cluster, **overrides):
        try:
            with connected(Kubectl(text=sandbox.kubeconfig.read_text())) as client:
                wait_until_ready(client, [Awaited(ref, replace(criteria, **overrides))])
        except Failure as failure:
            return 1, str(failure)
        return 0, capsys.readouterr().out.replace("Cluster default/", "")

    def refused(text, **overrides):
        code, output = wait(**overrides)
        assert code == 1 and text in output, output

    def status(**fields):
        sandbox.edit(CLUSTERS, "w01", {"status": fields}, subresource="status")

    controller.write_status("w01")
    assert wait() == (0, "w01: ready\n")
    assert wait(stable_for=1, timeout=9) == (
        0,
        "w01: ready, watching that it stays so\nw01: ready\n",
    )
    refused("it is not found", ref=cluster._replace(name="missing"))

    sandbox.edit("VSphereMachineConfig", "w01-workers", {"spec": {"numCPUs": 8}})
    refused("has not applied the changed configs")
    controller.write_status("w01", ready=False)
    refused("not ready: ScalingUp 1 of 3 nodes")

    message = "no template for $(date) %s *\nsecond line"
    controller.write_status("w01", failure=message)
    expected = f"w01: the controller reports ClusterInvalid: {message}"
    refused(expected, timeout=600, tolerate_failure=0)

    controller.write_status("w01")
    sandbox.edit(CLUSTERS, "w01", {"spec": {"kubernetesVersion": "1.34"}})
    status(observedGeneration=2)
    refused("still applying generation 2")
    sandbox.edit(CLUSTERS, "w01", {"metadata": {"annotations": {f"{GROUP}/paused": "true"}}})
    refused("it is paused")


def test_a_later_stack_deploys_through_the_kubeconfig_secret(sandbox, bare_sandbox):
    app = sandbox.app()
    fleet = sandbox.stack("fleet", app)
    cluster = WorkloadCluster(fleet, "w01", config=W01)
    apps = framework.TerraformStack(app, "apps")
    KubernetesProvider(apps, "k8s", access=cluster.access())
    settings = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}}
    Manifest(apps, "settings", {**settings, "data": {"site": "a"}})
    assert apps.depends_on(fleet)

    with pytest.raises(CommandFailed, match=r"no kubeconfig in Secret\s+eksa-system/w01-kube") as e:
        sandbox.plan(apps)
    assert e.value.output.count("Error:") == 1

    sandbox.apply(
        {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "eksa-system"}},
        {
            "apiVersion": "v1",
            "kind": "Secret",
            "metadata": {"name": "w01-kubeconfig", "namespace": "eksa-system"},
            "stringData": {"value": bare_sandbox.kubeconfig.read_text()},
        },
    )
    assert "client-key-data" not in sandbox.deploy(apps)
    assert bare_sandbox.get("ConfigMap", "settings")["data"] == {"site": "a"}
    assert not sandbox.exists("ConfigMap", "settings")
    sandbox.assert_plan_empty(apps)
    assert "output" not in synth(fleet).json
    sandbox.destroy(apps)
    assert not bare_sandbox.exists("ConfigMap", "settings")
