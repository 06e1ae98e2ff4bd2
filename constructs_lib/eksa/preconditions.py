"""What only the live Cluster or the state can decide, checked when Terraform plans."""

from collections.abc import Iterator, Sequence
from typing import Any

from constructs_lib.errors import way_past
from constructs_lib.kinds.eksa.facts import WORKER_GROUPS
from constructs_lib.kinds.eksa.machines import images_without_version
from constructs_lib.kinds.eksa.node import Node
from constructs_lib.kinds.eksa.references import ClusterView
from constructs_lib.kubernetes.manifest import Manifest
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.blocks import block_at
from constructs_lib.terraform.literals import Expression, hcl
from constructs_lib.terraform.resources import precondition


def keeps_live_groups(lookup: str, cluster: JsonObject, drop: Sequence[str]) -> dict[str, Any]:
    """The list of groups is written whole, so one that is not declared would be deleted."""
    groups = Node(cluster)["spec"][WORKER_GROUPS]
    if groups.unknown or any(group.unknown for group in groups):
        declared = f"[for group in {hcl(groups.value)} : group.name]"
    else:
        declared = hcl([group["name"].value for group in groups])
    names = f"{lookup}.objects[0].spec.{WORKER_GROUPS}[*].name"
    live = f'[for name in try({names}, []) : coalesce(name, "md-0")]'
    undeclared = f"setsubtract({live}, concat({declared}, {hcl(list(drop))}))"
    advice = (
        "The live cluster has worker groups that the config lacks, and an apply would delete "
        "their nodes: %s. Add them to the config, or name them in drop_worker_groups."
    )
    return precondition(
        f"length({undeclared}) == 0", Expression(f'format({hcl(advice)}, join(", ", {undeclared}))')
    )


def image_alarm(cluster: Manifest, view: ClusterView) -> Iterator[JsonObject]:
    """The webhook takes a new version on the old image, and the upgrade then stalls.

    So the state remembers the version that each group first had on its image.
    """
    if versions := images_without_version(view):
        advice = (
            f"{cluster.identity}: %s was deployed with Kubernetes %s, and its upgrade would stall "
            f"on that image. Give it one for the new version. {way_past('eksa-same-image')}"
        )
        message = Expression(f"format({hcl(advice)}, each.key, self.input)")
        arguments = {
            "for_each": versions,
            "input": Expression("each.value"),
            "depends_on": [cluster.address],
            "lifecycle": {
                "ignore_changes": ["input"],
                "postcondition": [precondition("self.input == each.value", message)],
            },
        }
        yield block_at(f"terraform_data.{cluster.address.partition('.')[2]}_images", arguments)


def exists_before_encryption(lookup: str) -> dict[str, Any]:
    """The webhook takes etcdEncryption in an update only."""
    return precondition(
        f"length({lookup}.objects) > 0",
        "EKS Anywhere refuses etcdEncryption in a new cluster. Deploy without it, then add it.",
    )
