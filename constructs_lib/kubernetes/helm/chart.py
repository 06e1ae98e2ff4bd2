"""A Helm chart as a bundle."""

import hashlib
import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Unpack

from constructs_lib.charts.helm import Request
from constructs_lib.charts.hooks import HOOK, hook_events, is_kept
from constructs_lib.charts.placeholders import Placeholders
from constructs_lib.charts.renderings import Place, Renderings, differing
from constructs_lib.charts.sources import locate_chart
from constructs_lib.charts.values import Values, layers_of
from constructs_lib.errors import ConfigError, FieldPath, Finding, format_path, raise_errors
from constructs_lib.kinds.builtin.versions import FACT
from constructs_lib.kinds.document_set import Declared, DocumentSet
from constructs_lib.kubernetes.bundles.bundle import Bundle, BundleOptions
from constructs_lib.kubernetes.bundles.members import Member
from constructs_lib.kubernetes.bundles.order import Stage, runs_once
from constructs_lib.kubernetes.delivery.base import digest_of
from constructs_lib.kubernetes.helm.shared import helm_of
from constructs_lib.kubernetes.settings import StackSettings
from constructs_lib.kubernetes.wait import Wait
from constructs_lib.objects import Document, Identity
from constructs_lib.objects.documents import locate
from constructs_lib.objects.values import copied, dig, listed, put
from constructs_lib.terraform.engine import Construct
from constructs_lib.terraform.literals import Expression, hcl
from constructs_lib.terraform.model import StackModel, errors_at
from constructs_lib.terraform.resources import Resource
from constructs_lib.terraform.warnings import report

_CHECKSUM = re.compile("[0-9a-f]{8,}")
_FINISHED = {
    "Job": Wait(conditions={"Complete": "True"}, gives_up_on="Failed"),
    "Pod": Wait.for_fields({"status.phase": "^Succeeded$"}),
}
_UNSTABLE = (
    "the chart renders this differently each time, so each deploy would change it: {}. Set it "
    "through the chart's values or with patches=, or use HelmRelease, with which a chart can look "
    "up what it generated before."
)
_TRANSFORMED = (
    "the chart computes this from a token, whose value is not known at synth: {}. Pass a literal "
    "in values, replace the field with patches=, or use HelmRelease."
)
_NOT_A_PLACEHOLDER = (
    "a template would branch or loop on it, so it cannot be a token. Text and numbers can: use a "
    "variable's string_value or number_value. HelmRelease takes any token."
)


class HelmChart(Bundle):
    """What `helm template` makes of a chart at synth. Terraform owns the objects, not Helm.

    Install and upgrade hooks run before or after the rest, by weight, and again whenever anything
    in the chart's output changes. Test, delete and rollback hooks are left out.

    Args:
        chart: A folder, an archive, an `oci://` reference, or a name in `repo`.
        release: What templates see as the release's name. Default: `id`.
        namespace: The release's, and that of objects that name none. Default: `default`.
        create_namespace: Add that Namespace. Default: it must exist, or be in the stack.
        values: A dict, a file, or a list of those, of which later ones win. Text and numbers in
            a dict may be tokens. Default: the chart's own.
        repo: The URL of a chart repository. Default: none.
        version: The exact version, which a remote chart needs. It is then cached.
        sha256: The digest of the chart's archive. Default: it is not checked.
        kubernetes_version: What templates see as the cluster's. Default: the stack's declared
            one, or else Helm's own.
        api_versions: More that templates see as served, such as `monitoring.coreos.com/v1`.
            Default: that version's built-in kinds.
        options: Those of `Bundle`.
    """

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        chart: str | os.PathLike[str],
        release: str | None = None,
        namespace: str | None = None,
        create_namespace: bool = False,
        values: Values | Sequence[Values] = (),
        repo: str | None = None,
        version: str | None = None,
        sha256: str | None = None,
        kubernetes_version: str | None = None,
        api_versions: str | Sequence[str] = (),
        **options: Unpack[BundleOptions],
    ) -> None:
        stack = StackModel.of(scope)
        with errors_at(scope, id):
            request = Request(
                chart=locate_chart(chart, repo=repo, version=version, sha256=sha256),
                release=release or id,
                namespace=namespace or "default",
                kubernetes_version=kubernetes_version
                or stack.single(StackSettings).facts.get(FACT),
                api_versions=tuple(listed(api_versions)),
            )
            layers, placeholders = layers_of(values), Placeholders()
            for layer in layers:
                placeholders.layer_text(layer)
            raise_errors(
                Finding(("values", *path), _NOT_A_PLACEHOLDER) for path in placeholders.left_out
            )
            rendered = Renderings(helm_of(stack), request, layers)
            alias = getattr(
                stack.options_in(scope, provider=options.get("provider"))[2], "alias", ""
            )
            checksums = _checksums(rendered, f"{alias or ''} {request.namespace}")
        warnings = list(rendered.warnings)
        self._renderings = [
            _one_of_each(_with_marks(each, checksums), request.namespace, warnings)
            for each in (rendered.first, rendered.again, rendered.varied)
        ]
        own = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}}
        is_missing = Identity.of(own) not in (
            Identity.of(d)._replace(namespace="") for d in rendered.first
        )
        self._beside: list[Declared] = (
            [own] if create_namespace and namespace and is_missing else []
        )
        super().__init__(
            scope, id, [*self._beside, *self._renderings[0]], namespace=namespace, **options
        )
        report(self, warnings)
        self._make_marks(checksums)
        self._run_hooks_with_each_release()

    def _members(
        self, documents: Sequence[Declared], choose: Callable[[Sequence[Declared]], list[Member]]
    ) -> list[Member]:
        members, (first, again, varied) = choose(documents), self._renderings

        def differences(rendering: list[Document]) -> list[set[FieldPath]]:
            """After the user's patches, which may well have replaced what differs."""
            theirs = members if rendering == first else choose([*self._beside, *rendering])
            if len(theirs) != len(members):
                raise ConfigError("the chart renders other objects each time, or for each token.")
            return [
                differing(a.canonical.manifest, b.canonical.manifest)
                for a, b in zip(members, theirs, strict=True)
            ]

        unstable = differences(again)
        transformed = unstable if varied == again else differences(varied)
        errors = []
        for member, random, changed in zip(members, unstable, transformed, strict=True):
            if computed := changed - random:
                errors.append(
                    member.canonical.place(Finding((), _TRANSFORMED.format(_listed(computed))))
                )
            _finish(member, random)
        raise_errors(errors)
        return members

    def _make_marks(self, checksums: Sequence["_Checksum"]) -> None:
        bodies = repr([each.body for each in self.manifests]) if checksums else ""
        for each in {each.name: each for each in checksums if each.mark in bodies}.values():
            trigger = Expression(f"sensitive(sha256(jsonencode({hcl(each.inputs)})))")
            mark = Resource(self, each.name, "terraform_data", {"triggers_replace": trigger})
            mark.override_logical_id(each.name)

    def _run_hooks_with_each_release(self) -> None:
        if hooks := [m for m in self.manifests if Stage.of(m.body).is_hook and runs_once(m.body)]:
            digest = digest_of([each.body for each in self.manifests])
            if isinstance(digest, Expression):
                digest = Expression(f"sensitive({digest.code})")
            for hook in hooks:
                hook.amend(replaced_with=digest)


