"""Thin resources and data sources. Their arguments are escaped: text stays text."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from constructs_lib.errors import ConfigError, Finding
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.dependencies import Dependencies, as_list, depend
from constructs_lib.terraform.engine import (
    Construct,
    IConstruct,
    create,
    framework,
    invoke,
)
from constructs_lib.terraform.lineage import Lineage
from constructs_lib.terraform.literals import Expression, escape
from constructs_lib.terraform.logical_ids import logical_id_at, name_validly, valid_name_for
from constructs_lib.terraform.model import StackModel, errors_at, in_same_stack


class Resource(framework.TerraformResource):
    """A resource of any type. An argument that is None is left out.

    Args:
        logical_id: Its name in Terraform. Default: one that comes from its path.
    """

    def __init__(
        self,
        scope: Construct,
        id: str,
        resource_type: str,
        arguments: Mapping[str, Any],
        *,
        provider: framework.TerraformProvider | None = None,
        depends_on: Dependencies = (),
        logical_id: str | None = None,
    ) -> None:
        with _adding(self, scope, id, resource_type, provider, depends_on) as key:
            # As generated bindings call jsii, without their checks of each argument's type.
            create(type(self), self, [scope, id, {"terraformResourceType": resource_type}])
            if name := logical_id or valid_name_for(self, scope, id):
                invoke(self, "overrideLogicalId", [name])
        self.provider_key = key
        self.set_arguments({**arguments, **_provider_argument(key)})

    @property
    def address(self) -> str:
        """The Terraform address, such as `kubernetes_manifest.route`."""
        return f"{self.terraform_resource_type}.{self.friendly_unique_id}"

    def set_arguments(self, arguments: Mapping[str, Any]) -> None:
        """Set arguments by name or dotted path, in place of any earlier value."""
        set_arguments(self, arguments)

    def use_provider(self, provider: framework.TerraformProvider | None) -> None:
        """Go through another provider of the same type."""
        with errors_at(self):
            key = _choose_provider(self, self.terraform_resource_type, provider)
        StackModel.of(self).blocks[self] = self.provider_key = key
        self.set_arguments({"provider": None, **_provider_argument(self.provider_key)})

    def add_dependency(self, dependencies: Dependencies) -> None:
        """Deploy this after resources, constructs or stacks, and destroy it before them."""
        with errors_at(self):
            depend(self, dependencies)

    def own_blocks(self) -> list[JsonObject]:
        """Terraform JSON that the resource adds at synth, beside its arguments."""
        return []

    def lineage(self) -> Lineage:
        """What the resource itself knows of its addresses. Synth adds what `moved_from=` says."""
        return Lineage(address=self.address)

    def addresses_at(self, stack: StackModel, path: tuple[str, ...]) -> list[str]:
        """The addresses that this may have had when its construct was at a path in a stack."""
        if stack is StackModel.of(self):
            return [f"{self.terraform_resource_type}.{logical_id_at(path)}"]
        # In another stack, a `terraform_data` is simply made anew.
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
        with _adding(self, scope, id, resource_type, provider, depends_on) as key:
            super().__init__(scope, id, terraform_resource_type=resource_type)
            name_validly(self, scope, id)
        self.provider_key = key
        self.set_arguments({**arguments, **_provider_argument(key)})

    def set_arguments(self, arguments: Mapping[str, Any]) -> None:
        """Set arguments by name or dotted path, in place of any earlier value."""
        set_arguments(self, arguments)


def provider_key(provider: framework.TerraformProvider) -> str:
    """How Terraform names a provider: `kubernetes`, or `kubernetes.alias`."""
    return getattr(provider, "key", None) or provider.fqn


def providers_by_key(scope: IConstruct) -> dict[str, framework.TerraformProvider]:
    """The providers in the stack around `scope`."""
    return {provider_key(each): each for each in StackModel.of(scope).construct.all_providers()}


def precondition(condition: str, error_message: str | Expression) -> dict[str, Any]:
    """An entry for `lifecycle.precondition` or `postcondition`. `condition` is Terraform code."""
    return {"condition": Expression(condition), "error_message": error_message}


def _choose_provider(
    scope: Construct, resource_type: str, provider: framework.TerraformProvider | None
) -> str:
    name = resource_type.partition("_")[0]
    if provider is None:
        return name
    key = provider_key(provider) if isinstance(provider, framework.TerraformProvider) else ""
    names = (key.partition(".")[0], *getattr(provider, "companions", ()))
    if name not in names or not in_same_stack(provider, scope):
        message = f"must be a {name} provider in the same stack. Each stack needs its own."
        raise Finding(("provider",), message).as_error()
    return key


@contextmanager
def _adding(
    block: framework.TerraformElement,
    scope: Construct,
    id: str,
    resource_type: str,
    provider: framework.TerraformProvider | None,
    depends_on: Dependencies,
) -> Iterator[str]:
    """Around a block's creation: check before it, and record after. Gives its provider's key."""
    with errors_at(scope, id):
        key = _choose_provider(scope, resource_type, provider)
        dependencies = as_list(depends_on)
        if not isinstance(id, str):
            raise ConfigError(f"an id is a string, not a {type(id).__name__}.")
        yield key
        stack = StackModel.of(scope)
        stack.remember(block)
        stack.paths[block] = (*stack.path_of(scope), id.replace("/", "--"))
        stack.blocks[block] = key
        depend(block, dependencies)


def _provider_argument(key: str) -> dict[str, str]:
    return {"provider": key} if "." in key else {}


def set_arguments(element: framework.TerraformElement, arguments: Mapping[str, Any]) -> None:
    for name, value in arguments.items():
        if value is not None:
            element.add_override(name, escape(value))
