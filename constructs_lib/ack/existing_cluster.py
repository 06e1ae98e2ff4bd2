"""A cluster that is managed elsewhere."""

from functools import cached_property
from typing import Self

from constructs_lib.ack.additions import ClusterAdditions
from constructs_lib.errors import ConfigError
from constructs_lib.kubernetes.synth.passes import synthesized
from constructs_lib.terraform.engine import Construct, framework
from constructs_lib.terraform.literals import Expression, escape, hcl
from constructs_lib.terraform.model import errors_at
from constructs_lib.terraform.references import local_string
from constructs_lib.terraform.resources import DataSource, precondition, provider_key
from constructs_lib.terraform.state.moves import declare_move, parse_origin


class ExistingCluster(Construct, ClusterAdditions):
    """Any ACK cluster, to read and to add pools, add-ons and grants to. Use a `by_` constructor.

    Nothing is looked up until a value needs it. `provider` is the alicloud provider for the
    lookups. Default: the stack's default one. `moved_from` is the construct's former id.
    """

    def __init__(
        self,
        scope: Construct,
        id: str,
        field: str,
        value: str,
        provider: framework.TerraformProvider | None,
        moved_from: str | None = None,
    ) -> None:
        with errors_at(scope, id):
            origin = parse_origin(scope, moved_from)
            if not isinstance(value, str) or not value:
                raise ConfigError(f"{field}: must be a string that is not empty.")
        synthesized(scope)
        super().__init__(scope, id)
        declare_move(self, origin)
        self._field = field
        self._value = value
        self._given_id = value if field == "cluster_id" else None
        self._alicloud = provider
        is_given = isinstance(provider, framework.TerraformProvider)
        self.provider_key = provider_key(provider) if provider and is_given else "alicloud"

    @classmethod
    def by_id(
        cls,
        scope: Construct,
        id: str,
        cluster_id: str,
        *,
        provider: framework.TerraformProvider | None = None,
        moved_from: str | None = None,
    ) -> Self:
        """The cluster with this id."""
        return cls(scope, id, "cluster_id", cluster_id, provider, moved_from)

    @classmethod
    def by_name(
        cls,
        scope: Construct,
        id: str,
        name: str,
        *,
        provider: framework.TerraformProvider | None = None,
        moved_from: str | None = None,
    ) -> Self:
        """The cluster with exactly this name. The plan fails if there is none, or several."""
        return cls(scope, id, "cluster_name", name, provider, moved_from)

    @cached_property
    def cluster_id(self) -> str:
        """The cluster's id."""
        return self._look_up("cluster_id")

    @cached_property
    def cluster_name(self) -> str:
        """The cluster's name."""
        return self._look_up("cluster_name")

    @cached_property
    def vpc_id(self) -> str:
        """The id of the cluster's VPC."""
        return self._look_up("vpc_id")

    @cached_property
    def region(self) -> str:
        """The id of the cluster's region."""
        return self._look_up("region_id")

    @cached_property
    def private_endpoint(self) -> str:
        """The API server's URL inside the VPC, from a deprecated lookup: no other has it."""
        found = precondition(
            "length(self.clusters) == 1",
            f"{self.node.path}: the private endpoint was not found. Pass host= instead.",
        )
        lookup = DataSource(
            self,
            "endpoints",
            "alicloud_cs_managed_kubernetes_clusters",
            {"ids": [self.cluster_id], "enable_details": True, "lifecycle.postcondition": [found]},
            provider=self._alicloud,
        )
        return lookup.get_string_attribute("clusters[0].connections.api_server_intranet")

    def _look_up(self, attribute: str) -> str:
        if attribute == self._field:
            return self._value
        matches = self._matching(hcl(self._clusters.interpolation_for_attribute("clusters")))
        # Through a local, so that cdktf carries this one value to other stacks, not the list.
        value = escape(Expression(f"one({matches}).{attribute}"))
        return local_string(self, attribute, value)

    @cached_property
    def _clusters(self) -> DataSource:
        count = f"length({self._matching('self.clusters')})"
        subject = f'{self.node.path}: the {self._field} "{self._value}"'
        conditions = [
            precondition(f"{count} > 0", f"{subject} matches no cluster. Check it and the region."),
            precondition(f"{count} < 2", f"{subject} matches several clusters. Use by_id."),
        ]
        arguments = {self._field: self._value, "lifecycle.postcondition": conditions}
        return DataSource(
            self, "lookup", "alicloud_cs_clusters", arguments, provider=self._alicloud
        )

    def _matching(self, clusters: str) -> str:
        # The lookup's own filter may match parts of names too.
        return f"[for each in {clusters} : each if each.{self._field} == {hcl(self._value)}]"
