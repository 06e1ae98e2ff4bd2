"""Check that an app gets pods in the pools that it names, where the app has those too."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from constructs_lib.ack.cluster import is_same_cluster
from constructs_lib.ack.pools import Pool
from constructs_lib.errors import FieldPath, Finding
from constructs_lib.kinds.openyurt.facts import APPS
from constructs_lib.kubernetes import Manifest
from constructs_lib.kubernetes.declaration import Declaration
from constructs_lib.kubernetes.synth.clusters import Clusters
from constructs_lib.objects.tokens import contains_token
from constructs_lib.objects.values import JsonObject, dig, select
from constructs_lib.terraform.engine import Construct
from constructs_lib.terraform.model import Extension, StackModel
from constructs_lib.terraform.warnings import report

_POD = "spec.workload.workloadTemplate.*.spec.template.spec"
_Problem = tuple[FieldPath, str]


@dataclass(frozen=True)
class Placement:
    """Where an `EdgeApp` is to run."""

    app: Construct
    app_set: Manifest
    pools: Sequence[Pool | Manifest | str]
    selector: Mapping[str, str] | None


def _check(stack: StackModel) -> None:
    clusters = Clusters.of_app(stack.app)
    node_pools = [
        d for d in stack.app.of_class(Declaration) if d.identity[:2] == (APPS, "NodePool")
    ]
    for each in (each for each in stack.of_class(Placement) if not each.app_set.released):
        cluster = clusters.of(each.app_set.declaration)
        reached = cluster.connection and cluster.connection.cluster
        pools = [
            pool
            for pool in stack.app.of_class(Pool)
            if is_same_cluster(pool.cluster, reached) is not False
        ]
        objects = [pool.edited_body() for pool in node_pools if clusters.of(pool) is cluster]
        problems = [*_by_name(each, pools, objects), *_by_selector(each, pools, objects)]
        report(each.app, (Finding.harm(at, text, "pool-without-pods") for at, text in problems))


PLACEMENTS = Extension(check=_check)


def _by_name(app: Placement, pools: list[Pool], objects: list[JsonObject]) -> Iterator[_Problem]:
    """`pools` and `objects` are the ACK pools and the NodePools that its cluster may have."""
    by_name = {each["metadata"]["name"]: each.get("spec") or {} for each in objects}
    by_name |= {each.declared["adopt"]: each.declared for each in pools if "adopt" in each.declared}
    for index, pool in enumerate(app.pools):
        at = ("pools", index)
        if isinstance(pool, Pool) and pool not in pools:
            yield at, f"{pool.node.path} is another cluster's pool. Name one of this cluster's."
        elif isinstance(pool, Pool):
            yield from _untolerated(app, at, pool.declared)
        elif (name := pool if isinstance(pool, str) else pool.identity.name) in by_name:
            yield from _untolerated(app, at, by_name[name])
        elif named := next((each for each in pools if each.declared["name"] == name), None):
            yield at, f"ACK names a NodePool by its id. Pass the pool itself, {named.node.path}."


def _by_selector(
    app: Placement, pools: list[Pool], objects: list[JsonObject]
) -> Iterator[_Problem]:
    if not app.selector or contains_token(app.selector):
        return

    def matches(labels: object) -> bool:
        return isinstance(labels, dict) and dict(app.selector or {}).items() <= labels.items()

    for each in objects:
        if matches(dig(each, "metadata", "labels")):
            yield from _untolerated(app, ("selector",), each.get("spec") or {})
        elif matches(dig(each, "spec", "labels")):
            advice = f"Put them under the metadata of the NodePool {each['metadata']['name']}."
            yield ("selector",), f"these labels are on a pool's nodes, not on the pool. {advice}"
    for pool in pools:
        if matches(pool.declared.get("labels")) and pool not in app.pools:
            advice = f"Pass {pool.node.path} in pools=."
            yield ("selector",), f"these labels are on a pool's nodes, not on the pool. {advice}"


def _untolerated(app: Placement, at: FieldPath, pool: JsonObject) -> Iterator[_Problem]:
    body = app.app_set.declaration.edited_body()
    tolerations = [each for _, each in select(body, f"{_POD}.tolerations.*")]
    if contains_token([pool.get("taints"), *(t for _, t in select(body, f"{_POD}.tolerations"))]):
        return
    for _, taint in select(pool, "taints.*"):
        effect = taint.get("effect") or "NoSchedule"
        if effect != "PreferNoSchedule" and not any(
            _tolerates(t, taint, effect) for t in tolerations
        ):
            toleration = f'{{"key": "{taint["key"]}", "operator": "Exists"}}'
            yield (
                at,
                f"a pool's {effect} taint keeps the pods away. Let them tolerate {toleration}.",
            )


def _tolerates(toleration: JsonObject, taint: JsonObject, effect: str) -> bool:
    return (
        toleration.get("effect") in (None, "", effect)
        and toleration.get("key") in (None, "", taint["key"])
        and (
            toleration.get("operator") == "Exists"
            or toleration.get("value", "") == taint.get("value", "")
        )
    )
