"""What a bundle synthesizes."""

import random
from itertools import pairwise

import pytest
import yaml
from cdktf import App, TerraformStack, TerraformVariable

from constructs_lib import ConfigError
from constructs_lib.kinds.istio import PeerAuthentication
from constructs_lib.kubernetes import (
    Bundle,
    Kubeconfig,
    KubernetesProvider,
    Manifest,
    ObjectOptions,
)
from constructs_lib.objects import ObjectMeta, read
from constructs_lib.testing import synth
from tests.support.bundles import AWKWARD, BANNERS
from tests.support.stacks import refused

PAGE = BANNERS.with_name("maintenance-page.yaml")
ADDRESSES = [
    "kubernetes_manifest.page_ConfigMap_maintenance_page_F4DF9900",
    "kubernetes_manifest.page_Deployment_apps_maintenance_page_97CC1474",
    "kubernetes_manifest.page_Namespace_maintenance_A3D19342",
    "kubernetes_manifest.page_ServiceAccount_maintenance_page_479C8A24",
    "kubernetes_manifest.page_Service_maintenance_page_1C6E77B1",
    "terraform_data.page_before-configuration_109ECE31",
    "terraform_data.page_before-workloads_4D6C3FE3",
]


def doc(kind, name, api_version="v1", **fields):
    metadata = {"name": name, **fields.pop("metadata", {})}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}


@pytest.fixture
def new_stack(tmp_path_factory):
    def make(name="test", app=None):
        app = app or App(outdir=str(tmp_path_factory.mktemp("out")), stack_traces=False)
        stack = TerraformStack(app, name)
        KubernetesProvider(stack, "k8s", access=Kubeconfig("/nowhere"))
        return stack

    return make


def names(bundle):
    return [str(manifest.identity) for manifest in bundle.manifests]


def waits_for(resources, address):
    direct = resources[address].get("depends_on", [])
    return {*direct, *(each for other in direct for each in waits_for(resources, other))}


def test_addresses_are_stable(stack):
    Bundle(stack, "page", PAGE, namespace="maintenance")
    assert [address for address in synth(stack).addresses if ".page_" in address] == ADDRESSES


def test_addresses_survive_reordering_editing_and_moving(new_stack, tmp_path):
    documents = read(AWKWARD)
    random.Random(1).shuffle(documents)
    for index, document in enumerate(documents):
        document["metadata"]["labels"] = {"edited": "yes"}
        (tmp_path / f"{index}.yaml").write_text(yaml.safe_dump(document))
    before, after = new_stack(), new_stack()
    Bundle(before, "b", AWKWARD)
    Bundle(after, "b", tmp_path)
    assert synth(before).addresses == synth(after).addresses


def test_similar_names_get_different_addresses(stack):
    roles = [
        doc("ClusterRole", name, "rbac.authorization.k8s.io/v1")
        for name in ("a.b", "ab", "a:b", "a_b")
    ]
    gateways = [
        doc("Gate", "x", f"{group}.example.com/v1", metadata={"namespace": "n"}) for group in "ab"
    ]
    bundle = Bundle(stack, "b", [*roles, *gateways])
    assert len({manifest.address for manifest in bundle.manifests}) == 6


def test_layers(stack):
    first = Manifest(stack, "first", doc("ConfigMap", "first"))
    bundle = Bundle(stack, "b", AWKWARD, namespace="awkward", depends_on=first)
    last = Manifest(stack, "last", doc("ConfigMap", "last"), depends_on=bundle)
    resources = synth(stack).resources
    order = ["CustomResourceDefinition", "Role", "RoleBinding", "Deployment", "APIService"]
    chain = [first, *map(bundle.find, order), last]
    for earlier, later in pairwise(chain):
        assert earlier.address in waits_for(resources, later.address)
    assert {each.address for each in bundle.manifests} <= waits_for(resources, last.address)
    assert len(resources[bundle.find("Deployment").address]["depends_on"]) == 2
    crd = resources[bundle.find("CustomResourceDefinition").address]
    assert crd["wait"] == {"condition": [{"type": "Established", "status": "True"}]}


def test_a_crd_with_its_objects_needs_two_stacks(new_stack):
    with pytest.raises(ConfigError, match=r'(?s)yaml:\d+: Banner.*part="crds".*part="objects"'):
        Bundle(new_stack(), "b", BANNERS)

    first = new_stack("first")
    second = new_stack("second", App.of(first))
    crds = Bundle(first, "b", BANNERS, part="crds")
    objects = Bundle(second, "b", BANNERS, part="objects", namespace="shop", depends_on=[crds])
    assert names(crds) == ["CustomResourceDefinition banners.shop.example.com"]
    assert names(objects) == ["Banner shop/restocking"]
    assert second.depends_on(first)
    synth(second).assert_no_warnings()


