"""Offer the stand-in to Terraform in place of the real provider."""

import shlex
import sys
from pathlib import Path

from constructs_lib.testing.cluster import Cluster
from constructs_lib.testing.mirror import add_to_mirror
from constructs_lib.testing.stand_ins.alicloud.cloud import Cloud

# The stand-in speaks to Terraform over a private socket, without certificates.
VARIABLES = {"TF_DISABLE_PLUGIN_TLS": "1"}


def install_alicloud(mirror_folder: Path, clusters: Cluster, meshes: Cluster | None) -> Cloud:
    """One server plays every cluster's API server, and one every mesh's. Default: the same."""
    if meshes:
        meshes.apply(
            {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "istio-system"}}
        )
    cloud = Cloud(mirror_folder / "cloud", clusters.kubeconfig, (meshes or clusters).kubeconfig)
    paths = (cloud.folder, cloud.kubeconfig, cloud.mesh_kubeconfig)
    command = shlex.join([sys.executable, "-P", "-m", f"{__package__}.plugin", *map(str, paths)])
    launcher = mirror_folder / "alicloud-stand-in"
    launcher.write_text(f"#!/bin/sh\nexec {command}\n")
    launcher.chmod(0o755)
    add_to_mirror(mirror_folder, "aliyun/alicloud", "1.289.0", launcher)
    return cloud
