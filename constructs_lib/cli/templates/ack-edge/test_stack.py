from cdktf import App
from syrupy.assertion import SnapshotAssertion

from constructs_lib.testing import synth
from stack import AppsStack, CloudStack, RoutesStack


def test_snapshot(app: App, snapshot: SnapshotAssertion) -> None:
    """After a change that you meant, run `pytest --snapshot-update`."""
    cloud = CloudStack(app, "cloud", region="cn-hangzhou", key_name="test")
    apps = AppsStack(app, "apps", cloud=cloud)
    for stack in (cloud, apps, RoutesStack(app, "routes", cloud=cloud, apps=apps)):
        result = synth(stack)
        result.assert_no_warnings()
        assert result.snapshot == snapshot(name=result.name)