def test_scope(stack):
    bundle = Bundle(
        stack,
        "b",
        [
            doc("ConfigMap", "plain"),
            doc("ConfigMap", "own", metadata={"namespace": "other"}),
            doc("Namespace", "shop", metadata={"namespace": "stray"}),
            PeerAuthentication(metadata=ObjectMeta(name="typed")),
            doc("Issuer", "says", "example.com/v1", metadata={"namespace": "other"}),
            doc("Issuer", "like-its-sibling", "example.com/v1"),
            doc("Told", "told", "example.com/v1"),
            doc("Mystery", "mystery", "example.com/v1"),
        ],
        namespace="shop",
        options={"Told": ObjectOptions(namespaced=True)},
    )
    namespaces = [manifest.identity.namespace for manifest in bundle.manifests]
    assert namespaces == ["shop", "other", "", "shop", "other", "shop", "shop", ""]
    (warning,) = synth(stack).warnings
    assert "Mystery mystery" in warning
    assert warning.endswith("[unknown-scope]")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"select": "service"}, ["Service"]),
        ({"select": "Service*/default/p*"}, ["ServiceAccount", "Service"]),
        ({"select": ["Deployment.apps", "*/maintenance"]}, ["Namespace", "Deployment"]),
        ({"exclude": "*/page"}, ["Namespace"]),
        ({"select": lambda d: "spec" in d, "exclude": "Service"}, ["Deployment"]),
    ],
)
def test_select_and_exclude(stack, options, expected):
    assert [m.identity.kind for m in Bundle(stack, "b", PAGE, **options).manifests] == expected


def test_patches(stack):
    tag = TerraformVariable(stack, "tag").string_value
    sidecar = {"name": "log", "image": "log:1"}
    containers = [sidecar, {"name": "nginx", "image": f"nginx:{tag}", "resources": None}]
    documents = read(PAGE)
    Bundle(
        stack,
        "b",
        documents,
        patches={
            "Deployment/page": {"spec": {"template": {"spec": {"containers": containers}}}},
            "*/page": lambda d: d["metadata"].update(labels={"team": "shop"}),
            "Service": lambda d: d["spec"].pop("selector"),
            "ConfigMap": lambda d: {**d, "data": {"a": "b"}},
        },
    )
    result = synth(stack)
    nginx, log = result.find("Deployment", "page")["spec"]["template"]["spec"]["containers"]
    assert (nginx["image"], nginx["ports"]) == ("nginx:${var.tag}", [{"containerPort": 80}])
    assert "resources" not in nginx
    assert log["image"] == "log:1"
    assert list(result.find("Service", "page")["spec"]) == ["ports"]
    assert result.find("ConfigMap", "page")["data"] == {"a": "b"}
    assert result.find("ConfigMap", "page")["metadata"]["labels"] == {"team": "shop"}
    assert documents == read(PAGE)


def test_a_broken_document_can_be_patched_or_excluded(stack):
    source = [
        {"apiVersion": "v1", "kind": "Pod", "metadata": {"generateName": "x-"}},
        doc("Service", "A", odd=1),
    ]
    bundle = Bundle(
        stack, "b", source, exclude="Service", patches={"Pod": {"metadata": {"name": "x"}}}
    )
    assert names(bundle) == ["Pod default/x"]


def test_options_and_release(stack):
    options = {
        "*/page": ObjectOptions(adopt=True, field_manager="shop"),
        "Service": ObjectOptions(adopt=False),
    }
    bundle = Bundle(stack, "b", PAGE, options=options)
    assert [m.identity.kind for m in bundle.manifests if m.adopted] == [
        "ServiceAccount",
        "ConfigMap",
        "Deployment",
    ]
    assert synth(stack).resource("Service", "page")["field_manager"] == {"name": "shop"}
    bundle.release()
    removed = {block["from"] for block in synth(stack).json["removed"]}
    assert removed == {manifest.address for manifest in bundle.manifests}


def test_find_needs_exactly_one(stack):
    bundle = Bundle(stack, "b", PAGE)
    with pytest.raises(ConfigError, match="matches 4, ServiceAccount/default/page, "):
        bundle.find("*/page")
    with pytest.raises(ConfigError, match='Did you mean "Deployment/page"'):
        bundle.find("Deployment/pgae")


