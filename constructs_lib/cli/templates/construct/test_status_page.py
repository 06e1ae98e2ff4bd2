from cdktf import App, TerraformStack
from syrupy.assertion import SnapshotAssertion

from constructs_lib.kubernetes import Kubeconfig, KubectlProvider
from constructs_lib.testing import synth
from team_constructs import StatusPage


def test_snapshot(app: App, snapshot: SnapshotAssertion) -> None:
    """A changed address deletes its object in every stack that uses the construct."""
    stack = TerraformStack(app, "shop")
    KubectlProvider(stack, "k8s", access=Kubeconfig("~/.kube/config", context="test"))
    StatusPage(stack, "status", message="All is well")
    result = synth(stack)
    result.assert_no_warnings()
    assert result.snapshot == snapshot
