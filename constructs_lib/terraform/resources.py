"""Thin resources, data sources and providers. Their arguments are escaped: text stays text."""

from collections.abc import Mapping
from typing import Any

from constructs_lib.errors import Finding
from constructs_lib.terraform.dependencies import Dependencies, as_list, depend
from constructs_lib.terraform.engine import (
    Construct,
    IConstruct,
    create_block,
    framework,
    set_override,
)
from constructs_lib.terraform.guard import Guard
from constructs_lib.terraform.literals import Expression, escape
from constructs_lib.terraform.stack_parts import StackPart, StackParts, errors_at
from constructs_lib.terraform.warnings import report

_PROVIDER_CONSTRUCTS = {"alicloud": "AlicloudProvider", "kubernetes": "KubernetesProvider"}


class Resource(framework.TerraformResource):
    """A resource of any type. An argument that is None is left out."""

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
        _set_arguments(self, arguments)

    def add_dependency(self, dependencies: Dependencies) -> None:
        """Deploy this after resources, constructs or stacks, and destroy it before them."""
        with errors_at(self):
            depend(self, dependencies)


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
        _set_arguments(self, {**arguments, **_provider_argument(self.provider_key)})


class Provider(framework.TerraformProvider):
    """A provider of any type. It keeps its stack's guard in place while nothing is protected."""

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        source: str,
        version: str,
        alias: str | None,
    ) -> None:
        Guard.of(scope).provided = True
        name = source.rpartition("/")[2]
        self._name, self._alias = name, alias
        super().__init__(
            scope,
            id,
            terraform_resource_type=name,
            terraform_provider_source=source,
            terraform_generator_metadata=framework.TerraformProviderGeneratorMetadata(
                provider_name=name, provider_version_constraint=version
            ),
        )
        StackParts.of(scope).remember(self)
        _ProviderUse.of(scope)

    def set_arguments(self, arguments: Mapping[str, Any]) -> None:
        """Set arguments by name or dotted path, in place of any earlier value."""
        _set_arguments(self, arguments)

    @property
    def alias(self) -> str | None:
        """The name that tells this provider from the stack's default one."""
        return self._alias

    @alias.setter
    def alias(self, value: str | None) -> None:
        self._alias = value


def provider_key(provider: framework.TerraformProvider) -> str:
    """How Terraform names a provider: `kubernetes`, or `kubernetes.alias`."""
    if isinstance(provider, Provider):
        # Saves two round trips to Node.
        return ".".join(filter(None, (provider._name, provider.alias)))
    return provider.fqn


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
        depend(block, dependencies)
    _ProviderUse.of(scope).first_users.setdefault(key, block)
    return key


def _provider_argument(key: str) -> dict[str, str]:
    return {"provider": key} if "." in key else {}


def _set_arguments(element: framework.TerraformElement, arguments: Mapping[str, Any]) -> None:
    for name, value in arguments.items():
        if value is not None:
            set_override(element, name, escape(value))


class _ProviderUse(StackPart):
    """Terraform makes up an empty provider for a missing one, which then dials who knows what."""

    def __init__(self, parts: StackParts) -> None:
        super().__init__(parts)
        self.first_users: dict[str, IConstruct] = {}

    def check(self) -> None:
        declared: dict[str, framework.TerraformProvider] = {}
        for provider in self.parts.stack.all_providers():
            first = declared.setdefault(provider_key(provider), provider)
            if first is not provider:
                message = f"is the same provider as {first.node.path}. Give one an alias."
                report(provider, [Finding((), message)])
        for key, user in self.first_users.items():
            if key in _PROVIDER_CONSTRUCTS and key not in declared:
                aliased = any(other.startswith(f"{key}.") for other in declared)
                message = (
                    f"the stack's {key} providers all have an alias. Pass provider= to choose one."
                    if aliased
                    else f"the stack has no {key} provider. Add {_PROVIDER_CONSTRUCTS[key]} to it."
                )
                report(user, [Finding((), message)])
