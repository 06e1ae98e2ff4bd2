"""CRDs derived from typed kinds, which the sandbox installs where it has no real ones."""

import json

from constructs_lib.codegen import derive_crd
from constructs_lib.kinds.asm import ASMMeshConfig, IstioGateway
from constructs_lib.kinds.istio import VirtualService
from constructs_lib.kinds.registry import library_kinds
from constructs_lib.kubernetes import Manifest
from constructs_lib.objects import read
from tests.support.istio import TO_CART, mesh_object
from tests.support.mutations import places

PRESERVE = "x-kubernetes-preserve-unknown-fields"
FACTS = ("type", "minimum", "maximum", "maxItems", "minItems", "x-kubernetes-int-or-string")


def spec_schema(crd):
    return crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]


def facts(crd):
    parts = places(spec_schema(crd))
    return {
        path: {key: part[key] for key in FACTS if key in part}
        | ({"enum": sorted(part["enum"])} if "enum" in part else {})
        for path, part in parts
    }


def test_a_derived_crd_has_the_real_ones_fields_types_and_bounds(upstream):
    kinds = {(kind.traits.group, kind.traits.kind): kind for kind in library_kinds()}
    for real in read(f"{upstream}/crds/**/*.yaml"):
        derived = derive_crd(kinds[real["spec"]["group"], real["spec"]["names"]["kind"]])
        ours, theirs = facts(derived), facts(real)

        assert derived["metadata"]["name"] == real["metadata"]["name"]
        assert {path: ours[path] for path in theirs} == theirs


def test_a_partial_model_is_not_free_form():
    assert [
        path for path, part in places(spec_schema(derive_crd(ASMMeshConfig))) if PRESERVE in part
    ] == []


def test_a_server_takes_every_derived_crd_and_terraform_can_use_them(bare_sandbox):
    crds = [derive_crd(kind) for kind in library_kinds()]
    bare_sandbox.kubectl(
        "create",
        "--dry-run=server",
        "-f-",
        input=json.dumps({"apiVersion": "v1", "kind": "List", "items": crds}),
    )
    bare_sandbox.install_crds([derive_crd(VirtualService), derive_crd(IstioGateway)])
    bare_sandbox.apply(
        {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "istio-system"}}
    )
    fallback = {"target": {"host": "cart", "subset": "v1"}}
    routes = [
        {
            "match": [{"uri": {"prefix": "/a"}}],
            "route": [{**TO_CART[0], "fallback": fallback, "weight": 100}, *TO_CART],
        },
        {"route": TO_CART, "headerToDynamicSubsetKey": [{"header": "x-lane", "key": "lane"}]},
    ]
    service = {"hosts": ["cart"], "http": routes}
    gateway = {
        "ports": [{"port": 80, "targetPort": 8080}, {"port": 81, "targetPort": "admin"}],
        "env": [{"name": "A", "value": "1"}, {"name": "B", "valueFrom": {"fieldRef": {"a": "b"}}}],
        "overrides": {"c1": {"replicaCount": 2}, "c2": {"affinity": {"nodeAffinity": {}}}},
    }
    stack = bare_sandbox.stack()
    Manifest(stack, "routes", mesh_object("VirtualService", service))
    # The provider crashes on this shape if any field of a destination has no type.
    weighted = {"hosts": ["web"], "http": [{"route": [{**TO_CART[0], "weight": 50}] * 2}]}
    plain = mesh_object("VirtualService", weighted) | {"metadata": {"name": "weighted"}}
    Manifest(stack, "weighted", plain)
    Manifest(stack, "gateway", mesh_object("IstioGateway", gateway))

    bare_sandbox.deploy(stack)

    assert bare_sandbox.get("virtualservice", "x")["spec"] == service
    assert bare_sandbox.get("istiogateway", "x", "istio-system")["spec"] == gateway
    bare_sandbox.assert_plan_empty(stack)
