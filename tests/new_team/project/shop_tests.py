"""The team's own tests of its converted stack. The script copies this file to test_shop.py."""

from shop import ShopStack

from constructs_lib.codegen.derive import derive_crd
from constructs_lib.kinds.istio import VirtualService
from constructs_lib.kubernetes import Kubeconfig
from constructs_lib.testing import synth


def test_snapshot(app, snapshot):
    result = synth(ShopStack(app, "shop", access=Kubeconfig("~/.kube/config")))
    result.assert_no_warnings()
    assert result.find("VirtualService", "shop")["spec"]["http"][0]["timeout"] == "9s"
    assert result.snapshot == snapshot


def test_live(bare_sandbox):
    sandbox = bare_sandbox
    sandbox.install_crds([derive_crd(VirtualService)])
    sandbox.kubectl("apply", "-f", "live.yaml")
    sandbox.terraform.variables["secret_shop_password"] = "correct-horse"
    stack = ShopStack(sandbox.app(), "shop", access=sandbox.access)
    sandbox.deploy(stack)
    assert sandbox.get("virtualservice", "shop")["spec"]["http"][0]["timeout"] == "9s"
    sandbox.edit("deployment", "shop", {"metadata": {"annotations": {"example.com/seen": "1"}}})
    sandbox.assert_plan_empty(stack)
