"""The ASM guide and every sample, through real Terraform to a real API server."""

from pathlib import Path

import pytest

from constructs_lib.asm import MeshConfig
from constructs_lib.kinds.istio import VirtualService
from constructs_lib.kubernetes import Manifest
from constructs_lib.objects import read
from constructs_lib.testing import CommandFailed
from tests.support.istio import mesh_object

HOST = "productpage.prod.svc.cluster.local"


def namespace(name):
    return {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}


def test_the_guides_virtual_service_is_created_changed_and_destroyed(sandbox):
    def stack_with(timeout):
        stack = sandbox.stack()
        route = {"timeout": timeout, "route": [{"destination": {"host": HOST}}]}
        service = VirtualService(
            metadata={"name": "my-productpage-rule", "namespace": "istio-system"},
            spec={"hosts": [HOST], "http": [route]},
        )
        Manifest(stack, "route", service)
        return stack, service.to_manifest()["spec"]

    sandbox.apply(namespace("istio-system"))
    where = ("virtualservice", "my-productpage-rule", "istio-system")
    uids = set()
    for timeout in ("5s", "7s"):
        stack, spec = stack_with(timeout)
        sandbox.deploy(stack)

        live = sandbox.get(*where)
        uids.add(live["metadata"]["uid"])
        assert live["spec"] == spec
        sandbox.assert_plan_empty(stack)
    assert len(uids) == 1

    sandbox.destroy(stack)
    assert not sandbox.exists(*where)


def test_mesh_config_sets_its_fields_and_keeps_every_other(sandbox):
    injector = {"rewriteAppHTTPProbe": True, "replicaCount": 2}
    made_by_asm = {
        "accessLogConfiguration": {},
        "adaptiveSchedulerConfiguration": {},
        "ambientConfiguration": {
            "enabled": False,
            "redirectMode": "",
            "waypoint": {},
            "ztunnel": {},
        },
        "cniConfiguration": {"enabled": True, "excludeNamespaces": "kube-system", "repair": {}},
        "enableGatewayAPI": True,
        "gatewayAPIInferenceExtension": {},
        "ingressControllerMode": "OFF",
        "localityLbSetting": {"enabled": True},
        "sidecarInjectorWebhookConfiguration": injector,
        "smcEnabled": False,
    }
    sandbox.apply(mesh_object("ASMMeshConfig", made_by_asm, "default"), manager="asm")
    uid = sandbox.get("asmmeshconfig", "default")["metadata"]["uid"]
    stack = sandbox.stack()
    MeshConfig(
        stack,
        "config",
        spec={"sidecarInjectorWebhookConfiguration": {"rewriteAppHTTPProbe": False}},
    )

    sandbox.deploy(stack)

    injector["rewriteAppHTTPProbe"] = False
    assert sandbox.get("asmmeshconfig", "default")["spec"] == made_by_asm
    sandbox.edit("asmmeshconfig", "default", {"spec": {"smcEnabled": True}}, manager="asm")
    sandbox.assert_plan_empty(stack)
    with pytest.raises(CommandFailed, match="cannot be destroyed"):
        sandbox.destroy(stack)

    # As the guide has it: the whole live object is declared, empty groups of settings too.
    whole = sandbox.stack()
    declared = {**made_by_asm, "connectTimeout": "3s"}
    MeshConfig(whole, "config", spec=declared)
    sandbox.deploy(whole)

    live = sandbox.get("asmmeshconfig", "default")
    assert (live["spec"], live["metadata"]["uid"]) == (declared, uid)
    sandbox.assert_plan_empty(whole)


def test_routes_are_reordered_inserted_and_removed_exactly(sandbox):
    def route(name, match, **fields):
        return {
            "name": name,
            "match": [match],
            "route": [{"destination": {"host": name}}],
            **fields,
        }

    exact = route("exact", {"uri": {"exact": "/a"}}, timeout="1s")
    prefix = route("prefix", {"uri": {"prefix": "/b"}}, rewrite={"uri": "/"})
    header = route("header", {"headers": {"x-lane": {"regex": "a.*"}}}, retries={"attempts": 2})
    query = route("query", {"queryParams": {"q": {"exact": "1"}}, "method": {"exact": "GET"}})

    def service(name, routes):
        return mesh_object("VirtualService", {"hosts": [name], "http": routes}, name)

    sandbox.apply(service("adopted", [exact, prefix, header]))
    for routes in ([header, exact, prefix], [prefix, query, header, exact], [exact, query]):
        stack = sandbox.stack()
        Manifest(stack, "created", service("created", routes))
        Manifest(stack, "adopted", service("adopted", routes), adopt=True)
        sandbox.deploy(stack)

        for name in ("created", "adopted"):
            assert sandbox.get("virtualservice", name)["spec"]["http"] == routes
        sandbox.assert_plan_empty(stack)


def test_every_valid_document_deploys_and_the_second_plan_is_empty(sandbox, upstream, pytestconfig):
    documents = [
        *read(f"{upstream}/istio/cases/*-valid.yaml"),
        *read(Path(__file__).with_name("samples")),
    ]
    if pytestconfig.getoption("--exhaustive"):
        documents += read(upstream / "istio/samples")
    stack = sandbox.stack()
    for index, document in enumerate(documents):
        # The samples are alternatives, so many share a name.
        if document["kind"] not in ("ASMMeshConfig", "ASMReconcileNSLabels"):
            document["metadata"]["name"] += f"-{index}"
        adopt = document["kind"] == "ASMMeshConfig"
        Manifest(stack, f"object-{index}", document, adopt=adopt)
    namespaces = {document["metadata"].get("namespace", "default") for document in documents}
    sandbox.apply(*map(namespace, namespaces), mesh_object("ASMMeshConfig", {}, "default"))

    sandbox.deploy(stack)

    documents = [document for document in documents if "istio" in document["apiVersion"]]
    # In an int-or-string field the provider sends "1" as 1, which is the same quantity.
    (gateway,) = [
        d
        for d in documents
        if d["metadata"]["name"].startswith("storefront-") and d["kind"] == "IstioGateway"
    ]
    limits = gateway["spec"]["resources"]["limits"]
    limits["cpu"] = int(limits["cpu"])
    resources = {f"{d['kind']}.{d['apiVersion'].partition('/')[0]}" for d in documents}
    listed = read(sandbox.kubectl("get", ",".join(resources), "-A", "-ojson"))
    assert {(d["kind"], d["metadata"]["name"]): d.get("spec") for d in listed} == {
        (d["kind"], d["metadata"]["name"]): d.get("spec") for d in documents
    }
    sandbox.assert_plan_empty(stack)
