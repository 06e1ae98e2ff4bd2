"""What the alicloud provider cannot change in place, by resource type. From its source at 1.289."""

EDGE, MANAGED = "alicloud_cs_edge_kubernetes", "alicloud_cs_managed_kubernetes"
POOL, MESH = "alicloud_cs_kubernetes_node_pool", "alicloud_service_mesh_service_mesh"

_CREATE_ONLY = {
    EDGE: """addons availability_zone cluster_spec is_enterprise_security_group load_balancer_spec
        log_config new_nat_gateway node_cidr_mask pod_cidr proxy_mode rds_instances
        resource_group_id runtime security_group_id service_cidr slb_internet_enabled""",
    MANAGED: """addons is_enterprise_security_group load_balancer_spec new_nat_gateway
        pod_vswitch_ids slb_internet_enabled user_ca zone_ids""",
}
CREATE_ONLY = {resource_type: names.split() for resource_type, names in _CREATE_ONLY.items()}
"""An edit of one of these plans as an update, and does nothing."""

# Not the id of what a resource is in. If that is replaced, this must be too, or stop the plan.
_REPLACING = {
    MANAGED: """api_audiences auto_mode.enabled cluster_domain ip_stack node_cidr_mask pod_cidr
        profile proxy_mode service_account_issuer service_cidr""",
    POOL: """auto_mode.enabled cis_enabled deployment_set_id instance_metadata_options.http_tokens
        login_as_non_root node_name_mode ram_role_name security_group_id security_group_ids
        security_hardening_os soc_enabled tee_config.tee_enable type""",
    MESH: """load_balancer.api_server_public_eip load_balancer.pilot_public_eip
        mesh_config.enable_locality_lb mesh_config.proxy.cluster_domain network.vpc_id
        network.vswitche_list""",
    "alicloud_vpc": "ipv6_cidr_block is_default user_cidrs",
    "alicloud_vswitch": "availability_zone cidr_block is_default zone_id",
}
REPLACING = {resource_type: paths.split() for resource_type, paths in _REPLACING.items()}
"""An edit of one of these deletes the resource, and makes a new one."""