@dataclass(frozen=True)
class _Checksum:
    """An annotation by which a chart rolls its pods, over something that has tokens in it.

    A digest would let whoever can read the workload test guesses at a secret. So it becomes the id
    of a resource, which is random, and is new whenever the digest would be.
    """

    place: Place
    name: str
    mark: str
    inputs: list[object]


def _checksums(rendered: Renderings, where: str) -> list[_Checksum]:
    found = []
    for (index, path), tokens in sorted(rendered.computed.items(), key=repr):
        document = rendered.first[index]
        if path[-2:-1] == ("annotations",) and _CHECKSUM.fullmatch(str(dig(document, *path))):
            key = f"{where} {Identity.of(document)} {format_path(path)}"
            name = f"content_of_checksum_{hashlib.sha256(key.encode()).hexdigest()[:12]}"
            mark = Expression(f"terraform_data.{name}.id").as_token()
            found.append(_Checksum((index, path), name, mark, [dig(document, *path), *tokens]))
    return found


def _with_marks(documents: list[Document], checksums: Sequence[_Checksum]) -> list[Document]:
    marked = list(documents)
    for each in checksums:
        index, path = each.place
        marked[index] = marked[index].with_fields(copied(marked[index]))
        put(marked[index], path, each.mark)
    return marked


def _one_of_each(
    documents: list[Document], namespace: str, warnings: list[Finding]
) -> list[Document]:
    """The last of an object's copies. With a hook among them, it is there from the hook's turn."""
    document_set, kept = DocumentSet(documents, namespace), dict[object, Document]()
    for each in documents:
        identity = document_set.identity(each)
        earlier = kept.setdefault(identity if identity.name else id(each), each)
        if earlier == each:
            continue
        plain, hook = sorted((earlier, each), key=lambda one: bool(hook_events(one)))
        if hook_events(hook) and not hook_events(plain):
            kept[identity] = _as_early_as(hook, plain)
        else:
            kept[identity], message = each, "the chart has it twice. The last one counts."
            warning = Finding.warning((), message, "repeated-in-chart").about(str(identity))
            warnings.append(locate(warning, each))
    return list(kept.values())


def _as_early_as(hook: Document, plain: Document) -> Document:
    if not any(event.startswith("pre-") for event in hook_events(hook)):
        return plain
    own = {k: v for k, v in hook["metadata"]["annotations"].items() if k.startswith(HOOK[-1])}
    annotations = {**(plain["metadata"].get("annotations") or {}), **own}
    return plain.with_fields(
        {**plain, "metadata": {**plain["metadata"], "annotations": annotations}}
    )


def _listed(paths: set[FieldPath]) -> str:
    return ", ".join(sorted(format_path(path) or "some fields" for path in paths))


def _finish(member: Member, unstable: set[FieldPath]) -> None:
    """Give an object what Helm's annotations on it ask for, and its warnings."""
    canonical, manifest = member.canonical, member.canonical.manifest
    warnings = list(canonical.warnings)
    if is_kept(manifest):
        member.arguments.setdefault("protect", True)
    if Stage.of(manifest).is_hook and runs_once(manifest):
        member.arguments.setdefault("wait", _FINISHED[manifest["kind"]])
        warnings = [each for each in warnings if each.code != "job-ttl"]
        warnings += map(canonical.place, _occasions(manifest))
    if unstable:
        message = _UNSTABLE.format(_listed(unstable))
        # A chart may well mean a random annotation, which rolls its pods.
        is_meant = all(path[-2:-1] == ("annotations",) for path in unstable)
        finding = (Finding.warning if is_meant else Finding.harm)((), message, "unstable-chart")
        warnings.append(canonical.place(finding))
    member.canonical = replace(canonical, warnings=tuple(warnings))


def _occasions(hook: Declared) -> Iterator[Finding]:
    occasions = {event.partition("-")[2] for event in hook_events(hook)} & {"install", "upgrade"}
    if len(occasions) == 1:
        message = (
            f"Helm runs it only at an {occasions.pop()}. Here it runs at the first deploy and at "
            "each change. Exclude it if it cannot."
        )
        yield Finding.warning(HOOK, message, "helm-hook")
