"""The checks that need all of a cluster's objects in a stack."""

from constructs_lib.charts.hooks import hook_events
from constructs_lib.errors import Finding
from constructs_lib.kubernetes.delivery.base import FinalObject
from constructs_lib.kubernetes.settings import StackSettings
from constructs_lib.kubernetes.synth.clusters import TargetCluster
from constructs_lib.kubernetes.synth.finishing import overridden
from constructs_lib.kubernetes.synth.verdicts import judge_objects
from constructs_lib.objects import Identity
from constructs_lib.objects.tokens import is_token
from constructs_lib.terraform.model import StackModel
from constructs_lib.terraform.references import References


def check_cluster(
    stack: StackModel, cluster: TargetCluster, objects: list[FinalObject], references: References
) -> None:
    """Report what is wrong among a stack's objects on one cluster."""
    # An adopted object may well be one that a release makes.
    adopted = {each.identity for each in objects if each.intent.adopted}
    contents = {
        (r, c.identity): c for r in objects for c in r.contents() if c.identity not in adopted
    }
    everything = [*objects, *contents.values()]
    distinct = [*objects, *(each for each in contents.values() if not hook_events(each.body))]
    refuse_duplicates(distinct)
    refuse_second_stacks(stack, cluster, distinct)
    refuse_objects_beside_their_crd(objects)
    for delivery in dict.fromkeys(each.delivery for each in objects):
        delivery.check([each for each in objects if each.delivery is delivery], references)
    if cluster.connection and cluster.connection.namespaces:
        warn_of_missing_namespaces(objects, cluster.connection.namespaces | cluster.namespaces)
    run_checks_of_kinds(everything, stack.single(StackSettings).facts)
    judge_objects(stack, cluster, objects)


def refuse_duplicates(objects: list[FinalObject]) -> None:
    """Two constructs for one object."""
    owners: dict[Identity, FinalObject] = {}
    for each in objects:
        owner = owners.setdefault(each.identity, each)
        if owner is not each:
            each.report(Finding((), f"is also declared by {owner.path}. Keep one of the two."))


def refuse_second_stacks(
    stack: StackModel, cluster: TargetCluster, objects: list[FinalObject]
) -> None:
    """One object in two stacks: dropping it from either would delete it under the other."""
    if (connection := cluster.connection) is None:
        return
    for each in objects:
        other = cluster.first_declared.setdefault(each.identity, each)
        if StackModel.of(other.construct) is not stack:
            _refuse_second_stack(each, other, is_certain=connection.names_its_cluster)


def _refuse_second_stack(each: FinalObject, other: FinalObject, *, is_certain: bool) -> None:
    message = (
        f"is also declared by {other.path}, and either stack could delete it. To move it, "
        f'delete it from the one and pass moved_from="{other.path}" in the other.'
    )
    if is_certain and not (each.intent.adopted and other.intent.adopted):
        each.report(Finding((), message))
    else:
        hint = (
            "" if is_certain else " If they are for two clusters, give each Kubeconfig a context."
        )
        each.report(Finding.warning((), message + hint, "in-two-stacks"))


def refuse_objects_beside_their_crd(objects: list[FinalObject]) -> None:
    """An object that cannot be planned until its CRD is deployed."""
    crds = {kind: o for o in objects if not o.intent.adopted for kind in o.defined_kinds()}
    for each in objects if crds else ():
        if crd := crds.get(each.identity[:2]):
            for finding in each.delivery.findings_beside_its_crd(
                f"made by {crd.path} in the same stack"
            ):
                each.report(finding)
                crds.pop(each.identity[:2])


def warn_of_missing_namespaces(objects: list[FinalObject], existing: frozenset[str]) -> None:
    """On a server that the app makes, the first object in each namespace that nothing creates."""
    for name, first in {each.identity.namespace: each for each in reversed(objects)}.items():
        if name and name not in existing and not any(map(is_token, (name, *existing))):
            message = (
                "this server has namespaces of its own, and nothing creates this one. Declare it."
            )
            first.report(Finding.warning(("metadata", "namespace"), message, "missing-namespace"))


def run_checks_of_kinds(objects: list[FinalObject], facts: dict[str, str]) -> None:
    """The kinds' own checks across objects. An error that only an override causes is a warning."""
    declared = [each.canonical.manifest for each in objects]
    edited = [each.body if each.is_edited else each.canonical.manifest for each in objects]
    for check in filter(None, dict.fromkeys(each.traits.stack_check() for each in objects)):
        found = without_overrides = list(check(edited, facts))
        if any(each.is_edited for each in objects):
            without_overrides = list(check(declared, facts))
        for index, finding in found:
            is_own = finding.severity == "warning" or (index, finding) in without_overrides
            objects[index].report(finding if is_own else overridden(finding))
