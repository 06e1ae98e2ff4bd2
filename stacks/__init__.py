"""Reference stacks: composition only. Each reads its settings from the app's context."""

import json
from pathlib import Path
from typing import Any

from cdktf import App

from constructs_lib.kubernetes import lift_protection
from stacks.addons import AddonsStack
from stacks.application import ApplicationStack
from stacks.banners import BannersStack
from stacks.edge import EdgeStack
from stacks.fleet import FleetStack
from stacks.management import ManagementStack
from stacks.mesh import MeshStack
from stacks.mesh_settings import MeshSettingsStack
from stacks.storefronts import add_storefronts
from stacks.stores import StoresStack


def default_context() -> dict[str, Any]:
    """The context in cdktf.json, for runs that the cdktf command does not start."""
    context: dict[str, Any] = json.loads(
        (Path(__file__).parents[1] / "cdktf.json").read_text("utf-8")
    )["context"]
    return context


def add_stacks(app: App) -> None:
    """Every stack, in the order of deployment."""
    if app.node.get_context("release_protected"):
        # What was there before the app is released by its stack. The rest may then be destroyed.
        lift_protection(app)
    cluster = EdgeStack(app, "edge").cluster
    MeshSettingsStack(app, "mesh-settings", cluster=cluster)
    MeshStack(app, "mesh", cluster=cluster)
    AddonsStack(app, "addons", cluster=cluster)
    ApplicationStack(app, "application", cluster=cluster)
    BannersStack(app, "banners", cluster=cluster)

    StoresStack(app, "stores")

    management = ManagementStack(app, "management").cluster
    rooms = FleetStack(app, "fleet", management=management).clusters

    add_storefronts(app, edge=cluster, rooms=rooms)
