"""What the cluster constructs synthesize, and what they refuse."""

import json
from datetime import timedelta

import pytest
import yaml

from constructs_lib import ConfigError
from constructs_lib.eksa import KubeconfigSecret, ManagementCluster, Readiness, WorkloadCluster
from constructs_lib.kinds import parse
from constructs_lib.kubernetes import Endpoint, Kubeconfig, KubernetesProvider, Manifest
from constructs_lib.terraform.engine import framework
from constructs_lib.terraform.state.guard import GUARD
from constructs_lib.testing.synthesis import synth
from tests.eksa.rule_cases import refused_by
from tests.support.eksa import GROUP, GROUPS, MANAGEMENT, W01, changed, sample, sibling
from tests.support.stacks import cluster_wait, description, refused
from tests.support.upstream import upstream_files

ACCESS = Kubeconfig("~/sandbox.kubeconfig", context="mgmt")


GATE = "ephemeral.local_command.gate_of_kubernetes_default"


@pytest.fixture
def stack_options():
    return {"name": "fleet"}


def new_stack(app, name):
    stack = framework.TerraformStack(app, name)
    KubernetesProvider(stack, "k8s", access=ACCESS)
    return stack


@pytest.fixture
def management(app):
    return ManagementCluster(new_stack(app, "base"), "mgmt", config=MANAGEMENT)


def spec(stack, kind="Cluster", name="w01"):
    return synth(stack).find(kind, name)["spec"]


def variable(stack, name, type="string", **options):
    return framework.TerraformVariable(stack, name, type=type, **options)


@pytest.mark.parametrize("path", upstream_files("eksa/valid/*.yaml"))
def test_upstreams_valid_files_are_accepted(stack, path):
    cluster = ManagementCluster(stack, "mgmt", config=path)
    assert cluster.manifest.address in [each["to"] for each in synth(stack).json["import"]]


@pytest.mark.parametrize("path", upstream_files("eksa/invalid/*.yaml"))
def test_upstreams_invalid_files_are_refused_by_their_rule(stack, path):
    with pytest.raises(ConfigError, match=rf"fleet/mgmt: .*{path.name}:\d+: ") as raised:
        ManagementCluster(stack, "mgmt", config=path)
    assert refused_by(path) in str(raised.value)


def test_addresses_order_and_what_is_filled_in(stack, management):
    config = sample("w01", {"managementCluster": None})
    cluster = WorkloadCluster(stack, "w01", config=config, management=management)
    output = synth(stack)
    configs = [
        "kubernetes_manifest.mgmt_VSphereDatacenterConfig_default_w01",
        "kubernetes_manifest.mgmt_VSphereMachineConfig_default_w01-control-plane",
        "kubernetes_manifest.mgmt_VSphereMachineConfig_default_w01-workers",
    ]
    assert output.resources[cluster.manifest.address]["depends_on"] == [GATE, *configs]
    assert stack.depends_on(framework.TerraformStack.of(management))
    manifest = output.find("Cluster", "w01", "default")
    assert manifest["spec"]["managementCluster"] == {"name": "mgmt"}
    assert manifest["spec"]["machineHealthCheck"] == {
        "maxUnhealthy": "100%",
        "nodeStartupTimeout": "10m0s",
        "unhealthyMachineTimeout": "5m0s",
    }
    assert "wait" not in output.resources[cluster.manifest.address]
    output.assert_no_warnings()


def test_an_adopted_cluster_keeps_its_own_health_check_timeouts(management):
    assert "machineHealthCheck" not in spec(framework.TerraformStack.of(management), name="mgmt")


