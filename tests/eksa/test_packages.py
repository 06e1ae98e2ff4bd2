"""Curated packages. A thread plays the controllers, since a deploy waits for them."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from cdktf import TerraformVariable

from constructs_lib import ConfigError
from constructs_lib.eksa import Readiness, WorkloadCluster
from constructs_lib.kinds.eksa import Package, PackageBundleController
from constructs_lib.kubernetes import KubectlProvider, KubernetesProvider
from constructs_lib.testing import EksAnywhere, synth
from tests.support.eksa import CLUSTERS, W01, sample
from tests.support.objects import namespace

HARBOR = ("package", "harbor", "eksa-packages-w01")
QUICK = Readiness(
    stable_for=timedelta(0), interval=timedelta(seconds=1), timeout=timedelta(minutes=2)
)


@pytest.fixture
def stack_options():
    return {"name": "fleet"}


def until(deploy, condition):
    while not condition():
        assert not deploy.done(), deploy.result()
        time.sleep(0.3)


@pytest.mark.parametrize("provider", [KubernetesProvider, KubectlProvider])
def test_a_package_waits_for_a_bundle_and_then_for_its_own_values(sandbox, provider):
    sandbox.provider = provider

    def output(replicas):
        stack = sandbox.stack()
        count = TerraformVariable(stack, "replicas", type="number", default=replicas).number_value
        cluster = WorkloadCluster(stack, "w01", config=W01, wait=QUICK)
        cluster.add_package(
            "harbor", config={"replicas": count, "a": "${b}"}, target_namespace="harbor"
        )
        return synth(stack)

    def start(stack):
        return threads.submit(sandbox.terraform.run, stack, "apply", "-auto-approve")

    def install(deploy, replicas):
        wanted = json.dumps({"a": "${b}", "replicas": replicas}, separators=(",", ":"))
        until(
            deploy,
            lambda: sandbox.exists(*HARBOR) and sandbox.get(*HARBOR)["spec"]["config"] == wanted,
        )
        time.sleep(1.5)
        assert not deploy.done()
        source = dict.fromkeys(("digest", "registry", "repository", "version"), "a")
        status = {
            "state": "installed",
            "currentVersion": "1",
            "source": source,
            "spec": sandbox.get(*HARBOR)["spec"],
        }
        sandbox.edit(*HARBOR[:2], {"status": status}, namespace=HARBOR[2], subresource="status")
        return deploy.result()

    with ThreadPoolExecutor() as threads:
        deploy = start(output(1))
        until(deploy, lambda: sandbox.exists(CLUSTERS, "w01"))
        EksAnywhere(sandbox).write_status("w01")
        time.sleep(3)
        metadata = {"name": "w01", "namespace": "eksa-packages"}
        controller = PackageBundleController(metadata=metadata, spec={"activeBundle": "v1-33-1"})
        sandbox.apply(namespace("eksa-packages"), namespace(HARBOR[2]), controller)
        install(deploy, 1)
        install(start(changed := output(2)), 2)
    sandbox.terraform.run(changed, "plan", "-detailed-exitcode")


def test_a_package_in_the_config_comes_after_its_cluster(stack):
    config = [*sample("w01"), Package(metadata={"name": "harbor"}, spec={"packageName": "harbor"})]
    cluster = WorkloadCluster(stack, "w01", config=config, name="w01")

    output = synth(stack)
    package = cluster.config_manifest("Package", "harbor")
    assert package.identity.namespace == "eksa-packages-w01"
    assert package.address not in output.resources[cluster.manifest.address]["depends_on"]
    assert any(each.endswith("_wait") for each in output.resources[package.address]["depends_on"])


@pytest.mark.parametrize(("install", "warnings"), [(None, 1), (False, 0), (True, 0)])
def test_autoscale_installs_the_autoscaler_or_says_that_it_is_needed(stack, install, warnings):
    cluster = WorkloadCluster(stack, "w01", config=W01)
    cluster.autoscale("batch", min_count=0, max_count=5, install=install)

    output = synth(stack)
    assert sum("eksa-autoscaler" in each for each in output.warnings) == warnings
    if install:
        spec = output.find("Package", "autoscaler-w01", "eksa-packages-mgmt")["spec"]
        assert spec["targetNamespace"] == "eksa-system"
        assert json.loads(spec["config"])["clusterAPIKubeconfigSecret"] == "w01-kubeconfig"


def test_mistakes(stack):
    cluster = WorkloadCluster(stack, "w01", config=W01)
    cluster.add_package("harbour")
    synth(stack).assert_warning('Did you mean "harbor"? [eksa-unknown-package]')
    with pytest.raises(ConfigError, match="no other package's"):
        cluster.add_package("harbour")
    with pytest.raises(ConfigError, match="package-adot: config: must be a dict"):
        cluster.add_package("adot", config="a: b")
    with pytest.raises(ConfigError, match=r"must be a YAML map.*\[eksa-package\]"):
        Package(metadata={"name": "a"}, spec={"packageName": "adot", "config": "a: ["})
