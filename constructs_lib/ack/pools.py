"""Node pools as Terraform resources: of cloud nodes, and of machines that you bring."""

from typing import Annotated

from pydantic import Field

from constructs_lib.ack.arguments import DISK_DEFAULTS
from constructs_lib.ack.fixed import POOL
from constructs_lib.ack.nodes import Taint
from constructs_lib.ack.options import Runtime
from constructs_lib.ack.resource import AlibabaResource
from constructs_lib.objects.fields import Bool
from constructs_lib.objects.model import Model
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.dependencies import Dependencies
from constructs_lib.terraform.engine import Construct, framework
from constructs_lib.terraform.literals import Expression, hcl
from constructs_lib.terraform.model import StackModel
from constructs_lib.terraform.state.moves import declare_move, parse_origin


def pool_construct_id(name: str) -> str:
    """Cloud and edge pools share the ids under their cluster, as they share its pools' names."""
    return f"pool-{name}"


class Pool(AlibabaResource):
    """One `alicloud_cs_kubernetes_node_pool`, under its cluster's construct.

    Args:
        declared: Has the pool's `name`, and may have `adopt` and `moved_from`.
        known_cluster_id: The same id in a form that an import can read at plan.
    """

    def __init__(
        self,
        scope: Construct,
        declared: JsonObject,
        arguments: JsonObject,
        *,
        cluster_id: str,
        known_cluster_id: str,
        protect: bool | None,
        provider: framework.TerraformProvider | None,
        depends_on: Dependencies = (),
    ) -> None:
        self._adopted_id: str | None = declared.get("adopt")
        super().__init__(
            scope,
            pool_construct_id(declared["name"]),
            POOL,
            {"cluster_id": cluster_id, **arguments},
            import_id=self._adopted_id and f"{known_cluster_id}:{self._adopted_id}",
            protect=protect,
            provider=provider,
            depends_on=depends_on,
        )
        self.cluster, self.declared = scope, declared
        StackModel.of(self).add(self)
        if former := declared.get("moved_from"):
            declare_move(self, parse_origin(scope, pool_construct_id(former).replace("/", "--")))

    @property
    def pool_id(self) -> str:
        """The pool's id, without its cluster's. On ACK it also names the NodePool object."""
        return self._adopted_id or framework.Token.as_string(self._attribute("node_pool_id"))

    def expect_whole_disk(self, index: int, disk: JsonObject) -> None:
        """What is not declared is kept by position, so it would pass to the next disk there."""
        defaults = {name: v for name, v in DISK_DEFAULTS.items() if disk.get(name) is None}
        live = f"try(self.data_disks[{index}][name], null)"
        is_usual = f'contains(["null", "false", "0", "", text], coalesce(tostring({live}), "null"))'
        odd = f"[for name, text in {hcl(defaults)} : name if !{is_usual}]"
        names = Expression(f'join(", ", {odd})').as_token()
        self._expect(
            f"length({odd}) == 0",
            f"the live disk at data_disks[{index}] has settings that the code lacks: {names}. "
            "They would pass to whichever disk has that place, so declare them.",
        )


class EdgePool(Pool):
    """A named group of machines that you bring. `add_edge_pool` makes one."""


class EdgePoolOptions(Model):
    """The arguments of `add_edge_pool`, to have their types checked."""

    name: Annotated[str, Field(min_length=1)]
    labels: dict[str, str] | None = None
    taints: list[Taint] | None = None
    unschedulable: Bool | None = None
    runtime: Runtime | None = None
    adopt: Annotated[str | None, Field(min_length=1)] = None
    protect: bool | None = None
    moved_from: Annotated[str | None, Field(min_length=1)] = None
