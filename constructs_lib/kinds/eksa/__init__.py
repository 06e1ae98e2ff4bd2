# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""EKS Anywhere's kinds. Each is imported on first use. Its parts are in `models`."""

from typing import TYPE_CHECKING

from constructs_lib.objects.lazy import lazy_kinds

__all__ = [
    "AWSDatacenterConfig",
    "AWSIamConfig",
    "Bundles",
    "CloudStackDatacenterConfig",
    "CloudStackMachineConfig",
    "Cluster",
    "ControlPlaneUpgrade",
    "DockerDatacenterConfig",
    "EKSARelease",
    "FluxConfig",
    "GitOpsConfig",
    "MachineDeploymentUpgrade",
    "NodeUpgrade",
    "NutanixDatacenterConfig",
    "NutanixMachineConfig",
    "OIDCConfig",
    "Package",
    "PackageBundle",
    "PackageBundleController",
    "SnowDatacenterConfig",
    "SnowIPPool",
    "SnowMachineConfig",
    "TinkerbellDatacenterConfig",
    "TinkerbellMachineConfig",
    "TinkerbellTemplateConfig",
    "VSphereDatacenterConfig",
    "VSphereMachineConfig",
]

_MODULES = {
    "AWSDatacenterConfig": "aws_datacenter_config",
    "AWSIamConfig": "aws_iam_config",
    "Bundles": "bundles",
    "CloudStackDatacenterConfig": "cloud_stack_datacenter_config",
    "CloudStackMachineConfig": "cloud_stack_machine_config",
    "Cluster": "cluster",
    "ControlPlaneUpgrade": "control_plane_upgrade",
    "DockerDatacenterConfig": "docker_datacenter_config",
    "EKSARelease": "eksa_release",
    "FluxConfig": "flux_config",
    "GitOpsConfig": "git_ops_config",
    "MachineDeploymentUpgrade": "machine_deployment_upgrade",
    "NodeUpgrade": "node_upgrade",
    "NutanixDatacenterConfig": "nutanix_datacenter_config",
    "NutanixMachineConfig": "nutanix_machine_config",
    "OIDCConfig": "oidc_config",
    "Package": "package",
    "PackageBundle": "package_bundle",
    "PackageBundleController": "package_bundle_controller",
    "SnowDatacenterConfig": "snow_datacenter_config",
    "SnowIPPool": "snow_ip_pool",
    "SnowMachineConfig": "snow_machine_config",
    "TinkerbellDatacenterConfig": "tinkerbell_datacenter_config",
    "TinkerbellMachineConfig": "tinkerbell_machine_config",
    "TinkerbellTemplateConfig": "tinkerbell_template_config",
    "VSphereDatacenterConfig": "vsphere_datacenter_config",
    "VSphereMachineConfig": "vsphere_machine_config",
}
KIND_NAMES = tuple(_MODULES)

if TYPE_CHECKING:
    from constructs_lib.kinds.eksa.models.aws_datacenter_config import AWSDatacenterConfig
    from constructs_lib.kinds.eksa.models.aws_iam_config import AWSIamConfig
    from constructs_lib.kinds.eksa.models.bundles import Bundles
    from constructs_lib.kinds.eksa.models.cloud_stack_datacenter_config import (
        CloudStackDatacenterConfig,
    )
    from constructs_lib.kinds.eksa.models.cloud_stack_machine_config import CloudStackMachineConfig
    from constructs_lib.kinds.eksa.models.cluster import Cluster
    from constructs_lib.kinds.eksa.models.control_plane_upgrade import ControlPlaneUpgrade
    from constructs_lib.kinds.eksa.models.docker_datacenter_config import DockerDatacenterConfig
    from constructs_lib.kinds.eksa.models.eksa_release import EKSARelease
    from constructs_lib.kinds.eksa.models.flux_config import FluxConfig
    from constructs_lib.kinds.eksa.models.git_ops_config import GitOpsConfig
    from constructs_lib.kinds.eksa.models.machine_deployment_upgrade import MachineDeploymentUpgrade
    from constructs_lib.kinds.eksa.models.node_upgrade import NodeUpgrade
    from constructs_lib.kinds.eksa.models.nutanix_datacenter_config import NutanixDatacenterConfig
    from constructs_lib.kinds.eksa.models.nutanix_machine_config import NutanixMachineConfig
    from constructs_lib.kinds.eksa.models.oidc_config import OIDCConfig
    from constructs_lib.kinds.eksa.models.package import Package
    from constructs_lib.kinds.eksa.models.package_bundle import PackageBundle
    from constructs_lib.kinds.eksa.models.package_bundle_controller import PackageBundleController
    from constructs_lib.kinds.eksa.models.snow_datacenter_config import SnowDatacenterConfig
    from constructs_lib.kinds.eksa.models.snow_ip_pool import SnowIPPool
    from constructs_lib.kinds.eksa.models.snow_machine_config import SnowMachineConfig
    from constructs_lib.kinds.eksa.models.tinkerbell_datacenter_config import (
        TinkerbellDatacenterConfig,
    )
    from constructs_lib.kinds.eksa.models.tinkerbell_machine_config import TinkerbellMachineConfig
    from constructs_lib.kinds.eksa.models.tinkerbell_template_config import TinkerbellTemplateConfig
    from constructs_lib.kinds.eksa.models.vsphere_datacenter_config import VSphereDatacenterConfig
    from constructs_lib.kinds.eksa.models.vsphere_machine_config import VSphereMachineConfig
else:
    __getattr__, __dir__ = lazy_kinds(__name__, _MODULES)