@pytest.mark.parametrize(
    "load",
    [
        lambda: str(W01),
        W01.read_text,
        lambda: [parse(each) for each in sample("w01")],
        lambda: (each for each in sample("w01")),
        lambda: [parse(sample("w01")[0]), yaml.safe_dump_all(sample("w01")[1:])],
    ],
)
def test_one_line_changes_work_however_the_cluster_was_loaded(stack, load):
    cluster = WorkloadCluster(stack, "w01", config=load())
    cluster.scale("md-0", 6)
    cluster.autoscale("batch", min_count=2, max_count=8)
    cluster.upgrade("1.34", image="bottlerocket-1-34")
    result = spec(stack)
    assert result["kubernetesVersion"] == "1.34"
    assert [group["count"] for group in result[GROUPS]] == [6, 2]
    assert result[GROUPS][1]["autoscalingConfiguration"] == {"minCount": 2, "maxCount": 8}
    assert spec(stack, "VSphereMachineConfig", "w01-workers")["template"] == "bottlerocket-1-34"


def test_edits_leave_the_users_objects_alone(stack):
    config = sample("w01")
    WorkloadCluster(stack, "w01", config=config, namespace="a").scale("md-0", 9)
    assert config == sample("w01")


def test_a_group_is_upgraded_by_itself(stack):
    cluster = WorkloadCluster(stack, "w01", config=W01).upgrade("1.32", group="batch", image="old")
    cluster.upgrade(image={"w01-control-plane": "patched"})
    assert [group.get("kubernetesVersion") for group in spec(stack)[GROUPS]] == [None, "1.32"]
    assert spec(stack, "VSphereMachineConfig", "w01-workers")["template"] == "old"
    assert spec(stack, "VSphereMachineConfig", "w01-control-plane")["template"] == "patched"


def test_the_image_warning_is_about_the_cluster_as_it_ends_up(stack):
    metal = WorkloadCluster(stack, "a", config=sample("metal"), management="mgmt").upgrade("1.34")
    metal.upgrade(image="https://images.example.com/ubuntu-1-34.gz")
    WorkloadCluster(stack, "b", config=sample("nutanix"), management="mgmt").upgrade("1.34")
    kept, named = refused(stack, "eksa-same-image").warnings
    assert kept.startswith("fleet/b: ") and "eksa-same-image" in kept
    assert "NutanixMachineConfig" in named and "eksa-image-version" in named


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda c: c.scale("md0", 1), 'no worker group "md0". Did you mean "md-0"'),
        (lambda c: c.scale("md-0", -1), r"count: cannot be negative"),
        (lambda c: c.scale("md-0", "3"), "must be an integer"),
        (lambda c: c.scale("md-0", None), "count: must be a number"),
        (lambda c: c.scale("batch", 2), "is autoscaled"),
        (lambda c: c.autoscale("md-0", min_count=3, max_count=2), "must be at least minCount"),
        (lambda c: c.upgrade(1.3), "must be a string"),
        (lambda c: c.upgrade(), "pass a Kubernetes version"),
        (lambda c: c.upgrade("1.34", image={"workers": "a"}), 'Did you mean "w01-workers"'),
        (lambda c: c.config_manifest("VSphereMachineConfig", "w01-worker"), "Did you mean"),
    ],
)
def test_a_refused_edit_changes_nothing(stack, edit, message):
    cluster = WorkloadCluster(stack, "w01", config=W01).autoscale("batch", min_count=1, max_count=2)
    with pytest.raises(ConfigError, match=f"fleet/w01: .*{message}"):
        edit(cluster)
    cluster.scale("batch", 4, stop_autoscaling=True)
    result = spec(stack)
    assert result["kubernetesVersion"] == "1.33"
    assert [(g["count"], g.get("autoscalingConfiguration")) for g in result[GROUPS]] == [
        (2, None),
        (4, None),
    ]


def test_tokens(stack):
    count = variable(stack, "size", "number").number_value
    name, secret = variable(stack, "dc").string_value, variable(stack, "license", sensitive=True)
    config = sample("w01", {"datacenterRef.name": name, "Datacenter:/metadata.name": name})
    cluster = WorkloadCluster(stack, "w01", config=config, license_token=secret.string_value)
    cluster.scale("md-0", count).autoscale("batch", min_count=count, max_count=9)
    refused(stack, "printed-secret")
    result = spec(stack)
    assert [group["count"] for group in result[GROUPS]] == ["${var.size}"] * 2
    assert result["licenseToken"] == "${var.license}"
    assert "TfToken" not in json.dumps(synth(stack).json)


