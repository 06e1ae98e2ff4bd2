"""The reference app through the real cdktf command, with a stand-in for Alibaba Cloud."""

import base64

from constructs_lib.testing.stand_ins.alicloud.provider_facts import (
    EDGE,
    MANAGED,
    POOL,
    VPC,
    VSWITCH,
)
from tests.reference.demo import KINDS, Demo

CLOUD = sorted([VPC, VSWITCH, EDGE, VPC, VSWITCH, MANAGED, POOL, POOL, POOL])


def test_one_deploy_goes_from_network_to_objects_and_destroy_spares_the_adopted(sandbox):
    sandbox.serve(f"{KINDS} VSphereDatacenterConfig VSphereMachineConfig", with_group=False)
    demo = Demo(sandbox)
    demo.make_what_is_adopted()
    theirs = demo.objects()

    seen = demo.cdktf("deploy")
    assert sorted(demo.cloud_events("create")) == CLOUD
    assert set(demo.objects()) - set(theirs) == {
        "virtualservice.networking.istio.io/productpage",
        "virtualservice.networking.istio.io/api",
        "destinationrule.networking.istio.io/api",
        "banner.shop.example.com/restocking",
        "yurtappset.apps.openyurt.io/pos",
        "deployment.apps/api",
        "deployment.apps/page",
        "deployment.apps/storefront-edge",
        "deployment.apps/storefront-w01",
        "cluster.anywhere.eks.amazonaws.com/w01",
    }
    assert sandbox.get("asmmeshconfig", "default")["spec"] == {
        "connectTimeout": "8s",
        "enableGatewayAPI": True,
        "sidecarInjectorWebhookConfiguration": {"rewriteAppHTTPProbe": False},
    }
    assert len(demo.second_plans()) == 11
    seen += "".join(path.read_text() for path in demo.folder.glob("cdktf.out/stacks/*/cdk.tf.json"))
    seen += (demo.folder / "terraform.edge.tfstate").read_text()
    for pem in vars(sandbox.server.certificates.admin).values():
        assert pem.splitlines()[1] not in seen
        assert base64.b64encode(pem.encode()).decode()[:120] not in seen

    demo.cdktf("deploy", release_protected=True)
    demo.cdktf("destroy", "--skip-synth", release_protected=True)
    assert sorted(demo.cloud_events("delete")) == CLOUD
    assert demo.objects() == theirs
