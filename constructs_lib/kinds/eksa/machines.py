"""A cluster's machines, and what a change to its objects does to them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.kinds.eksa.facts import WORKER_GROUPS, version_of
from constructs_lib.kinds.eksa.node import Node
from constructs_lib.kinds.eksa.references import ClusterView
from constructs_lib.kinds.eksa.rules.changes import differs
from constructs_lib.kinds.eksa.rules.syntax import names_version
from constructs_lib.objects.tokens import is_token

ROLES = ("control-plane", "etcd", "worker")
# What goes into a machine's template or its bootstrap data, so that Cluster API rolls the group.
_OF_THE_GROUP = ("labels", "taints", "kubeletConfiguration", "failureDomains", "apiServerExtraArgs")
_OF_THE_CLUSTER = ("eksaVersion", "registryMirrorConfiguration", "proxyConfiguration")


@dataclass
class Machines:
    """Numbers of machines by role."""

    adds: Counter[str] = field(default_factory=Counter)
    removes: Counter[str] = field(default_factory=Counter)
    replaces: Counter[str] = field(default_factory=Counter)
    is_exact: bool = True
    """False where a group that changes is autoscaled, or has a size that is not known."""

    def count(self, role: str, before: int | None, after: int | None, *, rolls: bool) -> None:
        """Add one group. A size is None if it is not known."""
        if before is None or after is None:
            self.is_exact &= before == after and not rolls
            before = after = before or after or 0
        self.adds += Counter({role: after - before})
        self.removes += Counter({role: before - after})
        self.replaces += Counter({role: min(before, after) if rolls else 0})


def groups_by_role(spec: Node) -> dict[tuple[str, str], Node]:
    """Each node group, by its role and its name."""
    single = {ROLES[0]: "controlPlaneConfiguration", ROLES[1]: "externalEtcdConfiguration"}
    groups = {(role, ""): spec[name] for role, name in single.items() if spec[name].present}
    return groups | {("worker", g["name"].value or "md-0"): g for g in spec[WORKER_GROUPS]}


def machine_changes(old: ClusterView | None, new: ClusterView | None) -> Machines:
    """What the controller will do. A cluster that is created or deleted has only one side."""
    before, after = (groups_by_role(each.spec) if each else {} for each in (old, new))
    machines = Machines()
    for key in before | after:
        was, now = before.get(key), after.get(key)
        rolls = bool(old and new and was is not None and now is not None) and any(
            differs(*pair) for pair in zip(_makeup(old, was), _makeup(new, now), strict=True)
        )
        sizes = [0 if group is None else group["count"].number for group in (was, now)]
        machines.count(key[0], sizes[0], sizes[1], rolls=rolls)
        if was is not None and was["autoscalingConfiguration"].present and (rolls or now is None):
            machines.is_exact = False
    return machines


def kept_images(old: ClusterView, new: ClusterView) -> Iterator[Finding]:
    """A finding for each new Kubernetes version that some group gets without a new image."""
    before = groups_by_role(old.spec)
    stale: dict[FieldPath, tuple[Node, list[str]]] = {}
    for (role, name), group in groups_by_role(new.spec).items():
        if (was := before.get((role, name))) is None:
            continue
        version, former = version_of(group, new.spec), version_of(was, old.spec).text
        image = _image(new, group)
        is_kept = image and image == _image(old, was) and not names_version(image, version.text)
        if is_kept and former and version.text not in ("", former):
            stale.setdefault(version.path, (version, []))[1].append(name or role)
    for version, names in stale.values():
        message = f"is new, and the image of {', '.join(names)} is not. Give them one for it."
        yield version.error(message, "same-image")


def images_without_version(view: ClusterView) -> dict[str, str]:
    """The version of each group whose image does not name it, by the group and that image."""
    groups = groups_by_role(view.spec).items()
    found = ((n or role, _image(view, g), version_of(g, view.spec).text) for (role, n), g in groups)
    return {
        f"{group} on {image}": version
        for group, image, version in found
        if image and version and not is_token(group) and not names_version(image, version)
    }


def _image(view: ClusterView, group: Node) -> str:
    """Empty where the controller picks one, or where a token does."""
    spec = view.follow(group["machineGroupRef"])["spec"]
    named = (spec[part][by] for part in ("template", "image") for by in ("name", "id", "uuid"))
    urls = (spec["osImageURL"], view.datacenter["spec"]["osImageURL"])
    return next((n.text for n in (spec["template"], spec["amiID"], *named, *urls) if n.text), "")


def _makeup(view: ClusterView | None, group: Node | None) -> Iterator[Node]:
    if view and group is not None:
        yield version_of(group, view.spec)
        yield view.follow(group["machineGroupRef"])["spec"]
        yield view.datacenter["spec"]["osImageURL"]
        yield from (group[name] for name in _OF_THE_GROUP)
        yield from (view.spec[name] for name in _OF_THE_CLUSTER)
