"""Alibaba Cloud: ACK Edge clusters, their network and their credentials."""

from constructs_lib.ack.addons import AddonOptions, ClusterAddon
from constructs_lib.ack.cluster import AckCluster
from constructs_lib.ack.credentials import ClusterCredentials
from constructs_lib.ack.edge_app import EdgeApp, PoolReference, PoolSettings
from constructs_lib.ack.edge_cluster import EdgeCluster
from constructs_lib.ack.existing_cluster import ExistingCluster
from constructs_lib.ack.grants import ClusterGrant, Principal
from constructs_lib.ack.managed_cluster import ManagedEdgeCluster
from constructs_lib.ack.network import EdgeNetwork, ExistingNetwork, Network
from constructs_lib.ack.nodes import (
    Autoscaling,
    DataDisk,
    InstanceTypes,
    NodePool,
    PerformanceLevel,
    SystemDisk,
    Taint,
    Workers,
)
from constructs_lib.ack.options import (
    Addon,
    ClusterOptions,
    EdgeClusterOptions,
    MaintenanceWindow,
    ManagedEdgeClusterOptions,
    Runtime,
)
from constructs_lib.ack.pools import EdgePool, Pool
from constructs_lib.ack.provider import AlicloudProvider, AssumeRole
from constructs_lib.terraform import Timeouts

__all__ = [
    "AckCluster",
    "Addon",
    "AddonOptions",
    "AlicloudProvider",
    "AssumeRole",
    "Autoscaling",
    "ClusterAddon",
    "ClusterCredentials",
    "ClusterGrant",
    "ClusterOptions",
    "DataDisk",
    "EdgeApp",
    "EdgeCluster",
    "EdgeClusterOptions",
    "EdgeNetwork",
    "EdgePool",
    "ExistingCluster",
    "ExistingNetwork",
    "InstanceTypes",
    "MaintenanceWindow",
    "ManagedEdgeCluster",
    "ManagedEdgeClusterOptions",
    "Network",
    "NodePool",
    "PerformanceLevel",
    "Pool",
    "PoolReference",
    "PoolSettings",
    "Principal",
    "Runtime",
    "SystemDisk",
    "Taint",
    "Timeouts",
    "Workers",
]
