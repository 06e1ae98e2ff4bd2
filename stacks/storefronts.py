"""One web service on the ACK Edge cluster first, and then on each EKS Anywhere cluster."""

from collections.abc import Mapping

from cdktf import App

from constructs_lib.ack import AckCluster
from constructs_lib.apps import WebService
from constructs_lib.eksa import WorkloadCluster
from constructs_lib.fleet import Fleet


def add_storefronts(app: App, *, edge: AckCluster, rooms: Mapping[str, WorkloadCluster]) -> None:
    """The stacks `storefront-<cluster>`."""
    waits = app.node.get_context("wait_until_ready")
    fleet = Fleet(app, "storefront", waves=[{"edge": edge}, rooms], wait=waits)
    for site, stack in fleet.stacks.items():
        image = app.node.get_context("storefront_image")
        WebService(stack, f"storefront-{site}", image=image, port=8080, env={"SITE": site})