def test_all_errors_come_together_with_file_and_line(stack, management, tmp_path):
    text = W01.read_text().replace("count: 3", "count: 2").replace("numCPUs: 4", "numCPU: 4")
    path = tmp_path / "w01.yaml"
    path.write_text(
        text.replace("    name: w01\n  clusterNetwork", "    name: dc\n  clusterNetwork")
    )
    with pytest.raises(ConfigError) as error:
        WorkloadCluster(stack, "w01", config=path, management=management)
    lines = path.read_text().splitlines()
    quoted = {lines[int(f.origin.rpartition(":")[2]) - 1].strip() for f in error.value.findings}
    assert quoted == {"count: 2", "numCPU: 4", "name: dc"}
    assert stack.node.try_find_child("w01") is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"config": sample("w01", {"managementCluster": None})}, "needs a management cluster"),
        ({"config": MANAGEMENT}, "names the cluster itself"),
        ({"management": "other"}, "differs from the management cluster"),
        ({"management": 7}, "must be a ManagementCluster or a name"),
        ({"config": sample("w01")[1:]}, "has no Cluster"),
        ({"config": [W01, MANAGEMENT]}, r"several Clusters \(w01, mgmt\)"),
        ({"name": "w02"}, 'no Cluster named "w02", only w01'),
        ({"config": 7}, "takes paths, YAML text"),
        ({"config": "nowhere.yaml"}, "no such file"),
        ({"config": [W01, {"kind": "Secret"}]}, "apiVersion: required"),
        ({"config": sample("w01", {"/spec": None})}, "needs a management cluster"),
        ({"config": sample("w01", {"/spec": [1]}), "management": "mgmt"}, "must be an object"),
        ({"config": sample("w01", {"Machine:/kind": "VsphereMachine"})}, "has no such kind"),
        ({"config": sample("w01", {"Machine:template": None})}, "template: is required"),
        ({"wait": 60}, "must be True, False or a Readiness"),
        ({"create": ["w01-workers"]}, "is for adopted clusters"),
        ({"drop_worker_groups": "batch", "adopt": True}, '"batch" is in the config'),
        ({"create": ["w01-worker"], "adopt": True}, 'Did you mean "w01-workers"'),
        ({"external": ["w01"]}, "nothing that the config refers to and lacks"),
        ({"license_token": "literal"}, "a literal secret"),
    ],
)
def test_bad_input(stack, options, message):
    with pytest.raises(ConfigError, match=f"fleet/w01: .*{message}"):
        WorkloadCluster(stack, "w01", **{"config": W01, **options})


def test_a_workload_config_is_no_management_cluster(stack):
    with pytest.raises(ConfigError, match="Use WorkloadCluster"):
        ManagementCluster(stack, "w01", config=W01)


@pytest.mark.parametrize("times", [{"timeout": 60}, {"interval": timedelta(0)}])
def test_bad_readiness(times):
    with pytest.raises(ConfigError, match=f"Readiness: {next(iter(times))}"):
        Readiness(**times)


def test_names_must_differ_from_the_management_clusters_but_its_configs_can_be_used(
    stack, management
):
    config = sample("w01", {"datacenterRef.name": "mgmt", "Datacenter:/metadata.name": "mgmt"})
    with pytest.raises(ConfigError, match=r"VSphereDatacenterConfig default/mgmt.*eksa-name-clash"):
        WorkloadCluster(stack, "w01", config=config, management=management)
    del config[1]
    WorkloadCluster(stack, "w01", config=config, management=management)
    assert sum(a.startswith("kubernetes_manifest") for a in synth(stack).addresses) == 3


def test_a_workload_is_compared_with_its_management_cluster_in_another_stack(stack, management):
    management.upgrade(eksa_version="v0.25.0")
    WorkloadCluster(stack, "w01", config=W01, management=management).upgrade(eksa_version="v0.26.0")
    synth(stack).assert_warning("cannot be above the management cluster's")


