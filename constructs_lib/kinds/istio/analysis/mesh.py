"""The objects of a mesh, and Istio's ways of naming hosts, gateways and namespaces."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.objects import Identity
from constructs_lib.objects.tokens import contains_token, is_token
from constructs_lib.objects.values import JsonObject, dig, select

SIDECARS = "mesh"
"""The gateway name that stands for every sidecar."""
EVERYWHERE = "*"


@dataclass(frozen=True, eq=False)
class Member:
    """One object of the mesh. It may be malformed, and any value in it may be a token."""

    index: int
    manifest: Mapping[str, Any]
    identity: Identity
    spec: JsonObject

    @property
    def subject(self) -> str:
        return str(self.identity)

    @property
    def namespace(self) -> str:
        return self.identity.namespace or "default"

    @property
    def key(self) -> tuple[str, str]:
        return self.namespace, self.identity.name

    def select(self, pattern: str) -> Iterator[tuple[FieldPath, Any]]:
        """The values at a pattern under `spec`."""
        return select(self.spec, pattern, ("spec",))

    def texts(self, pattern: str) -> Iterator[tuple[FieldPath, str]]:
        """The literal strings at a pattern under `spec`."""
        return ((at, value) for at, value in self.select(pattern) if isinstance(value, str))

    def is_literal(self, pattern: str) -> bool:
        """Whether no token stands at a pattern under `spec`, or on the way to it."""
        return not _token_on_path(self.spec, pattern.split("."))

    def full_host(self, host: str) -> str:
        """A short name means a Service in the object's own namespace."""
        if "." in host or ":" in host or host == "*":
            return host.lower()
        return f"{host.lower()}.{self.namespace}.svc.cluster.local"

    def gateways(self) -> list[tuple[FieldPath, str]]:
        """The gateways that a VirtualService is bound to."""
        if self.spec.get("gateways"):
            return list(self.texts("gateways.*"))
        return [(("spec",), SIDECARS)]

    def gateway_key(self, reference: str) -> tuple[str, str]:
        """The namespace and name in `name`, `namespace/name` or `name.namespace.svc...`."""
        namespace, slash, name = reference.rpartition("/")
        if not slash and "." in name:
            name, namespace = name.split(".")[:2]
        return self.namespace if namespace in ("", ".") else namespace, name

    def audience(self) -> set[str]:
        """The namespaces that are known to see the object."""
        if not self.spec.get("exportTo"):
            return {EVERYWHERE}
        names = {name for _, name in self.texts("exportTo.*")} - {"~"}
        return {self.namespace if name == "." else name for name in names}


Found: TypeAlias = Iterator[tuple[Member, Finding]]


class Mesh:
    """The Istio and ASM objects among some manifests, and the Services beside them."""

    def __init__(self, manifests: Sequence[Mapping[str, Any]]) -> None:
        self.members: list[Member] = []
        self.services: list[Mapping[str, Any]] = []
        self._by_kind: dict[str, list[Member]] = defaultdict(list)
        for index, manifest in enumerate(manifests):
            identity = Identity.of(manifest)
            if identity.group.endswith(".istio.io") or identity.group == "istio.alibabacloud.com":
                spec = dig(manifest, "spec")
                member = Member(index, manifest, identity, spec if isinstance(spec, dict) else {})
                self.members.append(member)
                self._by_kind[identity.kind].append(member)
            elif identity[:2] == ("", "Service"):
                self.services.append(manifest)

    def all(self, *kinds: str) -> Iterator[Member]:
        """The members of some kinds."""
        return (member for kind in kinds for member in self._by_kind.get(kind, ()))


def _token_on_path(value: Any, steps: list[str]) -> bool:
    if not steps:
        return contains_token(value)
    if is_token(value):
        return True
    if steps[0] == "*":
        return isinstance(value, list) and any(_token_on_path(item, steps[1:]) for item in value)
    return isinstance(value, dict) and _token_on_path(value.get(steps[0]), steps[1:])


def covering_wildcards(host: str) -> Iterator[str]:
    """Each wildcard that matches `host`: `*`, `*.com`, `*.example.com`, `*-api.example.com`."""
    name = host.removeprefix("*")
    yield "*"
    yield from (f"*{name[start:]}" for start in range(len(name)))
