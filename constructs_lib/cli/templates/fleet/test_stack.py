from cdktf import App
from syrupy.assertion import SnapshotAssertion

from constructs_lib.kubernetes import Kubeconfig
from constructs_lib.testing import synth
from stack import add_shops


def test_snapshot(app: App, snapshot: SnapshotAssertion) -> None:
    """After a change that you meant, run `pytest --snapshot-update`."""
    fleet = add_shops(app, [{"test": Kubeconfig("~/.kube/config", context="test")}])
    result = synth(fleet.stacks["test"])
    result.assert_no_warnings()
    assert result.snapshot == snapshot
