"""The checks that need all of a cluster's objects in a stack."""

from collections.abc import Callable, Iterable
from graphlib import CycleError, TopologicalSorter
from typing import Protocol

from constructs_lib.errors import Finding
from constructs_lib.kinds.builtin.layers import CRD, defined_kind
from constructs_lib.kubernetes.delivery.base import Delivery
from constructs_lib.objects import Identity, Traits
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import JsonObject, leaves, select
from constructs_lib.terraform.engine import Node, framework
from constructs_lib.terraform.literals import escape
from constructs_lib.terraform.references import References, Source

CRD_NEEDS_OWN_STACK = (
    "but Terraform needs the CRD to exist when it plans a kubernetes_manifest. "
    "Use KubectlProvider, or two stacks:\n"
    '    crds = Bundle(first, "crds", source, part="crds")\n'
    '    Bundle(second, "objects", source, part="objects", depends_on=[crds])'
)


class Declaration(Protocol):
    """What a stack needs of a `Manifest`."""

    identity: Identity
    delivery: Delivery
    provider_key: str
    released: bool

    @property
    def node(self) -> Node: ...
    @property
    def address(self) -> str: ...
    @property
    def body(self) -> JsonObject: ...
    @property
    def traits(self) -> Traits: ...
    @property
    def adopted(self) -> bool: ...
    @property
    def is_replaceable(self) -> bool: ...
    def first_addresses(self) -> list[str]: ...
    def last_addresses(self) -> list[str]: ...
    def address_under(self, delivery: Delivery, path: tuple[str, ...] | None = None) -> str: ...
    def report(self, finding: Finding) -> None: ...


def refuse_duplicates(objects: list[Declaration]) -> None:
    """Two constructs for one object."""
    owners: dict[Identity, Declaration] = {}
    for each in objects:
        owner = owners.setdefault(each.identity, each)
        if owner is not each:
            each.report(Finding((), f"is also declared by {owner.node.path}. Keep one of the two."))


def refuse_second_stack(each: Declaration, other: Declaration, *, is_certain: bool) -> None:
    """One object in two stacks: dropping it from either would delete it under the other."""
    message = (
        f"is also declared by {other.node.path}, and either stack could delete it. To move it, "
        f'delete it from the one and pass moved_from="{other.node.path}" in the other.'
    )
    if is_certain and not (each.adopted and other.adopted):
        each.report(Finding((), message))
    else:
        hint = (
            "" if is_certain else " If they are for two clusters, give each Kubeconfig a context."
        )
        each.report(Finding.warning((), message + hint, "in-two-stacks"))


def refuse_objects_beside_their_crd(objects: list[Declaration]) -> None:
    """An object that cannot be planned until its CRD is deployed."""
    crds = {defined_kind(o.body): o for o in objects if o.identity[:2] == CRD and not o.adopted}
    for each in objects if crds else ():
        if not each.delivery.plans_without_cluster and (crd := crds.pop(each.identity[:2], None)):
            message = f"its CRD is made by {crd.node.path} in the same stack, {CRD_NEEDS_OWN_STACK}"
            each.report(Finding((), message))


def refuse_cluster_in_same_stack(
    objects: list[Declaration], sources_of: Callable[[str], list[Source]]
) -> None:
    """An object that cannot be planned until its cluster is deployed."""
    planned_live = (o for o in reversed(objects) if not o.delivery.plans_without_cluster)
    for key, first in {each.provider_key: each for each in planned_live}.items():
        for source in sources_of(key):
            advice = (
                "but Terraform must reach the cluster to plan a kubernetes_manifest. Move the "
                "manifests and their provider to a second stack, or use KubectlProvider."
            )
            start = f"its provider gets its settings from {source.node.path}, which this same stack"
            if isinstance(source, framework.TerraformResource):
                first.report(Finding((), f"{start} creates, {advice}"))
                break
            if isinstance(source, framework.TerraformModule):
                # A module may only look things up, which works.
                message = f"{start} may create, {advice}"
                first.report(Finding.warning((), message, "cluster-from-module"))


def warn_of_printed_secrets(objects: list[Declaration], references: References) -> None:
    """A sensitive variable in a resource that repeats its values without the mark."""
    for each in objects:
        if not each.delivery.prints_sensitive_values:
            continue
        for path, value in leaves(each.body):
            for source in references.behind(escape(value)) if is_token(value) else ():
                if isinstance(source, framework.TerraformVariable) and source.sensitive:
                    message = (
                        f"a plan prints the sensitive variable {source.node.path} here. Move the "
                        "value to a Secret, or use KubectlProvider, which hides it."
                    )
                    each.report(Finding.warning(path, message, "printed-secret"))


def warn_of_missing_namespaces(objects: list[Declaration], existing: frozenset[str]) -> None:
    """On a server that the app makes, the first object in each namespace that nothing creates."""
    for name, first in {each.identity.namespace: each for each in reversed(objects)}.items():
        if name and name not in existing and not any(map(is_token, (name, *existing))):
            message = (
                "this server has namespaces of its own, and nothing creates this one. Declare it."
            )
            first.report(Finding.warning(("metadata", "namespace"), message, "missing-namespace"))


def dependency_graph(
    objects: list[Declaration], blocks: Iterable[JsonObject]
) -> tuple[dict[str, Declaration], dict[str, set[str]]]:
    """The object behind each address, and what each address waits for. Helpers count as objects."""
    owners = {a: o for o in objects for a in (*o.first_addresses(), *o.last_addresses(), o.address)}
    needs: dict[str, set[str]] = {}
    for block in blocks:
        for path, needed in select(block, "resource.*.*.depends_on"):
            addresses = (f"{path[1]}.{path[2]}", *needed)
            first, *rest = (owners[a].address if a in owners else a for a in addresses)
            needs.setdefault(first, set()).update(rest)
    return owners, needs


def refuse_cycles(objects: list[Declaration], blocks: Iterable[JsonObject]) -> None:
    """Objects that wait for each other, going by the `depends_on` in `blocks`."""
    owners, needs = dependency_graph(objects, blocks)
    order = TopologicalSorter(needs)
    try:
        order.prepare()
    except CycleError as error:
        if cycle := [owners[address] for address in error.args[1][:0:-1] if address in owners]:
            message = (
                f"waits for itself: {' -> '.join(o.node.path for o in (*cycle, cycle[0]))}. An "
                "object always waits for its Namespace and its CRD. Drop a depends_on."
            )
            cycle[0].report(Finding((), message))


def run_checks_of_kinds(objects: list[Declaration], facts: dict[str, str]) -> None:
    """The kinds' own checks across objects."""
    checks = dict.fromkeys(each.traits.stack_check() for each in objects)
    bodies = [each.body for each in objects]
    for check in filter(None, checks):
        for index, finding in check(bodies, facts):
            objects[index].report(finding)
