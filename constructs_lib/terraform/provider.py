"""A provider of any type."""

from collections.abc import Mapping
from typing import Any, ClassVar

from constructs_lib.terraform.engine import Construct, framework
from constructs_lib.terraform.model import StackModel
from constructs_lib.terraform.resources import set_arguments


class Provider(framework.TerraformProvider):
    """A provider of any type. It keeps its stack's guard in place while nothing is protected."""

    companions: ClassVar[tuple[str, ...]] = ()
    """The providers that synth configures from this one, for resources that name this one."""

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        source: str,
        version: str,
        alias: str | None,
    ) -> None:
        stack = StackModel.of(scope)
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
        stack.remember(self)
        stack.add(self)

    def set_arguments(self, arguments: Mapping[str, Any]) -> None:
        """Set arguments by name or dotted path, in place of any earlier value."""
        set_arguments(self, arguments)

    @property
    def key(self) -> str:
        """How Terraform names the provider. `fqn` is the same, for two round trips to Node."""
        return ".".join(filter(None, (self._name, self.alias)))

    @property
    def alias(self) -> str | None:
        """The name that tells this provider from the stack's default one."""
        return self._alias

    @alias.setter
    def alias(self, value: str | None) -> None:
        self._alias = value
