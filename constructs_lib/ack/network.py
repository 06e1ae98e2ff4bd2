"""The VPC and vSwitches of a cluster."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from constructs_lib.ack.ranges import check_ranges, parse_range
from constructs_lib.ack.read_back import or_empty
from constructs_lib.ack.resource import AlibabaResource
from constructs_lib.errors import FieldPath, Finding, raise_errors
from constructs_lib.objects.tokens import is_token
from constructs_lib.terraform.engine import Construct, framework
from constructs_lib.terraform.literals import Expression, hcl
from constructs_lib.terraform.model import errors_at
from constructs_lib.terraform.resources import DataSource, precondition
from constructs_lib.terraform.state.moves import declare_move, parse_origin

_VSWITCH_PREFIX = 24


@dataclass(frozen=True, kw_only=True)
class ExistingNetwork:
    """vSwitches that are managed elsewhere. Terraform never changes or deletes them.

    Attributes:
        vpc_id: Needed only by constructs that ask for the VPC, such as a service mesh.
        cidr: The VPC's range. Default: overlap with it is not checked.
        zone_ids: The vSwitches' zones. Needed only to look instance types up.
    """

    vswitch_ids: Sequence[str]
    vpc_id: str | None = None
    cidr: str | None = None
    zone_ids: Sequence[str] = ()

    def __post_init__(self) -> None:
        found = [*check_vswitch_ids(self.vswitch_ids), *check_ranges({("cidr",): self.cidr})]
        raise_errors(finding.about("ExistingNetwork") for finding in found)


class EdgeNetwork(Construct):
    """A new VPC with one vSwitch in each zone. For existing ones, use `EdgeNetwork.existing`.

    A vSwitch is known by its position, so add zones at the end.

    Args:
        cidr: The VPC's range.
        zones: Zone ids, or how many of the region's zones to look up. Default: one.
        vswitch_cidrs: One range for each zone. Default: the VPC's first /24 ranges.
        name: The name of the VPC and its vSwitches. Default: they have none.
        resource_group_id: Default: the default resource group.
        provider: Default: the stack's default alicloud provider.
        adopt: The ids of a VPC and its vSwitches to take over. Default: they are created.
        protect: Whether `destroy` and deletion from the code fail. Default: if it is adopted, or
            a protected cluster or mesh is in it.
        moved_from: The former id, or the whole former path, such as `"stack/id"`. From another
            stack, it needs `adopt` too.

    Attributes:
        vpc: The `alicloud_vpc` resource.
        vswitches: The `alicloud_vswitch` resources.
    """

    existing = ExistingNetwork

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        cidr: str,
        zones: int | Sequence[str] = 1,
        vswitch_cidrs: Sequence[str] | None = None,
        name: str | None = None,
        resource_group_id: str | None = None,
        tags: Mapping[str, str] | None = None,
        provider: framework.TerraformProvider | None = None,
        adopt: ExistingNetwork | None = None,
        protect: bool | None = None,
        moved_from: str | None = None,
    ) -> None:
        with errors_at(scope, id):
            origin = parse_origin(scope, moved_from)
            count = _count_zones(zones)
            raise_errors(check_ranges({("cidr",): cidr}))
            ranges = _carve(cidr, count) if vswitch_cidrs is None else list(vswitch_cidrs)
            raise_errors(_check_vswitch_ranges(cidr, ranges, count))
            raise_errors(_check_adoption(adopt, count))
        super().__init__(scope, id)
        declare_move(self, origin)
        self.cidr: str = cidr
        self.zone_ids: Sequence[str] = (
            self._look_up_zones(count, provider) if isinstance(zones, int) else list(zones)
        )
        tagged = or_empty({"tags": tags}, adopted=adopt is not None, tags={})
        self.vpc = AlibabaResource(
            self,
            "vpc",
            "alicloud_vpc",
            {
                "vpc_name": name,
                "cidr_block": cidr,
                "resource_group_id": resource_group_id,
                **tagged,
            },
            import_id=adopt.vpc_id if adopt else None,
            protect=protect,
            provider=provider,
        )
        self.vpc_id: str = self.vpc.get_string_attribute("id")
        self.vswitches = [
            AlibabaResource(
                self,
                f"vswitch-{index}",
                "alicloud_vswitch",
                {
                    "vswitch_name": name,
                    "cidr_block": block,
                    "vpc_id": self.vpc_id,
                    "zone_id": zone,
                    **tagged,
                    # The region's list of zones changes, and a new zone replaces the vSwitch.
                    "lifecycle.ignore_changes": ["zone_id"] if isinstance(zones, int) else None,
                },
                import_id=adopt.vswitch_ids[index] if adopt else None,
                protect=protect,
                provider=provider,
            )
            for index, (zone, block) in enumerate(zip(self.zone_ids, ranges, strict=True))
        ]
        self.vswitch_ids: Sequence[str] = [v.get_string_attribute("id") for v in self.vswitches]

    def _look_up_zones(self, count: int, provider: framework.TerraformProvider | None) -> list[str]:
        enough = precondition(
            f"length(self.zones) >= {count}",
            f"{self.node.path}: the region has fewer than {count} zones. Lower zones.",
        )
        arguments = {"available_resource_creation": "VSwitch", "lifecycle.postcondition": [enough]}
        lookup = DataSource(self, "zones", "alicloud_zones", arguments, provider=provider)
        return [lookup.get_string_attribute(f"zones[{index}].id") for index in range(count)]


Network = EdgeNetwork | ExistingNetwork


def house(tenant: AlibabaResource, network: Network) -> None:
    """A new network would replace a cluster or a mesh, so their protection covers it too."""
    for each in (network.vpc, *network.vswitches) if isinstance(network, EdgeNetwork) else ():
        each._tenants.append(tenant)


def check_vswitch_ids(ids: Sequence[str]) -> Iterator[Finding]:
    """What the provider refuses in a list of vSwitch ids."""
    if isinstance(ids, str) or not ids:
        yield Finding(("vswitch_ids",), "must be a list of at least one vSwitch id.")
    elif not is_token(ids):
        for index, each in enumerate(ids):
            if not is_token(each) and not re.fullmatch("vsw-[a-z0-9]*", each):
                yield Finding(("vswitch_ids", index), "must be a vSwitch id, such as vsw-2ze1.")


def _check_adoption(adopt: object, count: int) -> Iterator[Finding]:
    if adopt is not None and not (
        isinstance(adopt, ExistingNetwork) and adopt.vpc_id and len(adopt.vswitch_ids) == count
    ):
        message = "must be EdgeNetwork.existing(...), with the vpc_id and a vSwitch for each zone."
        yield Finding(("adopt",), message)


def _count_zones(zones: int | Sequence[str]) -> int:
    known = isinstance(zones, list | tuple) and not is_token(zones)
    count = zones if isinstance(zones, int) else len(zones) if known else 0
    if count < 1:
        message = 'must be a number from 1, or a list of zone ids such as ["cn-hangzhou-i"].'
        raise Finding(("zones",), message).as_error()
    return count


def _carve(cidr: str, count: int) -> list[str]:
    vpc = parse_range(cidr)
    if vpc is None:
        new_bits = f'{_VSWITCH_PREFIX} - tonumber(split("/", {hcl(cidr)})[1])'
        calls = (f"cidrsubnet({hcl(cidr)}, {new_bits}, {index})" for index in range(count))
        return [Expression(call).as_token() for call in calls]
    if vpc.num_addresses < count * 2 ** (32 - _VSWITCH_PREFIX):
        message = f"{vpc} has no room for {count} of /24. Widen it, or pass vswitch_cidrs."
        raise Finding(("cidr",), message).as_error()
    return [str(block) for block in islice(vpc.subnets(new_prefix=_VSWITCH_PREFIX), count)]


def _check_vswitch_ranges(cidr: str, ranges: Sequence[str], count: int) -> Iterator[Finding]:
    if len(ranges) != count or is_token(ranges):
        yield Finding(("vswitch_cidrs",), f"must list one range for each of the {count} zone(s).")
        return
    by_path: dict[FieldPath, str] = {("vswitch_cidrs", i): block for i, block in enumerate(ranges)}
    yield from check_ranges(by_path)
    vpc = parse_range(cidr)
    for path, block in by_path.items():
        if vpc and (vswitch := parse_range(block)) and not vswitch.subnet_of(vpc):
            yield Finding(path, f"{vswitch} is outside the VPC. Choose a range inside {vpc}.")
