"""Thin resources and data sources. Their arguments are escaped: text stays text."""

from collections.abc import Mapping
from typing import Any, ClassVar

from constructs_lib.errors import Finding
from constructs_lib.terraform.addresses import Addresses
from constructs_lib.terraform.dependencies import Dependencies, as_list, depend
from constructs_lib.terraform.engine import (
    Construct,
    IConstruct,
    create_block,
    framework,
    set_override,
)
from constructs_lib.terraform.literals import Expression, escape
from constructs_lib.terraform.logical_ids import logical_id_at, name_validly
from constructs_lib.terraform.stack_parts import StackPart, StackParts, errors_at
from constructs_lib.terraform.warnings import report

_PROVIDER_CONSTRUCTS = {"alicloud": "AlicloudProvider", "kubernetes": "KubernetesProvider"}


class Resource(framework.TerraformResource):
    """A resource of any type. An argument that is None is left out."""

    # The base class's own. Inherited, jsii searches them anew for each subclass of each instance.
    __jsii_ifaces__: ClassVar[list[type]] = []

    def __init__(
        self,
        scope: Construct,
        id: str,
        resource_type: str,
        arguments: Mapping[str, Any],
        *,
        provider: framework.TerraformProvider | None = None,
        depends_on: Dependencies = (),
    ) -> None:
        self.provider_key = _add(self, scope, id, resource_type, provider, depends_on)
        self.set_arguments({**arguments, **_provider_argument(self.provider_key)})

    def set_arguments(self, arguments: Mapping[str, Any]) -> None:
        """Set arguments by name or dotted path, in place of any earlier value."""
        set_arguments(self, arguments)

    def use_provider(self, provider: framework.TerraformProvider | None) -> None:
        """Go through another provider of the same type."""
        users = ProviderUse.of(self).users
        with errors_at(self):
            users[self] = self.provider_key = _choose_provider(
                self, self.terraform_resource_type, provider
            )
        self.set_arguments({"provider": None, **_provider_argument(self.provider_key)})

    def add_dependency(self, dependencies: Dependencies) -> None:
        """Deploy this after resources, constructs or stacks, and destroy it before them."""
        with errors_at(self):
            depend(self, dependencies)

    def addresses_at(self, stack: StackParts, path: tuple[str, ...]) -> list[str]:
        """The addresses that this may have had when its construct was at a path in a stack."""
        if stack is StackParts.of(self):
            return [f"{self.terraform_resource_type}.{logical_id_at(path)}"]
        # A helper is simply made anew.
        return []

    def can_change_stacks(self) -> bool:
        """Whether another stack's state can give this up, and this stack's take it."""
        return self.terraform_resource_type == "terraform_data"


class DataSource(framework.TerraformDataSource):
    """A data source of any type. An argument that is None is left out."""

    def __init__(
        self,
        scope: Construct,
        id: str,
        resource_type: str,
        arguments: Mapping[str, Any],
        *,
        provider: framework.TerraformProvider | None = None,
        depends_on: Dependencies = (),
    ) -> None:
        self.provider_key = _add(self, scope, id, resource_type, provider, depends_on)
        set_arguments(self, {**arguments, **_provider_argument(self.provider_key)})


def provider_key(provider: framework.TerraformProvider) -> str:
    """How Terraform names a provider: `kubernetes`, or `kubernetes.alias`."""
    return getattr(provider, "key", None) or provider.fqn


def providers_by_key(scope: IConstruct) -> dict[str, framework.TerraformProvider]:
    """The providers in the stack around `scope`."""
    return {provider_key(each): each for each in StackParts.of(scope).stack.all_providers()}


def precondition(condition: str, error_message: str | Expression) -> dict[str, Any]:
    """An entry for `lifecycle.precondition` or `postcondition`. `condition` is Terraform code."""
    return {"condition": Expression(condition), "error_message": error_message}


def _choose_provider(
    scope: Construct, resource_type: str, provider: framework.TerraformProvider | None
) -> str:
    parts = StackParts.of(scope)
    name = resource_type.partition("_")[0]
    if provider is None:
        return name
    key = provider_key(provider) if isinstance(provider, framework.TerraformProvider) else ""
    if key.partition(".")[0] != name or StackParts.of(provider) is not parts:
        message = f"must be a {name} provider in the same stack. Each stack needs its own."
        raise Finding(("provider",), message).as_error()
    return key


def _add(
    block: framework.TerraformElement,
    scope: Construct,
    id: str,
    resource_type: str,
    provider: framework.TerraformProvider | None,
    depends_on: Dependencies,
) -> str:
    """Put a new block into the tree, and return the key of its provider."""
    with errors_at(scope, id):
        key = _choose_provider(scope, resource_type, provider)
        dependencies = as_list(depends_on)
        create_block(block, scope, id, resource_type)
        StackParts.of(scope).remember(block)
        Addresses.of(scope).add(block, scope, id)
        name_validly(block, scope, id)
        depend(block, dependencies)
    ProviderUse.of(scope).users[block] = key
    return key


def _provider_argument(key: str) -> dict[str, str]:
    return {"provider": key} if "." in key else {}


def set_arguments(element: framework.TerraformElement, arguments: Mapping[str, Any]) -> None:
    for name, value in arguments.items():
        if value is not None:
            set_override(element, name, escape(value))


class ProviderUse(StackPart):
    """Terraform makes up an empty provider for a missing one, which then dials who knows what."""

    def __init__(self, parts: StackParts) -> None:
        super().__init__(parts)
        self.users: dict[IConstruct, str] = {}

    def check(self) -> None:
        declared: dict[str, framework.TerraformProvider] = {}
        for provider in self.parts.stack.all_providers():
            first = declared.setdefault(provider_key(provider), provider)
            if first is not provider:
                message = f"is the same provider as {first.node.path}. Give one an alias."
                report(provider, [Finding((), message)])
        for key, user in {key: user for user, key in reversed(self.users.items())}.items():
            if key in _PROVIDER_CONSTRUCTS and key not in declared:
                aliased = any(other.startswith(f"{key}.") for other in declared)
                message = (
                    f"the stack's {key} providers all have an alias. Pass provider= to choose one."
                    if aliased
                    else f"the stack has no {key} provider. Add {_PROVIDER_CONSTRUCTS[key]} to it."
                )
                report(user, [Finding((), message)])
