"""The changes that a cluster's methods make to its config."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from constructs_lib.eksa.config import ClusterConfig, Entry
from constructs_lib.errors import ConfigError, Finding, did_you_mean
from constructs_lib.kinds.eksa.facts import node_groups, provider_of
from constructs_lib.kinds.eksa.machines import ROLES, groups_by_role
from constructs_lib.kinds.eksa.node import Node
from constructs_lib.objects import Identity
from constructs_lib.objects.values import JsonObject

_IMAGE_FIELDS: dict[str, Callable[[str], JsonObject]] = {
    "VSphereMachineConfig": lambda image: {"template": image},
    "TinkerbellMachineConfig": lambda image: {"osImageURL": image},
    "TinkerbellDatacenterConfig": lambda image: {"osImageURL": image},
    "SnowMachineConfig": lambda image: {"amiID": image},
    "NutanixMachineConfig": lambda image: {"image": {"type": "name", "name": image}},
    "CloudStackMachineConfig": lambda image: {"template": {"name": image}},
}


def scale(config: ClusterConfig, name: str, count: float, stop_autoscaling: bool) -> None:
    """Set a group's count."""
    group = _group(config, name, *(role for role in ROLES if role != "worker"))
    _require_values(count=count)
    if stop_autoscaling:
        group.pop("autoscalingConfiguration", None)
    elif "autoscalingConfiguration" in group and provider_of(config.spec) != "Snow":
        raise ConfigError(
            f'the group "{name}" is autoscaled, so its count has no effect. '
            "Call autoscale(), or pass stop_autoscaling=True."
        )
    group["count"] = count


def autoscale(config: ClusterConfig, name: str, low: float, high: float) -> None:
    """Set a group's bounds, and keep its count between them, as the webhook demands."""
    group = _group(config, name)
    _require_values(min_count=low, max_count=high)
    group["autoscalingConfiguration"] = {"minCount": low, "maxCount": high}
    count, floor, ceiling = (Node(value).number for value in (group.get("count"), low, high))
    if count is None or floor is None or ceiling is None:
        group.pop("count", None)
    else:
        group["count"] = max(floor, min(count, ceiling))


def upgrade(
    config: ClusterConfig,
    version: str | None,
    eksa_version: str | None,
    group: str | None,
    image: str | Mapping[str, str] | None,
) -> None:
    """Set versions, and the images of the nodes that the Kubernetes version applies to."""
    if version is None and eksa_version is None and image is None:
        raise ConfigError("upgrade: pass a Kubernetes version, an eksa_version or an image.")
    spec = config.spec
    if version is not None:
        (spec.value if group is None else _group(config, group))["kubernetesVersion"] = version
    if eksa_version is not None:
        spec.value["eksaVersion"] = eksa_version
        spec.value.pop("bundlesRef", None)
    if isinstance(image, Mapping):
        images = [(_image_holder(config, name), value) for name, value in image.items()]
    elif image is not None:
        if group is None:
            groups = [each for each in node_groups(spec) if each["kubernetesVersion"].absent]
        else:
            groups = [Node(_group(config, group))]
        images = [(holder, image) for holder in _image_holders(config, groups)]
    else:
        images = []
    for holder, value in images:
        holder.declared["spec"].update(_IMAGE_FIELDS[holder.identity.kind](value))


def _group(config: ClusterConfig, name: str, *roles: str) -> JsonObject:
    """A worker group by its name, or else the one group of any of `roles`."""
    found = groups_by_role(config.spec).items()
    groups: dict[str, JsonObject] = {role: g.value for (role, _), g in found if role in roles}
    groups |= {own: g.value for (role, own), g in found if role == "worker" and not g.unknown}
    if name not in groups:
        hint = did_you_mean(str(name), groups) or f" It has: {', '.join(groups) or 'none'}."
        raise ConfigError(f'the cluster has no worker group "{name}".{hint}')
    return groups[name]


def _require_values(**arguments: Any) -> None:
    for name, value in arguments.items():
        if value is None:
            raise Finding((name,), "must be a number, not None.").as_error()


def _image_holders(config: ClusterConfig, groups: list[Node]) -> Iterator[Entry]:
    if provider_of(config.spec) == "Docker":
        raise Finding(("image",), "a Docker cluster has no machine image. Leave it out.").as_error()
    for entry in config.entries:
        if entry.identity.kind == "TinkerbellDatacenterConfig" and _has_image_url(entry):
            yield entry
            return
    yield from (_image_holder(config, group["machineGroupRef"]["name"].value) for group in groups)


def _image_holder(config: ClusterConfig, name: str) -> Entry:
    holders = {
        entry.identity.name: entry
        for entry in config.entries
        if entry.identity.kind in _IMAGE_FIELDS and entry.identity.kind.endswith("MachineConfig")
    }
    if name not in holders:
        message = f'the config has no machine config "{name}".{did_you_mean(name, holders)}'
        raise Finding(("image",), message).as_error()
    return holders[name]


def _has_image_url(entry: Entry) -> bool:
    return not Node(entry.declared)["spec"]["osImageURL"].empty


def rename_machine_config(config: ClusterConfig, identity: Identity, name: str) -> None:
    """Give a machine config another name, also in the groups that refer to it."""
    (entry,) = (each for each in config.entries if each.identity == identity)
    entry.declared["metadata"]["name"] = name
    for reference in (group["machineGroupRef"] for group in node_groups(config.spec)):
        if reference["name"].value == identity.name:
            reference.value["name"] = name