def test_a_shared_config_must_end_up_the_same(stack):
    WorkloadCluster(stack, "w01", config=sample("w01", {"Machine:numCPUs": 8}))
    WorkloadCluster(stack, "w02", config=sibling("w02", "192.0.2.12"))
    with pytest.raises(ConfigError, match=r"fleet/w02: .*fleet/w01 declares this differently"):
        synth(stack)


def test_a_config_of_another_stack_is_named_as_external(app, stack, management):
    WorkloadCluster(stack, "w01", config=W01, management=management)
    other, config = new_stack(app, "other"), sibling("w02", "192.0.2.12")
    with pytest.raises(ConfigError, match="declares this in another stack"):
        WorkloadCluster(other, "first-try", config=config, management=management)
    external = ["w01", "w01-workers", "w01-control-plane"]
    WorkloadCluster(other, "w02", config=config[0], management=management, external=external)
    assert sum(a.startswith("kubernetes_manifest") for a in synth(other).addresses) == 1


@pytest.mark.parametrize("order", [1, -1])
def test_a_shared_config_is_adopted_and_protected_if_any_cluster_is(stack, order):
    for name, adopt in [("w02", False), ("w01", True)][::order]:
        config = sibling(name, f"192.0.2.1{name[-1]}")
        WorkloadCluster(stack, name, config=config, adopt=adopt, create="w01-workers" * adopt or ())
    output = synth(stack)
    imported = {each["id"].partition("name=")[2] for each in output.json["import"]}
    assert imported == {"w01", "w01-control-plane"} and len(output.json["import"]) == 3
    assert output.resources[GUARD]["for_each"].count("Config w01") == 2


def test_releasing_one_cluster_keeps_what_another_uses(stack):
    first = WorkloadCluster(stack, "w01", config=W01, adopt=True)
    WorkloadCluster(stack, "w02", config=sibling("w02", "192.0.2.12"))
    first.release()
    output = synth(stack)
    assert description(output).forgotten == [first.manifest.address]
    assert output.find("VSphereDatacenterConfig", "w01")
    assert [each.ref.name for each in description(output).objects if each.wait] == ["w02"]
    output.assert_warning("eksa-shared")


def test_a_created_cluster_can_be_protected(stack):
    cluster = WorkloadCluster(stack, "w01", config=W01, protect=True)
    assert cluster.manifest.address in synth(stack).resources[GUARD]["for_each"]


def test_one_cluster_is_picked_from_a_dump_of_all(stack):
    items = sample("mgmt") + changed(sample("w01"), {"@managed-by-cli": "true", "/status.a": 1})
    for item in items:
        item["metadata"] |= {"uid": "1", "resourceVersion": "2", "namespace": "default"}
    dump = yaml.safe_dump({"apiVersion": "v1", "kind": "List", "items": items})
    WorkloadCluster(stack, "w01", config=dump, name="w01", adopt=True)
    output = synth(stack)
    assert len(output.json["import"]) == len(sample("w01"))
    assert output.find("Cluster", "w01")["metadata"] == {"name": "w01", "namespace": "default"}


def test_secrets_are_warned_about(stack):
    config = sample("snow", {"licenseToken": "hunter2"})
    WorkloadCluster(stack, "snow", config=config, management="mgmt")
    output = refused(stack, "printed-secret")
    assert "hunter2" not in str(output.json)
    output.assert_warning("literal-secret")
    output.assert_warning("Secret default/snow-credentials")
    assert "hunter2" not in "".join(output.warnings)


def test_a_secret_in_the_config_comes_before_the_cluster(stack):
    secret = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "snow-credentials"}}
    secret["stringData"] = {"credentials": variable(stack, "c", sensitive=True).string_value}
    cluster = WorkloadCluster(stack, "snow", config=[*sample("snow"), secret], management="mgmt")
    output = synth(stack)
    output.assert_no_warnings()
    needs = output.resources[cluster.manifest.address]["depends_on"]
    assert "kubernetes_secret_v1.mgmt_Secret_default_snow-credentials" in needs


