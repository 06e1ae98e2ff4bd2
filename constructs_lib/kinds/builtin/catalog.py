"""Which kinds are built in, and which of them live in a namespace."""

from difflib import get_close_matches

from constructs_lib.errors import did_you_mean

# For each API group: its namespaced kinds, then its cluster-scoped ones. Kinds that Kubernetes
# has removed are listed too, since older clusters serve them.
_GROUPS = {
    "": (
        "ConfigMap Endpoints Event LimitRange PersistentVolumeClaim Pod PodTemplate "
        "ReplicationController ResourceQuota Secret Service ServiceAccount",
        "Namespace Node PersistentVolume",
    ),
    "admissionregistration.k8s.io": (
        "",
        "MutatingAdmissionPolicy MutatingAdmissionPolicyBinding MutatingWebhookConfiguration "
        "ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration",
    ),
    "apiextensions.k8s.io": ("", "CustomResourceDefinition"),
    "apiregistration.k8s.io": ("", "APIService"),
    "apps": ("ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet", ""),
    "autoscaling": ("HorizontalPodAutoscaler", ""),
    "batch": ("CronJob Job", ""),
    "certificates.k8s.io": (
        "PodCertificateRequest",
        "CertificateSigningRequest ClusterTrustBundle",
    ),
    "coordination.k8s.io": ("Lease LeaseCandidate", ""),
    "discovery.k8s.io": ("EndpointSlice", ""),
    "events.k8s.io": ("Event", ""),
    "extensions": ("DaemonSet Deployment Ingress NetworkPolicy ReplicaSet", "PodSecurityPolicy"),
    "flowcontrol.apiserver.k8s.io": ("", "FlowSchema PriorityLevelConfiguration"),
    "networking.k8s.io": ("Ingress NetworkPolicy", "IPAddress IngressClass ServiceCIDR"),
    "node.k8s.io": ("", "RuntimeClass"),
    "policy": ("PodDisruptionBudget", "PodSecurityPolicy"),
    "rbac.authorization.k8s.io": ("Role RoleBinding", "ClusterRole ClusterRoleBinding"),
    "resource.k8s.io": (
        "ResourceClaim ResourceClaimTemplate",
        "DeviceClass DeviceTaintRule ResourceSlice",
    ),
    "scheduling.k8s.io": ("PodGroup Workload", "PriorityClass"),
    "storage.k8s.io": (
        "CSIStorageCapacity",
        "CSIDriver CSINode StorageClass VolumeAttachment VolumeAttributesClass",
    ),
    "storagemigration.k8s.io": ("", "StorageVersionMigration"),
}

NAMESPACED: dict[tuple[str, str], bool] = {
    (group, kind): namespaced
    for group, scopes in _GROUPS.items()
    for namespaced, kinds in zip((True, False), scopes, strict=True)
    for kind in kinds.split()
}
"""Whether each built-in group and kind has a namespace."""


def why_not_a_kind(group: str, kind: str) -> str | None:
    """What is wrong with a kind that a built-in group lacks. None if it may just be newer."""
    known = " ".join(_GROUPS.get(group, ())).split()
    # A CRD's group has a dot, and Kubernetes has long stopped adding kinds to those that do not.
    if "." in group and not get_close_matches(kind.lower(), map(str.lower, known), cutoff=0.85):
        return None
    if (home := next((other for other, name in NAMESPACED if name == kind), None)) is not None:
        return f"belongs to {f'the API group {home}' if home else 'v1'}. Correct the apiVersion."
    return f"this API group has no such kind.{did_you_mean(kind, known)}" if known else None
