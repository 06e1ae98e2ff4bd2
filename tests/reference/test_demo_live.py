"""The reference app through the real cdktf command, with a stand-in for Alibaba Cloud."""

import base64

from tests.reference.demo import Demo

CHAIN = ["alicloud_vpc", "alicloud_vswitch", "alicloud_cs_edge_kubernetes"]


def test_one_deploy_goes_from_network_to_objects_and_destroy_spares_the_adopted(sandbox):
    demo = Demo(sandbox)
    demo.make_what_is_adopted()
    theirs = demo.objects()

    seen = demo.cdktf("deploy")
    assert demo.cloud_events("create") == CHAIN
    assert set(demo.objects()) - set(theirs) == {
        "virtualservice.networking.istio.io/productpage",
        "virtualservice.networking.istio.io/api",
        "destinationrule.networking.istio.io/api",
        "banner.shop.example.com/restocking",
        "deployment.apps/api",
        "deployment.apps/page",
        "cluster.anywhere.eks.amazonaws.com/w01",
    }
    assert sandbox.get("asmmeshconfig", "default")["spec"] == {
        "connectTimeout": "8s",
        "enableGatewayAPI": True,
        "sidecarInjectorWebhookConfiguration": {"rewriteAppHTTPProbe": False},
    }
    assert len(demo.second_plans()) == 8
    seen += "".join(path.read_text() for path in demo.folder.glob("cdktf.out/stacks/*/cdk.tf.json"))
    seen += (demo.folder / "terraform.edge.tfstate").read_text()
    for pem in vars(sandbox.server.certificates.admin).values():
        assert pem.splitlines()[1] not in seen
        assert base64.b64encode(pem.encode()).decode()[:120] not in seen

    demo.cdktf("deploy", release_protected=True)
    demo.cdktf("destroy", "--skip-synth", release_protected=True)
    assert demo.cloud_events("delete") == CHAIN[::-1]
    assert demo.objects() == theirs
