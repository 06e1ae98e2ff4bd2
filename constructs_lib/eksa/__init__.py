"""EKS Anywhere clusters, managed through the API of their management cluster."""

from constructs_lib.eksa.base import BaseCluster
from constructs_lib.eksa.config import ConfigItem, ConfigSource
from constructs_lib.eksa.kubeconfig import KubeconfigSecret
from constructs_lib.eksa.management import ManagementCluster
from constructs_lib.eksa.readiness import Readiness
from constructs_lib.eksa.sites import BareMetalSite, Servers, VirtualMachines, VSphereSite
from constructs_lib.eksa.workload import WorkloadCluster

__all__ = [
    "BareMetalSite",
    "BaseCluster",
    "ConfigItem",
    "ConfigSource",
    "KubeconfigSecret",
    "ManagementCluster",
    "Readiness",
    "Servers",
    "VSphereSite",
    "VirtualMachines",
    "WorkloadCluster",
]
