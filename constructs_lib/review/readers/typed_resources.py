"""The typed resources of `hashicorp/kubernetes`, such as `kubernetes_secret_v1`."""

import base64
import re
from dataclasses import dataclass
from typing import Any, Self

from constructs_lib.objects import Identity
from constructs_lib.objects.values import JsonObject, dig
from constructs_lib.review.readers.base import Reader, filled
from constructs_lib.review.readers.unknowns import UNKNOWN

_API_GROUPS = {
    "apps": ("Deployment", "DaemonSet", "StatefulSet"),
    "batch": ("Job", "CronJob"),
    "networking.k8s.io": ("Ingress", "IngressClass", "NetworkPolicy"),
    "rbac.authorization.k8s.io": ("Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding"),
}
_DECLARED = re.compile(r"local\.([\w-]+_declared)\.labels")
# These edit a part of an object that something else owns.
_PARTIAL = re.compile(r"kubernetes_(labels|annotations|env|node_taint|.*_data)")


@dataclass(frozen=True)
class TypedResourceReader(Reader):
    """Reads the kind from the type's name, and the rest from `metadata`."""

    kind: str

    @classmethod
    def of(cls, resource_type: str) -> Self | None:
        """The reader of a type, if it is one of these."""
        if not resource_type.startswith("kubernetes_") or _PARTIAL.fullmatch(resource_type):
            return None
        words = re.sub(r"_v\d\w*$", "", resource_type).replace("daemonset", "daemon_set").split("_")
        return cls("".join(word.title() for word in words[1:]))

    def identity(self, attributes: JsonObject) -> Identity | None:
        identity = self._identity(dig(attributes, "metadata", 0))
        return identity if identity.name else None

    def synthesized(self, arguments: JsonObject, stack: JsonObject) -> JsonObject:
        # The library's Secrets keep their declared maps in a local, and add others' keys to them.
        local = _DECLARED.search(str(dig(arguments, "metadata", "labels")))
        if not (declared := dig(stack, "locals", local[1]) if local else None):
            return arguments
        metadata = arguments["metadata"] | {n: declared[n] for n in ("labels", "annotations")}
        values = {name: declared[name] for name in ("data", "binary_data")}
        return filled({**arguments, **values, "metadata": filled(metadata)})

    def declaration(self, attributes: JsonObject) -> JsonObject:
        """Of a Secret only. The other types spell their fields in ways of their own."""
        if self.kind != "Secret" or not attributes:
            return {}
        texts, encoded = (attributes.get(name) or {} for name in ("data", "binary_data"))
        data = UNKNOWN if UNKNOWN in (texts, encoded) else encoded | _in_base64(texts)
        names = ("name", "namespace", "labels", "annotations")
        fields = {
            "metadata": filled({name: dig(attributes, "metadata", 0, name) for name in names}),
            "type": attributes.get("type"),
            "immutable": attributes.get("immutable") or None,
            "data": data,
        }
        return {"apiVersion": "v1", "kind": "Secret", **filled(fields)}

    def synthesized_identity(self, arguments: JsonObject, stack: JsonObject) -> Identity:
        return self._identity(arguments.get("metadata"))

    def _identity(self, metadata: Any) -> Identity:
        group = next((group for group, kinds in _API_GROUPS.items() if self.kind in kinds), "")
        namespace, name = (str(dig(metadata, field) or "") for field in ("namespace", "name"))
        return Identity(group, self.kind, namespace, name)


def _in_base64(texts: JsonObject) -> JsonObject:
    return {
        key: text if text == UNKNOWN else base64.b64encode(str(text).encode()).decode()
        for key, text in texts.items()
    }
