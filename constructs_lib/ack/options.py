"""The options of the two kinds of created cluster."""

from collections.abc import Mapping
from datetime import timedelta
from functools import cache
from typing import Annotated, Any, Literal, TypedDict, get_type_hints

from pydantic import AwareDatetime, Field, create_model

from constructs_lib.objects.fields import Bool, Choice, FreeForm, Int
from constructs_lib.objects.model import Model


class Addon(Model):
    """A component that is installed with the cluster. To change one later, use `add_addon`.

    Attributes:
        config: Its settings, which are sent as JSON. Default: its defaults.
        version: Default: the latest.
        disabled: True keeps a default component from being installed.
    """

    name: Annotated[str, Field(min_length=1)]
    config: FreeForm | None = None
    version: str | None = None
    disabled: Bool | None = None


class Runtime(Model):
    """The container runtime, such as `containerd`."""

    name: str
    version: str | None = None


class MaintenanceWindow(Model):
    """When ACK may upgrade and repair the cluster.

    Attributes:
        start: The first window's start, with its time zone. Later ones start at that time of day.
        duration: Whole hours, from 1 to 24.
        enabled: False turns it off. Leaving the option out keeps whatever the cluster has.
    """

    days: Annotated[
        list[Literal["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]],
        Field(min_length=1),
    ]
    start: AwareDatetime
    duration: timedelta
    enabled: Bool = True


class ClusterOptions(TypedDict, total=False):
    """Options of `EdgeCluster` and `ManagedEdgeCluster` alike.

    After creation an `EdgeCluster` acts only on a new `name`, `version`, `tags`,
    `deletion_protection` or worker count. A change to another of these fails the plan.

    Attributes:
        name: Unique in the account. Give at most one of this and `name_prefix`.
        name_prefix: Left out along with `name`, `Terraform-Creation`.
        version: Default: the latest at creation. To upgrade, raise it and write it in full, such
            as `1.32.1-aliyun.1`. It cannot go down.
        pod_cidr: The pod range, which Flannel needs. A new one fails the plan, or replaces a
            `ManagedEdgeCluster` that has `protect=False`.
        service_cidr: The service range, from /16 to /24. It is as fixed as `pod_cidr`. Default:
            ACK's choice.
        node_cidr_mask: The size of each node's share of the pod range. Default: 24.
        new_nat_gateway: Default: a NAT gateway is made, since nodes need the internet.
        slb_internet_enabled: Default: the API server gets a public endpoint.
        security_group_id: Default: a new group. Excludes `is_enterprise_security_group`.
        is_enterprise_security_group: Whether the new group is an advanced one. Default: no.
        resource_group_id: Default: the default resource group.
        deletion_protection: Alibaba Cloud's own protection. The library extends it to the pools.
            Default: off.
        retain_resources: Ids of load balancers and the like to keep when the cluster goes.
            Deploy them before you destroy. Default: they are deleted with it.
        rds_instances: Databases whose allow lists get the nodes.
        runtime: Default: the version's default.
        admin_certificate_in_state: True stores a long-lived administrator key in Terraform's
            state, unmarked. Default: it is not fetched; use `ClusterCredentials`.
        extra_fields: Any other argument of the resource, under the provider's name, unchecked.
    """

    name: Annotated[str, Field(min_length=1, max_length=63)]
    name_prefix: Annotated[str, Field(max_length=37)]
    version: str
    pod_cidr: str
    service_cidr: str
    node_cidr_mask: Annotated[Int, Field(ge=24, le=28)]
    new_nat_gateway: Bool
    slb_internet_enabled: Bool
    security_group_id: str
    is_enterprise_security_group: Bool
    resource_group_id: str
    deletion_protection: Bool
    retain_resources: list[str]
    rds_instances: list[str]
    tags: dict[str, str]
    addons: list[Addon]
    runtime: Runtime
    admin_certificate_in_state: Bool
    extra_fields: FreeForm


class EdgeClusterOptions(ClusterOptions, total=False):
    """Further options of `EdgeCluster`. Each one that is left out is ACK's choice.

    Attributes:
        cluster_spec: The standard or the professional edition.
        proxy_mode: kube-proxy's mode. Default: `ipvs`.
        load_balancer_spec: The size of the API server's load balancer.
    """

    cluster_spec: Choice[Literal["ack.standard", "ack.pro.small"]]
    proxy_mode: Choice[Literal["iptables", "ipvs"]]
    load_balancer_spec: Choice[
        Literal[
            "slb.s1.small",
            "slb.s2.small",
            "slb.s2.medium",
            "slb.s3.small",
            "slb.s3.medium",
            "slb.s3.large",
        ]
    ]
    availability_zone: str


class ManagedEdgeClusterOptions(ClusterOptions, total=False):
    """Further options of `ManagedEdgeCluster`.

    Attributes:
        cluster_spec: The edition. Default: ACK's choice.
        proxy_mode: kube-proxy's mode. Default: `ipvs`. A new one replaces the cluster.
        enable_rrsa: Let service accounts take on RAM roles. It cannot be turned off again.
        maintenance_window: Default: none, or the one that the cluster has.
        timezone: Such as `Asia/Shanghai`. Default: ACK's choice.
        cluster_domain: Default: `cluster.local`. A new one replaces the cluster.
        pod_vswitch_ids: The vSwitches of Terway's pods. They count only at creation.
    """

    cluster_spec: Choice[
        Literal[
            "ack.standard", "ack.pro.small", "ack.pro.xlarge", "ack.pro.2xlarge", "ack.pro.4xlarge"
        ]
    ]
    proxy_mode: Choice[Literal["iptables", "ipvs", "nftables"]]
    enable_rrsa: Bool
    maintenance_window: MaintenanceWindow
    timezone: Annotated[str, Field(min_length=1)]
    cluster_domain: Annotated[str, Field(min_length=1)]
    pod_vswitch_ids: list[str]


def checked_options(declared: type, options: Mapping[str, Any]) -> dict[str, Any]:
    """The options that are set, checked against the `TypedDict` that declares them."""
    return _model_of(declared)(**options).to_wire()


@cache
def _model_of(declared: type) -> type[Model]:
    hints = get_type_hints(declared, include_extras=True)
    fields: dict[str, Any] = {name: (hint | None, None) for name, hint in hints.items()}
    return create_model(declared.__name__.removesuffix("Options"), __base__=Model, **fields)
