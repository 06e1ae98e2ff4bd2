"""The server's defaults that depend on a sibling, or that sit in an optional struct.

These go stale when the object changes: a Service's target port follows its port, and a volume's
file mode comes and goes with its source.
"""

from collections.abc import Callable
from typing import Any

from constructs_lib.kinds.builtin.canonical import structs
from constructs_lib.kinds.builtin.schemas import Shape
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import JsonObject, copied

_FILE_MODE = {"defaultMode": 0o644}
_QUARTERS = {"maxSurge": "25%", "maxUnavailable": "25%"}
_CONSTANTS: dict[str, JsonObject] = {
    "admissionregistration.v1.ServiceReference": {"port": 443},
    "core.v1.ConfigMapVolumeSource": _FILE_MODE,
    "core.v1.DownwardAPIVolumeSource": _FILE_MODE,
    "core.v1.GRPCAction": {"service": ""},
    "core.v1.HostPathVolumeSource": {"type": ""},
    "core.v1.HTTPGetAction": {"path": "/", "scheme": "HTTP"},
    "core.v1.ObjectFieldSelector": {"apiVersion": "v1"},
    "core.v1.Probe": {
        "failureThreshold": 3,
        "periodSeconds": 10,
        "successThreshold": 1,
        "timeoutSeconds": 1,
    },
    "core.v1.ProjectedVolumeSource": _FILE_MODE,
    "core.v1.ResourceFieldSelector": {"divisor": "0"},
    "core.v1.SecretVolumeSource": _FILE_MODE,
    "core.v1.ServiceAccountTokenProjection": {"expirationSeconds": 3600},
}
_SCALING = {
    "scaleUp": {
        "selectPolicy": "Max",
        "stabilizationWindowSeconds": 0,
        "policies": [
            {"type": "Pods", "value": 4, "periodSeconds": 15},
            {"type": "Percent", "value": 100, "periodSeconds": 15},
        ],
    },
    "scaleDown": {
        "selectPolicy": "Max",
        "policies": [{"type": "Percent", "value": 100, "periodSeconds": 15}],
    },
}
_CPU_METRIC = {
    "type": "Resource",
    "resource": {"name": "cpu", "target": {"type": "Utilization", "averageUtilization": 80}},
}


def with_defaults(manifest: JsonObject, shape: Shape) -> JsonObject:
    """A copy of a canonical manifest that the server stores the same, with defaults declared."""
    copy: JsonObject = copied(manifest)
    for _, struct, struct_shape in structs(copy, shape):
        if constants := _CONSTANTS.get(struct_shape.name):
            fill(struct, constants)
        elif rule := _RULES.get(struct_shape.name):
            rule(struct)
    return copy


def fill(struct: Any, defaults: JsonObject) -> None:
    """Give a struct the defaults that it lacks."""
    if isinstance(struct, dict) and not is_token(struct):
        for name, default in defaults.items():
            if isinstance(default, dict):
                fill(struct.setdefault(name, {}), default)
            else:
                struct.setdefault(name, default)


def _elements(struct: JsonObject, name: str) -> list[JsonObject]:
    items = struct.get(name)
    listed = items if isinstance(items, list) else ()
    return [item for item in listed if isinstance(item, dict) and not is_token(item)]


def _pod(spec: JsonObject) -> None:
    if "serviceAccountName" in spec:
        spec["serviceAccount"] = spec["serviceAccountName"]
    for containers in (_elements(spec, "containers"), _elements(spec, "initContainers")):
        for container in containers if len(containers) > 1 else ():
            image = container.get("image")
            if isinstance(image, str) and not is_token(image):
                container.setdefault("imagePullPolicy", pull_policy(image))


def pull_policy(image: str) -> str:
    """The default for an image."""
    name, pinned, _ = image.partition("@")
    tag = name.rpartition("/")[2].partition(":")[2]
    return "Always" if tag == "latest" or not (tag or pinned) else "IfNotPresent"


def _service(spec: JsonObject) -> None:
    is_exposed = spec.get("type") in ("NodePort", "LoadBalancer")
    for port in _elements(spec, "ports"):
        if "port" in port:
            port.setdefault("targetPort", port["port"])
        if is_exposed:
            # Zero asks the server to choose.
            port.setdefault("nodePort", 0)
    if is_exposed:
        spec.setdefault("externalTrafficPolicy", "Cluster")
    if spec.get("type") == "LoadBalancer":
        spec.setdefault("allocateLoadBalancerNodePorts", True)
    if spec.get("sessionAffinity") == "ClientIP":
        fill(spec, {"sessionAffinityConfig": {"clientIP": {"timeoutSeconds": 10800}}})


def _autoscaler(spec: JsonObject) -> None:
    spec.setdefault("metrics", [copied(_CPU_METRIC)])


def _subject(subject: JsonObject) -> None:
    if subject.get("kind") in ("User", "Group"):
        subject.setdefault("apiGroup", "rbac.authorization.k8s.io")


def _rolling(parameters: JsonObject) -> Callable[[JsonObject], None]:
    def rule(strategy: JsonObject) -> None:
        if strategy.get("type", "RollingUpdate") == "RollingUpdate":
            fill(strategy, {"rollingUpdate": parameters})

    return rule


_RULES: dict[str, Callable[[JsonObject], None]] = {
    "apps.v1.DaemonSetUpdateStrategy": _rolling({"maxSurge": 0, "maxUnavailable": 1}),
    "apps.v1.DeploymentStrategy": _rolling(_QUARTERS),
    "autoscaling.v2.HorizontalPodAutoscalerBehavior": lambda behavior: fill(behavior, _SCALING),
    "autoscaling.v2.HorizontalPodAutoscalerSpec": _autoscaler,
    "core.v1.EphemeralVolumeSource": lambda volume: fill(
        volume, {"volumeClaimTemplate": {"spec": {"volumeMode": "Filesystem"}}}
    ),
    "core.v1.PodSpec": _pod,
    "core.v1.ServiceSpec": _service,
    "rbac.v1.Subject": _subject,
}
