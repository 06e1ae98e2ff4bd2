"""What Kubernetes' own kinds need: scope, schema checks and the form that the server stores."""

from functools import cache

from constructs_lib.kinds.builtin import extensions, traits, workloads
from constructs_lib.kinds.builtin.catalog import NAMESPACED, why_not_a_kind
from constructs_lib.objects import Traits
from constructs_lib.objects.identity import group_of

_SPECIAL: dict[str, type[traits.BuiltinTraits]] = {
    "APIService": extensions.ApiServiceTraits,
    "CertificateSigningRequest": traits.LooseNameTraits,
    "ClusterRole": traits.ClusterRoleTraits,
    "ClusterRoleBinding": traits.BindingTraits,
    "ClusterTrustBundle": traits.LooseNameTraits,
    "ConfigMap": traits.ConfigMapTraits,
    "CronJob": workloads.CronJobTraits,
    "CSIDriver": traits.LooseNameTraits,
    "CustomResourceDefinition": extensions.CrdTraits,
    "DaemonSet": workloads.DaemonSetTraits,
    "Deployment": workloads.DeploymentTraits,
    "Endpoints": traits.EndpointsTraits,
    "Event": traits.LooseNameTraits,
    "IngressClass": traits.IngressClassTraits,
    "IPAddress": traits.LooseNameTraits,
    "Job": workloads.JobTraits,
    "Lease": traits.LeaseTraits,
    "MutatingWebhookConfiguration": extensions.WebhookTraits,
    "Namespace": traits.NamespaceTraits,
    "PersistentVolume": traits.ClaimTraits,
    "PersistentVolumeClaim": traits.ClaimTraits,
    "Pod": workloads.PodTraits,
    "PodDisruptionBudget": traits.LooseNameTraits,
    "PodTemplate": workloads.PodTemplateTraits,
    "PriorityClass": traits.PriorityClassTraits,
    "ReplicaSet": workloads.WorkloadTraits,
    "ReplicationController": workloads.ReplicationControllerTraits,
    "Role": traits.LooseNameTraits,
    "RoleBinding": traits.BindingTraits,
    "RuntimeClass": traits.RuntimeClassTraits,
    "Secret": traits.SecretTraits,
    "Service": traits.ServiceTraits,
    "ServiceAccount": traits.ServiceAccountTraits,
    "StatefulSet": workloads.StatefulSetTraits,
    "StorageClass": traits.StorageClassTraits,
    "ValidatingWebhookConfiguration": extensions.WebhookTraits,
}


@cache
def builtin_traits(api_version: str, kind: str) -> Traits | None:
    """The traits of a built-in kind, or None for any other."""
    group = group_of(api_version)
    if (namespaced := NAMESPACED.get((group, kind))) is None:
        if problem := why_not_a_kind(group, kind):
            return traits.MisnamedTraits(group=group, kind=kind, namespaced=None, problem=problem)
        return None
    return _SPECIAL.get(kind, traits.BuiltinTraits)(
        group=group, kind=kind, namespaced=namespaced, api_version=api_version
    )
