"""A component of a cluster that can be installed, upgraded and configured at any time."""

from itertools import takewhile
from typing import Annotated

from pydantic import Field

from constructs_lib.ack.resource import AlibabaResource
from constructs_lib.errors import format_path
from constructs_lib.objects.fields import FreeForm
from constructs_lib.objects.model import Model
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import leaves
from constructs_lib.terraform.dependencies import Dependencies, address_of
from constructs_lib.terraform.engine import Construct, framework
from constructs_lib.terraform.literals import Expression, hcl
from constructs_lib.terraform.resources import DataSource, Resource, precondition


class AddonOptions(Model):
    """The arguments of `add_addon`, to have their types checked."""

    name: Annotated[str, Field(pattern=r"^[\w.-]+$")]
    version: Annotated[str | None, Field(min_length=1)] = None
    config: FreeForm | None = None


class ClusterAddon(AlibabaResource):
    """One `alicloud_cs_kubernetes_addon`. `add_addon` makes one."""

    is_adopted_by_id = False

    def __init__(
        self,
        scope: Construct,
        id: str,
        options: AddonOptions,
        *,
        cluster_id: str,
        adopt: bool,
        protect: bool | None,
        provider: framework.TerraformProvider | None,
        depends_on: Dependencies,
    ) -> None:
        arguments = {
            "cluster_id": cluster_id,
            "name": options.name,
            "version": options.version,
            # The provider compares it as text with what Go writes, which is what this does.
            "config": Expression(f"jsonencode({hcl(options.config)})") if options.config else None,
        }
        # Creation takes over an add-on that is installed, so adoption needs no import.
        super().__init__(
            scope,
            id,
            "alicloud_cs_kubernetes_addon",
            arguments,
            protect=protect,
            provider=provider,
            depends_on=depends_on,
        )
        self._adopted, self._name = adopt, options.name
        paths = (
            takewhile(lambda s: isinstance(s, str), p) for p, _ in leaves(options.config or {})
        )
        names = dict.fromkeys(format_path(tuple(path)) for path in paths)
        self._parts = [
            f"setting {name}, which dropping would not reset,"
            for name in names
            if name and not is_token(name)
        ]

    def can_change_stacks(self) -> bool:
        return self._adopted

    def refuse_if_installed(
        self, cluster_id: str, provider: framework.TerraformProvider | None
    ) -> None:
        """Fail the first plan if someone else installed the add-on: a deploy would change it."""
        lookup = DataSource(
            self,
            "installed",
            "alicloud_cs_kubernetes_addons",
            {"cluster_id": cluster_id},
            provider=provider,
        )
        is_it = f'each.name == {hcl(self._name)} && each.current_version != ""'
        found = Expression(f"anytrue([for each in {address_of(lookup)}.addons : {is_it}])")
        at_first = Resource(
            self,
            "was-installed",
            "terraform_data",
            {"input": found, "lifecycle.ignore_changes": ["input"]},
        )
        message = f"{self.node.path}: is installed already. Pass adopt=True to take it over."
        self._lifecycle["precondition"] = [precondition(f"!{address_of(at_first)}.input", message)]
