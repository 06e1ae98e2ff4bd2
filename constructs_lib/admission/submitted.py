"""A built-in object as a policy sees it: with the server's defaults, and with parts unknown."""

import base64
from collections.abc import Callable, Iterator
from typing import Any

from constructs_lib.errors import FieldPath
from constructs_lib.kinds.builtin.canonical import structs
from constructs_lib.kinds.builtin.defaults import fill, pull_policy, with_defaults
from constructs_lib.kinds.builtin.schemas import Shape
from constructs_lib.objects.tokens import UNKNOWN, is_token
from constructs_lib.objects.values import JsonObject, select

_HISTORY = {"revisionHistoryLimit": 10}
_TCP = {"protocol": "TCP"}
# The empty maps are structs that Go writes even when nothing is in them.
_CONSTANTS: dict[str, JsonObject] = {
    "apps.v1.DaemonSetSpec": {**_HISTORY, "updateStrategy": {"type": "RollingUpdate"}},
    "apps.v1.DeploymentSpec": {
        **_HISTORY,
        "replicas": 1,
        "progressDeadlineSeconds": 600,
        "strategy": {"type": "RollingUpdate"},
    },
    "apps.v1.ReplicaSetSpec": {"replicas": 1},
    "apps.v1.StatefulSetSpec": {
        **_HISTORY,
        "replicas": 1,
        "serviceName": "",
        "podManagementPolicy": "OrderedReady",
        "persistentVolumeClaimRetentionPolicy": {"whenDeleted": "Retain", "whenScaled": "Retain"},
        "updateStrategy": {"type": "RollingUpdate"},
    },
    "batch.v1.CronJobSpec": {
        "concurrencyPolicy": "Allow",
        "suspend": False,
        "successfulJobsHistoryLimit": 3,
        "failedJobsHistoryLimit": 1,
    },
    "batch.v1.JobTemplateSpec": {"metadata": {}},
    "core.v1.Container": {
        "resources": {},
        "terminationMessagePath": "/dev/termination-log",
        "terminationMessagePolicy": "File",
    },
    "core.v1.ContainerPort": _TCP,
    "core.v1.PersistentVolumeClaimSpec": {"volumeMode": "Filesystem", "resources": {}},
    "core.v1.PodSpec": {
        "dnsPolicy": "ClusterFirst",
        "restartPolicy": "Always",
        "schedulerName": "default-scheduler",
        "securityContext": {},
        "terminationGracePeriodSeconds": 30,
    },
    "core.v1.PodTemplateSpec": {"metadata": {}},
    "core.v1.Secret": {"type": "Opaque"},
    "core.v1.ServicePort": _TCP,
    "core.v1.ServiceSpec": {"type": "ClusterIP", "sessionAffinity": "None"},
    "networking.v1.NetworkPolicyPort": _TCP,
    "networking.v1.NetworkPolicySpec": {"podSelector": {}},
    "rbac.v1.RoleRef": {"apiGroup": "rbac.authorization.k8s.io"},
}
_POD = (
    "affinity enableServiceLinks imagePullSecrets nodeSelector overhead preemptionPolicy priority "
    "priorityClassName serviceAccount serviceAccountName tolerations"
)
_JOB = (
    "backoffLimit completionMode completions manualSelector parallelism podReplacementPolicy "
    "selector suspend"
)
_SERVICE = (
    "clusterIP clusterIPs healthCheckNodePort internalTrafficPolicy ipFamilies ipFamilyPolicy"
)
# By kind, the fields under `spec` that the server or its own admission may set where they are not.
_SET_BY_THE_SERVER = {
    **dict.fromkeys(("ConfigMap", "Secret", "ServiceAccount", "PodDisruptionBudget"), ""),
    **dict.fromkeys(("Role", "ClusterRole", "RoleBinding", "ClusterRoleBinding"), ""),
    **dict.fromkeys(("Deployment", "DaemonSet", "ReplicaSet", "CronJob", "ResourceQuota"), ""),
    "HorizontalPodAutoscaler": "metrics minReplicas",
    "Ingress": "ingressClassName",
    "Job": _JOB,
    "Namespace": "finalizers",
    "NetworkPolicy": "policyTypes",
    "PersistentVolumeClaim": "dataSource dataSourceRef storageClassName",
    "Pod": _POD,
    "Service": _SERVICE,
    "StatefulSet": "",
}
_ON_EVERY_OBJECT = ("uid", "creationTimestamp", "generation", "managedFields", "resourceVersion")


def submitted(manifest: JsonObject, shape: Shape) -> tuple[JsonObject, list[FieldPath]]:
    """The object, and the fields that it may have other values for."""
    stored = with_defaults(manifest, shape)
    for _, struct, of in structs(stored, shape):
        fill(struct, _CONSTANTS.get(of.name, {}))
        _RULES.get(of.name, lambda _: None)(struct)
    # Again, for the parts that have only now been added.
    stored = with_defaults(stored, shape)
    return stored, list(_uncertain(stored, shape))


def set_on_every_object() -> list[FieldPath]:
    """What no declaration has."""
    return [("status",), *(("metadata", name) for name in _ON_EVERY_OBJECT)]


def _uncertain(stored: JsonObject, shape: Shape) -> Iterator[FieldPath]:
    kind = stored["kind"]
    if kind not in _SET_BY_THE_SERVER:
        yield from (
            (name,) for name in shape.fields if name not in ("apiVersion", "kind", "metadata")
        )
        return
    given = dict(select(stored, "spec.*"))
    yield from (p for n in _SET_BY_THE_SERVER[kind].split() if (p := ("spec", n)) not in given)
    yield from (at for at, port in select(stored, "spec.ports.*.nodePort") if not port)
    if kind == "Pod":
        # The service account's token, and the default tolerations.
        yield from (
            ("spec", name, 0, key)
            for name, key in (("volumes", "projected"), ("tolerations", "key"))
        )
        for field in ("containers", "initContainers"):
            for at, _ in select(stored, f"spec.{field}.*"):
                yield from ((*at, "volumeMounts"), (*at, "resources", "requests"))
    elif kind == "Job":
        yield "spec", "template", "metadata", "labels"
        yield from [] if stored["metadata"].get("labels") else [("metadata", "labels")]
    elif kind == "StatefulSet":
        yield "spec", "updateStrategy", "rollingUpdate"
    elif kind == "PersistentVolumeClaim":
        yield "metadata", "finalizers"


def _container(container: JsonObject) -> None:
    image = container.get("image", "")
    container.setdefault("imagePullPolicy", UNKNOWN if is_token(image) else pull_policy(image))


def _secret(secret: JsonObject) -> None:
    texts: Any = secret.pop("stringData", None)
    if is_token(texts) or (texts and is_token(secret.get("data"))):
        secret["data"] = UNKNOWN
    elif texts:
        encoded = {
            k: v if is_token(v) else base64.b64encode(v.encode()).decode() for k, v in texts.items()
        }
        secret["data"] = {**secret.get("data", {}), **encoded}


def _namespace(namespace: JsonObject) -> None:
    name = namespace["metadata"]["name"]
    fill(namespace, {"metadata": {"labels": {"kubernetes.io/metadata.name": name}}, "spec": {}})


def _volume(volume: JsonObject) -> None:
    if volume.keys() == {"name"}:
        volume["emptyDir"] = {}


_RULES: dict[str, Callable[[JsonObject], None]] = {
    "core.v1.Container": _container,
    "core.v1.Namespace": _namespace,
    "core.v1.Secret": _secret,
    "core.v1.Volume": _volume,
}
