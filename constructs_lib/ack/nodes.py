"""Worker nodes and their disks."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.objects.fields import Bool, Choice, Int
from constructs_lib.objects.model import Model

PerformanceLevel = Choice[Literal["PL0", "PL1", "PL2", "PL3"]]


class InstanceTypes(Model):
    """Look instance types up by size, in the network's first zone.

    The first answer is kept until you change these fields. It has only types that take the system
    disk, and none below 2 cores or 4 GiB.

    Attributes:
        role: Only types fit for this role in a cluster. Default: `Worker`.
        family: Such as `ecs.g7`. Default: any family.
        limit: How many of the matching types to take. Default: one.
    """

    cpu: Annotated[Int, Field(ge=2)]
    memory_gib: Annotated[float, Field(ge=4)]
    role: Choice[Literal["Master", "Worker"]] = "Worker"
    family: Annotated[str | None, Field(pattern=r"^ecs\.")] = None
    limit: Annotated[Int, Field(ge=1, le=10)] = 1


class SystemDisk(Model):
    """A node's system disk. Default: 40 GiB of `cloud_efficiency` on an `EdgeCluster`.

    Attributes:
        category: The last three are for node pools only.
        performance_level: Only with `cloud_essd`. Default: PL1.
    """

    category: (
        Choice[
            Literal[
                "cloud_efficiency",
                "cloud_ssd",
                "cloud_essd",
                "cloud_auto",
                "cloud_essd_entry",
                "cloud",
            ]
        ]
        | None
    ) = None
    size_gib: Annotated[Int | None, Field(ge=20, le=2048)] = None
    performance_level: PerformanceLevel | None = None
    snapshot_policy_id: str | None = None


class DataDisk(Model):
    """A further disk on each node.

    Attributes:
        category: Default: `cloud_efficiency`. Those after `local_disk` are for node pools only.
        performance_level: Only with `cloud_essd`. Default: PL1.
        snapshot_id: A snapshot to fill the disk from. Default: it is empty.
    """

    size_gib: Annotated[Int | None, Field(ge=40)] = None
    category: (
        Choice[
            Literal[
                "cloud",
                "cloud_efficiency",
                "cloud_ssd",
                "cloud_essd",
                "all",
                "ephemeral_ssd",
                "local_disk",
                "cloud_auto",
                "cloud_essd_entry",
                "cloud_essd_xc0",
                "cloud_essd_xc1",
                "elastic_ephemeral_disk_premium",
                "elastic_ephemeral_disk_standard",
            ]
        ]
        | None
    ) = None
    encrypted: Bool | None = None
    kms_key_id: str | None = None
    performance_level: PerformanceLevel | None = None
    snapshot_id: str | None = None
    snapshot_policy_id: str | None = None
    name: str | None = None
    device: str | None = None


class Nodes(Model):
    """What `Workers` and `NodePool` share. A change reaches only the nodes that are added later.

    Attributes:
        instance_types: Up to ten, tried in order when one is out of stock; or a lookup.
        key_name: An ECS key pair to log in with. Give exactly one of this and `password`.
        password: Must be a token, such as a sensitive variable's value.
        user_data: A script for the first boot, as plain text. It is sent as written.
        install_cloud_monitor: Default: the agent is installed.
        charge_type: Edge clusters bill by use only, which is also the default.
    """

    instance_types: list[str] | InstanceTypes
    key_name: Annotated[str | None, Field(min_length=1)] = None
    password: Annotated[str | None, Field(repr=False)] = None
    system_disk: SystemDisk | None = None
    data_disks: list[DataDisk] | None = None
    user_data: str | None = None
    install_cloud_monitor: Bool | None = None
    charge_type: Choice[Literal["PostPaid"]] | None = None


class Workers(Nodes):
    """A cluster's cloud workers.

    Attributes:
        count: On an `EdgeCluster` it can only go up: a lower one fails the plan.
        quota: The most workers that your account may have in a cluster. Default: 50.
    """

    count: Annotated[Int, Field(ge=1)]
    quota: Annotated[Int, Field(ge=1)] = 50


class Autoscaling(Model):
    """The bounds within which ACK sizes a node pool."""

    min_size: Annotated[Int, Field(ge=0, le=1000)]
    max_size: Annotated[Int, Field(ge=0, le=2000)]


class Taint(Model):
    """A taint on each node of a pool."""

    key: Annotated[str, Field(min_length=1)]
    value: str | None = None
    effect: Choice[Literal["NoSchedule", "NoExecute", "PreferNoSchedule"]] = "NoSchedule"


class NodePool(Nodes):
    """A group of like nodes in a `ManagedEdgeCluster`.

    Attributes:
        name: It is part of the Terraform address, so a new name needs `moved_from`.
        count: A fixed size. Give exactly one of this and `autoscaling`.
        vswitch_ids: Default: all of the cluster's.
        adopt: The id of an existing pool to take over and protect. Default: one is created.
        protect: Whether `destroy` and deletion from the code fail. Default: they do, unless the
            cluster has `protect=False` and no `deletion_protection`.
        moved_from: The pool's former name. Default: a new name fails the plan.
    """

    name: Annotated[str, Field(min_length=1)]
    count: Annotated[Int | None, Field(ge=0)] = None
    autoscaling: Autoscaling | None = None
    labels: dict[str, str] | None = None
    taints: list[Taint] | None = None
    vswitch_ids: list[str] | None = None
    adopt: Annotated[str | None, Field(min_length=1)] = None
    protect: bool | None = None
    moved_from: Annotated[str | None, Field(min_length=1)] = None
