"""The roles that let an app call the API server."""

from collections.abc import Iterator, Sequence

from constructs_lib.apps.pods import Pods
from constructs_lib.errors import Finding
from constructs_lib.kinds.registry import plural_of
from constructs_lib.kubernetes import Manifest
from constructs_lib.objects.values import JsonObject

_RBAC = "rbac.authorization.k8s.io"


def rule_for(target: object, verbs: Sequence[str]) -> JsonObject:
    """A role's rule for one object, or for a resource as kubectl names it."""
    if isinstance(target, Manifest) and (plural := plural_of(target.identity, target.traits)):
        named = {"resources": [plural], "resourceNames": [target.identity.name]}
        return {"apiGroups": [target.identity.group], **named, "verbs": list(verbs)}
    if not isinstance(target, str) or not target:
        message = 'takes Manifests of known kinds, and resources such as "deployments.apps".'
        raise Finding(("on",), message).as_error()
    path, slash, part = target.partition("/")
    resource, _, group = path.partition(".")
    return {"apiGroups": [group], "resources": [resource + slash + part], "verbs": list(verbs)}


def role_with_binding(pods: Pods, namespace: str, rules: list[JsonObject]) -> Iterator[JsonObject]:
    """In one namespace, or for an empty one in the whole cluster."""
    # Elsewhere, two namespaces' apps of one name would meet.
    name = pods.name if namespace == pods.namespace else f"{pods.namespace}.{pods.name}"
    kind = "Role" if namespace else "ClusterRole"
    head = {
        "apiVersion": f"{_RBAC}/v1",
        "metadata": pods.metadata(name) | {"namespace": namespace or None},
    }
    yield {**head, "kind": kind, "rules": rules}
    yield {
        **head,
        "kind": f"{kind}Binding",
        "roleRef": {"apiGroup": _RBAC, "kind": kind, "name": name},
        "subjects": [{"kind": "ServiceAccount", "name": pods.name, "namespace": pods.namespace}],
    }
