"""The arguments that the alicloud provider reads back, though it does not call them computed.

To the provider, leaving such an argument out means "make it empty". Once the cloud has filled it
in, every plan differs, and some replace the resource. So each must be set or ignored.
"""

from collections.abc import Iterator

from constructs_lib.ack.fixed import EDGE, MANAGED, MESH, POOL
from constructs_lib.objects.values import JsonObject

# By resource type, then by nested block. From the read functions of provider 1.289.
_READ_BACK = {
    "alicloud_vpc": {
        "": "classic_link_enabled description system_route_table_description "
        "system_route_table_name tags",
    },
    "alicloud_vswitch": {"": "description tags"},
    EDGE: {
        "": "deletion_protection install_cloud_monitor node_cidr_mask pod_cidr proxy_mode "
        "service_cidr slb_internet_enabled tags worker_disk_category worker_disk_size "
        "worker_instance_charge_type",
    },
    MANAGED: {
        "": "auto_mode cluster_domain control_plane_log_components custom_san enable_rrsa "
        "encryption_provider_key node_cidr_mask pod_cidr proxy_mode service_cidr tags timezone",
    },
    POOL: {
        "": "auto_renew auto_renew_period cis_enabled compensate_with_on_demand containerd_config "
        "data_disks deployment_set_id desired_size install_cloud_monitor instance_patterns "
        "instance_types internet_charge_type internet_max_bandwidth_out key_name "
        "kubelet_configuration labels login_as_non_root on_demand_base_capacity "
        "on_demand_percentage_above_base_capacity period period_unit pre_user_data "
        "private_pool_options rds_instances security_hardening_os soc_enabled spot_instance_pools "
        "spot_instance_remedy spot_price_limit system_disk_bursting_enabled "
        "system_disk_encrypt_algorithm system_disk_encrypted system_disk_kms_key "
        "system_disk_performance_level system_disk_provisioned_iops system_disk_size "
        "system_disk_snapshot_policy_id tags taints unschedulable user_data vswitch_ids",
        "data_disks": "auto_format auto_snapshot_policy_id bursting_enabled category device "
        "encrypted file_system kms_key_id mount_target performance_level provisioned_iops size "
        "snapshot_id",
        "scaling_config": "eip_bandwidth eip_internet_charge_type is_bond_eip max_size min_size "
        "type",
    },
    MESH: {
        "": "cluster_ids edition tags version",
        "load_balancer": "api_server_public_eip pilot_public_eip_id",
        "mesh_config": "access_log control_plane_log customized_zipkin enable_locality_lb kiali "
        "opa outbound_traffic_policy pilot proxy sidecar_injector telemetry tracing",
    },
}


def unset_but_read_back(resource_type: str, arguments: JsonObject) -> Iterator[str]:
    """The paths for `ignore_changes` that make a resource with these arguments converge."""
    for block, names in _READ_BACK.get(resource_type, {}).items():
        given = arguments.get(block, []) if block else arguments
        for index, fields in enumerate(given if isinstance(given, list) else [given]):
            prefix = f"{block}[{index}]." if block else ""
            if isinstance(fields, dict):
                yield from (prefix + name for name in names.split() if fields.get(name) is None)


def or_empty(arguments: JsonObject, *, adopted: bool, **empty: object) -> JsonObject:
    """`arguments`, so that dropping one of `empty` from the code clears it. Not if adopted."""
    unset = {name: value for name, value in empty.items() if arguments.get(name) is None}
    return arguments if adopted else arguments | unset
