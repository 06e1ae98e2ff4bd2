"""What every delivery is given and must answer, and the pieces that they share."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.kinds.pipeline import Prepared
from constructs_lib.kubernetes.intent import Intent
from constructs_lib.kubernetes.secret import is_secret
from constructs_lib.objects import Identity
from constructs_lib.objects.tokens import contains_token
from constructs_lib.objects.values import JsonObject, dig
from constructs_lib.terraform.dependencies import nested_at
from constructs_lib.terraform.literals import Expression, escape, hcl
from constructs_lib.terraform.overrides import Overrides


@dataclass(frozen=True)
class KubectlAccess:
    """A local value that holds the environment in which a script reaches one cluster."""

    name: str
    value: str


@dataclass(frozen=True, kw_only=True)
class Site:
    """Where in a stack an object's blocks go."""

    address: str
    helper_id: Callable[[str], str]
    """The logical id that the construct's child of some name has."""
    meta_arguments: Mapping[str, Any]
    """`provider` and `lifecycle` entries by dotted path."""
    overrides: Overrides
    kubectl: KubectlAccess | None
    """How a script reaches the cluster. None where the provider is not the library's own."""
    cluster_makers: tuple[str, ...]
    """What a lookup must wait for, because the same stack may make the cluster."""
    retired: tuple[str, ...]
    """Where the same construct would be under `KubernetesProvider`, if this is not there."""

    def resource(self, arguments: Mapping[str, Any]) -> JsonObject:
        """The finished resource: `arguments` by dotted path, escaped, then the user's overrides."""
        own: JsonObject = {}
        for path, value in {**self.meta_arguments, **arguments}.items():
            if value is not None:
                block, dot, name = path.partition(".")
                (own.setdefault(block, {}) if dot else own)[name or block] = escape(value)
        return nested_at(self.address, self.overrides.applied_to(own))


class Delivery(ABC):
    """One resource type: its arguments, its workarounds, and what it cannot do."""

    resource_type: ClassVar[str]
    plans_without_cluster: ClassVar[bool]
    """Whether an object can be planned before its cluster and its CRD exist."""
    chooses_address: ClassVar[bool] = False
    """Whether the address is beyond the reach of the construct's id and `override_logical_id`."""
    prints_sensitive_values: ClassVar[bool] = False
    """Whether a plan shows what a sensitive variable puts into the object."""
    takes_any_scope: ClassVar[bool] = False
    """Whether it can give a namespace to a kind that may not have one."""
    sends_only_what_is_declared: ClassVar[bool] = False
    """Whether a step can change the object between the plan and the write."""
    migrates = False
    """Whether objects are taken over from `KubernetesProvider`."""

    @abstractmethod
    def findings(self, prepared: Prepared, intent: Intent) -> Iterable[Finding]:
        """What this resource type would get wrong about the object, with the way out."""

    @abstractmethod
    def render(self, prepared: Prepared, intent: Intent, site: Site) -> list[JsonObject]:
        """Every block that the object needs. Equal arguments give equal blocks."""

    @abstractmethod
    def attribute(
        self, prepared: Prepared, intent: Intent, path: FieldPath, spelled: str
    ) -> str | None:
        """The resource's attribute for a live value. None where it must be looked up."""

    @abstractmethod
    def content(self, address: str) -> str:
        """Code for a value that changes whenever the declared object does."""

    def logical_id(self, prepared: Prepared, intent: Intent, own: Callable[[], str]) -> str | None:
        """The resource's name. None stands for `own()`, which comes from the construct's path."""
        return None

    def former_addresses(self, prepared: Prepared, intent: Intent, address: str) -> list[str]:
        """Addresses that the object had under this delivery, and that are now to be forgotten."""
        return []

    def first_addresses(self, address: str) -> list[str]:
        """The blocks that wait for the object's dependencies."""
        return [address]

    def last_addresses(self, prepared: Prepared, intent: Intent, site: Site) -> list[str]:
        """The blocks that are done when the object is."""
        return [site.address]


def lookup_arguments(api_version: str, identity: Identity) -> JsonObject:
    """The arguments of a `kubernetes_resources` lookup that finds one object, or none."""
    return {
        "api_version": api_version,
        "kind": identity.kind,
        "namespace": identity.namespace or None,
        "field_selector": f"metadata.name={identity.name}",
    }


def lookup_before_apply(
    prepared: Prepared, site: Site, name: str = "existing", **more: object
) -> tuple[str, JsonObject]:
    """Code for the list of the one live object or none, and the block that it needs."""
    address = f"data.kubernetes_resources.{site.helper_id(name)}"
    arguments = lookup_arguments(prepared.manifest["apiVersion"], prepared.identity)
    arguments |= {"provider": site.meta_arguments.get("provider"), **more}
    return f"{address}.objects", nested_at(address, escape(arguments))


def digest_of(value: Any) -> str | Expression:
    """A text that changes whenever `value` does, which may have tokens in it."""
    if contains_token(value):
        return Expression(f"sha256(jsonencode({hcl(value)}))")
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=repr).encode()).hexdigest()


def replacing_values(prepared: Prepared, intent: Intent) -> Any:
    """A value whose change must replace the object. None if there is none."""
    fixed = _immutable_values(prepared)
    return fixed if intent.replaced_with is None else [fixed, intent.replaced_with]


def _immutable_values(prepared: Prepared) -> Any:
    fixed = [dig(prepared.manifest, *p) for p in prepared.traits.immutable_paths(prepared.manifest)]
    if not fixed:
        return None
    if is_secret(prepared.identity):
        return Expression(f"sensitive({hcl(digest_of(fixed))})")
    # Released states hold the tokens' values, and any other form would replace the object.
    return fixed if contains_token(fixed) else digest_of(fixed)


def helper(address: str, arguments: JsonObject) -> JsonObject:
    """A `terraform_data` block."""
    return nested_at(address, escape(arguments))
