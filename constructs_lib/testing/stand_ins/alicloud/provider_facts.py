"""What the source of provider 1.289 reads back and sends. Its schema says neither."""

VPC, VSWITCH = "alicloud_vpc", "alicloud_vswitch"
EDGE, MANAGED = "alicloud_cs_edge_kubernetes", "alicloud_cs_managed_kubernetes"
POOL, ADDON = "alicloud_cs_kubernetes_node_pool", "alicloud_cs_kubernetes_addon"
GRANT = "alicloud_cs_kubernetes_permissions"
MESH, MESH_GRANT = "alicloud_service_mesh_service_mesh", "alicloud_service_mesh_user_permission"

_CLUSTER = """cluster_spec connections deletion_protection name nat_gateway_id node_cidr_mask
    pod_cidr proxy_mode resource_group_id security_group_id service_cidr slb_internet slb_intranet
    tags version vpc_id worker_ram_role_name """
_READ = {
    VPC: """cidr_block classic_link_enabled description dns_hostname_status enable_ipv6 is_default
        resource_group_id status system_route_table_description system_route_table_name tags
        vpc_name""",
    VSWITCH: """cidr_block description enable_ipv6 is_default status tags vpc_id vswitch_name
        zone_id""",
    EDGE: _CLUSTER
    + """install_cloud_monitor slb_internet_enabled worker_disk_category worker_disk_size
        worker_instance_charge_type worker_instance_types worker_nodes worker_number
        worker_vswitch_ids""",
    MANAGED: _CLUSTER
    + """audit_log_config auto_mode cluster_domain control_plane_endpoints_config
        control_plane_log_components control_plane_log_project control_plane_log_ttl custom_san
        disable_encryption enable_rrsa encryption_provider_key ip_stack maintenance_window
        operation_policy profile rrsa_metadata slb_id timezone vswitch_ids""",
    POOL: """auto_mode auto_renew auto_renew_period cis_enabled cluster_id compensate_with_on_demand
        containerd_config cpu_policy data_disks deployment_set_id desired_size image_id image_type
        install_cloud_monitor instance_charge_type instance_metadata_options instance_patterns
        instance_types internet_charge_type internet_max_bandwidth_out key_name
        kubelet_configuration labels login_as_non_root management multi_az_policy node_name_mode
        node_pool_id node_pool_name on_demand_base_capacity
        on_demand_percentage_above_base_capacity period period_unit pre_user_data
        private_pool_options ram_role_name rds_instances resource_group_id runtime_name
        runtime_version scaling_config scaling_group_id scaling_policy security_group_ids
        security_hardening_os soc_enabled spot_instance_pools spot_instance_remedy spot_price_limit
        spot_strategy system_disk_bursting_enabled system_disk_categories system_disk_category
        system_disk_encrypt_algorithm system_disk_encrypted system_disk_kms_key
        system_disk_performance_level system_disk_provisioned_iops system_disk_size
        system_disk_snapshot_policy_id tags taints tee_config type unschedulable user_data
        vswitch_ids""",
    ADDON: "can_upgrade cluster_id config name next_version required version",
    GRANT: "uid",
    MESH: """cluster_ids cluster_spec edition extra_configuration kubeconfig load_balancer
        mesh_config network service_mesh_name status tags version""",
    MESH_GRANT: "permissions sub_account_user_id",
}
READ = {type_name: frozenset(names.split()) for type_name, names in _READ.items()}
"""The fields that a refresh overwrites with the cloud's values."""

SENT_ON_UPDATE = {
    EDGE: frozenset({"name", "version", "tags", "deletion_protection", "worker_number"}),
    MANAGED: READ[MANAGED],
}
"""Of the other types, everything is. A change to what is not sent succeeds, and does nothing."""