def test_depending_on_a_cluster_waits_until_it_is_ready(stack):
    cluster = WorkloadCluster(stack, "w01", config=W01)
    note = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}}
    after = Manifest(stack, "after", note, depends_on=cluster)
    output = synth(stack)
    wait = f"ephemeral.local_command.{cluster.manifest.friendly_unique_id}_wait"
    assert output.resources[after.address]["depends_on"] == [GATE, wait, cluster.manifest.address]


@pytest.mark.parametrize(
    "options", [{"wait": False}, {"config": sample("w01", {"@paused": "true"})}]
)
def test_no_waiter(stack, options):
    WorkloadCluster(stack, "w01", **{"config": W01, **options})
    assert "local-exec" not in json.dumps(synth(stack).json)


def test_the_waiter_holds_no_path_of_this_machine(stack):
    WorkloadCluster(stack, "w01", config=W01)
    text = json.dumps(synth(stack).snapshot)
    assert str(W01.parents[2]) not in text
    workers = (f"{GROUP}/v1alpha1", "VSphereMachineConfig", "default", "w01-workers")
    assert workers in cluster_wait(stack).configs


@pytest.mark.parametrize(("count", "external", "more"), [(4, (), False), (2, "metal-nodes", True)])
def test_the_waiter_allows_for_configs_that_it_cannot_know(stack, count, external, more):
    config = sample("metal")[:count]
    WorkloadCluster(stack, "metal", config=config, management="mgmt", external=external)
    assert cluster_wait(stack).may_have_more_configs is more


def test_access_needs_a_later_stack(stack):
    cluster = WorkloadCluster(stack, "w01", config=W01)
    with pytest.raises(ConfigError, match="is in this same stack"):
        KubernetesProvider(stack, "w01-k8s", access=cluster.access(), alias="w01")


def test_no_credential_crosses_stacks(app):
    fleet, apps = (framework.TerraformStack(app, name) for name in ("fleet", "apps"))
    token = variable(fleet, "token", sensitive=True).string_value
    KubernetesProvider(fleet, "k8s", access=Endpoint.with_token("https://127.0.0.1:1", token=token))
    cluster = WorkloadCluster(fleet, "w01", config=W01)
    with pytest.raises(ConfigError, match="via: say how this stack reaches"):
        KubernetesProvider(apps, "k8s", access=cluster.access())


def test_a_stack_reaches_several_clusters(app, stack):
    apps = framework.TerraformStack(app, "apps")
    KubernetesProvider(apps, "a", access=WorkloadCluster(stack, "w01", config=W01).access())
    KubernetesProvider(apps, "b", access=KubeconfigSecret("w02", via=ACCESS), alias="w02")
    lookups = synth(apps).json["data"]["kubernetes_secret_v1"].values()
    assert {(each["metadata"]["name"], each["provider"]) for each in lookups} == {
        ("w01-kubeconfig", "kubernetes.management_of_default"),
        ("w02-kubeconfig", "kubernetes.management_of_w02"),
    }


class OtherProvider(framework.TerraformProvider):
    """Stands for the prebuilt provider, which takes seconds to import."""

    def __init__(self, stack, **settings):
        super().__init__(stack, "k8s", terraform_resource_type="kubernetes")
        for name, value in settings.items():
            self.add_override(name, value)

    alias = None


def test_the_waiter_follows_another_packages_provider_or_says_that_it_cannot(app):
    known, unknown = (framework.TerraformStack(app, name) for name in ("known", "unknown"))
    OtherProvider(known, config_path="~/a", config_context="b")
    WorkloadCluster(known, "w01", config=W01)
    assert synth(known).json["locals"]["access_of_kubernetes_default"]["context"] == "b"
    OtherProvider(unknown, config_path="~/a", host="https://127.0.0.1:1")
    WorkloadCluster(unknown, "w01", config=W01)
    with pytest.raises(ConfigError, match="cannot tell how unknown/k8s reaches its cluster"):
        synth(unknown)