def test_a_secret_is_typed_and_a_token_keeps_its_value_out(new_stack):
    text = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData:\n  password: hunter2\n"
    literal, patched = new_stack(), new_stack()
    assert Bundle(literal, "b", text).find("Secret").address.startswith("kubernetes_secret_v1.")
    (warning,) = synth(literal).warnings
    assert "<text>:5: Secret default/db: stringData.password" in warning
    assert "TerraformVariable" in warning
    assert "hunter2" not in warning

    password = TerraformVariable(patched, "password", sensitive=True).string_value
    Bundle(patched, "b", text, patches={"Secret/db": {"stringData": {"password": password}}})
    synth(patched).assert_no_warnings()
    assert "hunter2" not in str(synth(patched).json)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "apiVersion: batch/v1\nkind: Job\nmetadata: {name: a}\n"
            "spec:\n  ttlSecondsAfterFinished: 9\n  template:\n"
            "    spec: {restartPolicy: Never, containers: [{name: a, image: a}]}",
            ":5: Job a: spec.ttlSecondsAfterFinished: left out",
        ),
        (
            "apiVersion: v1\nkind: Pod\n"
            "metadata: {name: a, annotations: {helm.sh/hook: pre-delete}}",
            "[helm-hook]",
        ),
        (
            "apiVersion: policy/v1beta1\nkind: PodSecurityPolicy\nmetadata: {name: a}",
            "[unknown-api-version]",
        ),
    ],
)
def test_warnings(stack, text, expected):
    Bundle(stack, "b", text)
    (warning,) = synth(stack).warnings
    assert expected in warning


def test_what_kubernetes_makes_is_refused(stack):
    Bundle(stack, "b", "apiVersion: v1\nkind: Namespace\nmetadata: {name: kube-system}")
    refused(stack, "already-exists").assert_warning("Adopt it or exclude it")


def test_a_typo_in_an_object_of_the_sources_own_crd(stack):
    text = BANNERS.read_text().replace("{label: Details", "{lable: Details")
    Bundle(stack, "b", text, part="objects")
    synth(stack).assert_warning(
        'spec.links[0].lable: the CRD has no such field. Did you mean "label"?'
    )


BROKEN = """\
apiVersion: v1
metadata: {name: no-kind}
---
apiVersion: v1
kind: ConfigMap
metadata: {}
---
apiVersion: batch/v1
kind: Job
metadata:
  generateName: migrate-
---
apiVersion: v1
kind: Pod
metadata: {name: typo}
spec:
  containers:
    - name: a
      comand: [x]
---
apiVersion: networking.istio.io/v1
kind: VirtualService
metadata: {name: reviews}
spec:
  http:
    - timout: 1s
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: twice}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: twice, namespace: default}}
---
{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization}
"""


def test_all_errors_come_at_once_with_file_line_and_field(stack, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "x.yaml").write_text(BROKEN)
    with pytest.raises(ConfigError) as raised:
        Bundle(stack, "b", "x.yaml")
    expected = [
        "x.yaml:1: no-kind: kind: required field is missing.",
        "x.yaml:6: ConfigMap: metadata.name: required field is missing.",
        "x.yaml:11: Job: metadata.generateName: Terraform cannot track",
        'x.yaml:19: Pod typo: spec.containers[0].comand: unknown field. Did you mean "command"?',
        "x.yaml:26: VirtualService reviews: spec.http[0].timout: unknown field. Did you mean",
        "x.yaml:32: Kustomization: is for kustomize",
        "x.yaml:30: ConfigMap default/twice: is also declared at x.yaml:28.",
    ]
    lines = str(raised.value).splitlines()
    assert [line[: len(start) + 8] for line, start in zip(lines, expected, strict=True)] == [
        f"test/b: {start}" for start in expected
    ]
    assert stack.node.try_find_child("b") is None


@pytest.mark.parametrize(
    ("source", "options", "expected"),
    [
        ("# nothing\n", {}, "the source holds no objects"),
        ([], {}, "the source holds no objects"),
        ("vendor/*.yaml", {}, "vendor/*.yaml: the pattern matches no file"),
        (None, {}, "not a NoneType"),
        (PAGE, {"part": "crd"}, 'part: must be "all", "crds" or "objects"'),
        (PAGE, {"namespace": "Shop"}, "namespace: must be a literal name"),
        (PAGE, {"exclude": "Servise/page"}, 'Did you mean "Service/page"?'),
        (PAGE, {"patches": {"Service": "x"}}, "patches: a patch is a dict or a function"),
        (
            PAGE,
            {"patches": {"Service": {"spec": {"prots": []}}}},
            "maintenance-page.yaml:55: Service",
        ),
        (PAGE, {"options": {"Service": {"adopt": True}}}, "must be an ObjectOptions"),
        (
            PAGE,
            {"options": {"Service": ObjectOptions(wait=True)}},
            ": Service default/page: wait: must be a Wait",
        ),
        (PAGE, {"adopt": ["Service"]}, "adopt: must be True or False"),
        (PAGE, {"sha256": "0" * 64}, "sha256: applies to a URL"),
        (
            doc("ConfigMap", "${TfToken[TOKEN.1]}"),
            {},
            "metadata.name: is part of the Terraform address",
        ),
    ],
)
def test_bad_arguments(stack, source, options, expected):
    with pytest.raises(ConfigError, match=r"^test/b: ") as raised:
        Bundle(stack, "b", source, **options)
    assert expected in str(raised.value)
