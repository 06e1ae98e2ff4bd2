"""Put a stack's final objects before their cluster's judges, and before the team's rules."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from constructs_lib.admission.rules import findings_of, with_patches
from constructs_lib.admission.seen import SKIPPED, Seen, as_warning, is_judge
from constructs_lib.admission.selectors import names
from constructs_lib.errors import Finding
from constructs_lib.kinds.builtin.versions import FACT
from constructs_lib.kinds.document_set import DocumentSet
from constructs_lib.kinds.registry import known_traits
from constructs_lib.kubernetes.declaration import Declaration
from constructs_lib.kubernetes.delivery.base import FinalObject
from constructs_lib.kubernetes.settings import StackSettings
from constructs_lib.kubernetes.synth.clusters import TargetCluster
from constructs_lib.kubernetes.synth.finishing import overridden
from constructs_lib.kubernetes.synth.scoped import Exemption, ScopedRule, around, patches_around
from constructs_lib.objects import Identity
from constructs_lib.objects.documents import locate
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.model import StackModel
from constructs_lib.terraform.warnings import report

if TYPE_CHECKING:
    from constructs_lib.admission.judges import Judges
    from constructs_lib.charts.preview import Preview


def judge_objects(stack: StackModel, cluster: TargetCluster, objects: list[FinalObject]) -> None:
    """Report what the server or a rule would refuse."""
    has_own = any(each.traits.definition for each in objects)
    judges = _judges(stack, cluster, cluster.declarations, always=has_own)
    # Without a context, another stack's kubeconfig may mean another cluster at its deploy.
    is_certain = cluster.connection is None or cluster.connection.names_its_cluster
    own = [each for each in cluster.declarations if each.stack is stack]
    sure = judges if is_certain else _judges(stack, cluster, own, always=has_own)
    for each in objects:
        if contents := each.delivery.contents:
            _judge_release(stack, each, contents, judges, sure)
            continue
        for finding in _team_findings(stack, each, each.body):
            each.report(finding)
        for finding in _verdict(each, judges, sure) if judges else ():
            each.report(finding)
        if each.canonical.schema and each.identity[:2] not in cluster.crds:
            from constructs_lib.schemas.crd import Crd

            # Its source has the CRD, and leaves it out. The cluster's may be another version.
            crd = Crd.of_schema(each.body, each.canonical.schema)
            for finding in crd.findings(each.body, is_partial=each.intent.adopted):
                if finding.code != SKIPPED:
                    each.report(as_warning(finding))


def _judges(
    stack: StackModel, cluster: TargetCluster, declarations: list[Declaration], *, always: bool
) -> Judges | None:
    def build() -> tuple[list[Seen], bool]:
        existing = [Seen(dict(each), exists=True) for each in cluster.existing]
        seen = [*existing, *(each for declared in declarations for each in _seen(declared))]
        return seen, any(is_judge(each.manifest) for each in seen)

    once, version = stack.app.hooks.once, stack.single(StackSettings).facts.get(FACT)
    key = (cluster, None if len(declarations) == len(cluster.declarations) else stack)
    seen, has_judges = once((Seen, key), build)
    if not (has_judges or always):
        return None
    # Imported here so that a stack without judges does not pay for them.
    from constructs_lib.admission.judges import Judges

    judges: Judges = once((Judges, key, version), lambda: Judges(seen, version))
    return judges


def _seen(declared: Declaration) -> Iterable[Seen]:
    if declared.construct.released:
        return ()
    if contents := declared.delivery.contents:
        return map(Seen, (*contents.crds, *contents.judged))
    return [Seen(declared.edited_body(), is_partial=declared.intent.adopted)]


def _verdict(each: FinalObject, judges: Judges, sure: Judges | None) -> Iterator[Finding]:
    def said(by: Judges | None, body: JsonObject) -> list[Finding]:
        return list(by.verdict(body, each.traits, is_partial=each.intent.adopted)) if by else []

    declared = each.canonical.with_nulls()
    has_overrides = bool(each.overrides) and each.body != each.canonical.manifest
    body = each.body if has_overrides else declared
    for finding in (f for f in said(judges, body) if f.code != SKIPPED):
        if finding.severity == "warning":
            yield finding
        elif has_overrides and finding not in said(judges, declared):
            yield overridden(finding)
        elif sure is not judges and finding not in said(sure, body):
            yield as_warning(finding)
        else:
            yield finding


def _judge_release(
    stack: StackModel,
    final: FinalObject,
    preview: Preview,
    judges: Judges | None,
    sure: Judges | None,
) -> None:
    patches = patches_around(stack, final.construct)
    for each in (*preview.crds, *preview.judged):
        found = list(_team_findings(stack, final, each))
        if with_patches(each, patches, DocumentSet((), final.identity.namespace)) != each:
            message = "add_patches cannot reach a release's objects. Use its values, or HelmChart."
            found.append(Finding.harm((), message, "patch-not-applied"))
        for finding in judges.verdict(each, known_traits(each)) if judges else ():
            # Helm sends an unknown field in a way that the server only warns of.
            is_sure = (
                sure is judges
                and finding.code != "unknown-field"
                and preview.is_sure_of(each, finding.path)
            )
            found += (
                [] if finding.code == SKIPPED else [finding if is_sure else as_warning(finding)]
            )
        report(final.construct, (locate(f.about(str(Identity.of(each))), each) for f in found))


def _team_findings(stack: StackModel, final: FinalObject, body: JsonObject) -> Iterator[Finding]:
    for rule in dict.fromkeys(each.rule for each in around(stack, final.construct, ScopedRule)):
        exemptions = (e for e in around(stack, final.construct, Exemption) if e.rule == rule)
        if not any(names(each.select or "*", Identity.of(body), body) for each in exemptions):
            yield from findings_of(rule, body)
