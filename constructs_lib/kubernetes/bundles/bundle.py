"""Any YAML that kubectl applies, as one `Manifest` for each object."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import TypedDict

from constructs_lib.admission.patches import Patch
from constructs_lib.admission.selectors import Selector, as_selectors, matching, spell
from constructs_lib.errors import ConfigError, Finding, raise_errors
from constructs_lib.kinds.builtin.layers import CRD, defined_kind
from constructs_lib.kinds.document_set import Declared, DocumentSet
from constructs_lib.kubernetes.bundles.members import (
    Member,
    ObjectOptions,
    Part,
    Selection,
)
from constructs_lib.kubernetes.bundles.order import Stage, has_generated_name
from constructs_lib.kubernetes.bundles.sources import (
    BundleSource,
    Download,
    gather,
    naming_the_right_construct,
)
from constructs_lib.kubernetes.manifest import Manifest
from constructs_lib.kubernetes.providers.base import default_provider, delivery_of
from constructs_lib.kubernetes.synth.addresses import id_in_bundle
from constructs_lib.kubernetes.synth.clusters import crds_so_far
from constructs_lib.kubernetes.synth.passes import synthesized
from constructs_lib.kubernetes.synth.scoped import patches_around
from constructs_lib.objects import Identity
from constructs_lib.objects.metadata import is_dns_label
from constructs_lib.objects.values import dig
from constructs_lib.terraform.dependencies import Dependencies, as_list, depend
from constructs_lib.terraform.engine import Construct, IConstruct, framework
from constructs_lib.terraform.model import Inherited, errors_at, in_same_stack
from constructs_lib.terraform.resources import Resource
from constructs_lib.terraform.state.moves import declare_move, parse_origin
from constructs_lib.terraform.warnings import report

_RBAC = "rbac.authorization.k8s.io"


class BundleOptions(TypedDict, total=False):
    """The options that `HelmChart` and `Kustomization` have from `Bundle`."""

    part: Part
    provider: framework.TerraformProvider | None
    select: Selector | Iterable[Selector] | None
    exclude: Selector | Iterable[Selector]
    patches: Mapping[Selector, Patch] | None
    options: Mapping[Selector, ObjectOptions] | None
    adopt: bool
    protect: bool | None
    force_conflicts: bool | None
    depends_on: Dependencies
    moved_from: str | None


class Bundle(Construct):
    """Many objects from YAML or JSON, checked at synth and applied in a working order.

    An object's Terraform address does not depend on its place in the source, so the source can
    be reordered, edited and split freely. A selector is `Kind`, `Kind/name`, `Kind/namespace/name`
    (each part may have `*`), or a function of the object's dict.

    Args:
        source: A file, a folder, a glob, a URL, the text itself, an object, or a list of these.
        part: `crds` or `objects` (all the rest), to split a CRD and objects of its kind over
            the two stacks that `KubernetesProvider` needs. Default: everything.
        namespace: For namespaced objects that name none. Default: `default`.
        provider: As on `Manifest`.
        select: Keep only the objects that these selectors name. Default: all are kept.
        exclude: Leave out the objects that these selectors name.
        patches: For each selector, fields to merge in or a function that edits the dict.
        options: For each selector, options of `Manifest`. Later entries win.
        adopt: Take over objects that all exist already. Default: they are created.
        protect: As on `Manifest`, for every object.
        force_conflicts: As on `Manifest`, for every object.
        sha256: The digest of the URL's content, or a dict of digests by URL. The file is then
            verified and cached. Default: every synth fetches it and warns.
        headers: For the URL's request, such as `Authorization`. They never reach the output.
        timeout: For fetching a URL. Default: 30 seconds.
        max_bytes: The most that a URL may send. Default: 128 MiB.
        depends_on: Resources, constructs or stacks to deploy first.
        moved_from: The bundle's former id, or its whole former path, such as `"stack/id"`.
    """

    def __init__(
        self,
        scope: Construct,
        id: str,
        source: BundleSource | Iterable[BundleSource],
        *,
        part: Part = "all",
        namespace: str | None = None,
        provider: framework.TerraformProvider | None = None,
        select: Selector | Iterable[Selector] | None = None,
        exclude: Selector | Iterable[Selector] = (),
        patches: Mapping[Selector, Patch] | None = None,
        options: Mapping[Selector, ObjectOptions] | None = None,
        adopt: bool = False,
        protect: bool | None = None,
        force_conflicts: bool | None = None,
        sha256: str | Mapping[str, str] | None = None,
        headers: Mapping[str, str] | None = None,
        timeout: timedelta | None = None,
        max_bytes: int | None = None,
        depends_on: Dependencies = (),
        moved_from: str | None = None,
    ) -> None:
        stack = synthesized(scope)
        with errors_at(scope, id), naming_the_right_construct(source):
            _check_options(namespace, adopt=adopt, protect=protect, force_conflicts=force_conflicts)
            adopt, protect, provider = stack.options_in(scope, adopt, protect, provider)
            dependencies = as_list(depends_on)
            origin = parse_origin(scope, moved_from)
            documents, warnings = gather(source, Download(sha256, headers, timeout, max_bytes))
            selection = Selection(
                part=part,
                select=None if select is None else as_selectors(select),
                exclude=as_selectors(exclude),
                patches=patches or {},
                inherited_patches=patches_around(stack, scope),
                options=options or {},
                defaults=ObjectOptions(
                    adopt=adopt, protect=protect, force_conflicts=force_conflicts
                ),
            )
            chosen = provider or default_provider(stack)
            crds = crds_so_far(stack, chosen)
            members = self._members(
                documents, lambda some: selection.members(some, DocumentSet(some, namespace, crds))
            )
            _refuse_objects_beside_their_crd(members, chosen)
        super().__init__(scope, id)
        stack.remember(self)
        stack.pass_on(self, Inherited())
        declare_move(self, origin)
        if not members:
            message = "part, select and exclude leave no object, so any that it had would go."
            warnings.append(Finding.harm((), message, "empty-bundle"))
        report(self, warnings)
        self._manifests = self._make_manifests(scope, members, namespace, provider)
        with errors_at(self):
            self._last = self._order(dependencies)

    @property
    def manifests(self) -> list[Manifest]:
        """The construct of every object, in the order of the source."""
        return list(self._manifests.values())

    def find(self, selector: Selector) -> Manifest:
        """The construct of the one object that `selector` names, such as `Deployment/web`."""
        manifests = self.manifests
        with errors_at(self):
            indexes = matching(selector, [(m.identity, m.body) for m in manifests], "find")
            if len(indexes) != 1:
                names = "".join(f", {spell(manifests[index].identity)}" for index in indexes[:5])
                raise ConfigError(
                    f"find: needs one object, and this matches {len(indexes)}{names}."
                )
        return manifests[indexes[0]]

    def release(self) -> None:
        """Stop managing every object without deleting any. Deploy that, then delete the bundle."""
        for manifest in self._manifests.values():
            manifest.release()

    def completion(self) -> list[IConstruct]:
        """What a construct that depends on this bundle waits for."""
        return self._last

    def _members(
        self, documents: Sequence[Declared], choose: Callable[[Sequence[Declared]], list[Member]]
    ) -> list[Member]:
        return choose(documents)

    def _make_manifests(
        self,
        scope: Construct,
        members: list[Member],
        namespace: str | None,
        provider: framework.TerraformProvider | None,
    ) -> dict[Identity, Manifest]:
        manifests: dict[Identity, Manifest] = {}
        errors: list[Finding] = []
        chosen = provider or default_provider(synthesized(self))
        for member in members:
            canonical, identity = member.canonical, member.canonical.identity
            try:
                if origin := parse_origin(scope, member.arguments.get("moved_from")):
                    member.arguments["moved_from"] = str(origin)
                delivery = delivery_of(chosen, identity)
                if namespace:
                    canonical = delivery.in_namespace(canonical, namespace)
                manifests[identity] = Manifest(
                    self, id_in_bundle(identity), canonical, provider=provider, **member.arguments
                )
            except ConfigError as error:
                errors += [member.canonical.place(replace(f, origin="")) for f in error.findings]
        if errors:
            raise ConfigError(*errors).within(self.node.path)
        return manifests

    def _order(self, dependencies: list[IConstruct]) -> list[IConstruct]:
        """Put a barrier before each stage: that plans far faster than an edge for every pair."""
        stages: dict[Stage, list[IConstruct]] = {}
        for manifest in self._manifests.values():
            stage = Stage.of(manifest.body)
            stages.setdefault(stage, []).append(manifest)
            # A layer has its barrier's address whether or not its objects are hooks.
            stages.setdefault(Stage.of_layer(stage.layer), [])
            if has_generated_name(manifest.identity):
                manifest.declaration.is_deleted_last = True
            if (role := self._role_of(manifest)) and Stage.of(role.body) <= stage:
                depend(manifest, role)
        before = [each for each in dependencies if in_same_stack(each, self)]
        depend(self, [each for each in dependencies if each not in before])
        for stage, manifests in sorted(stages.items()):
            if before:
                before = [Resource(self, stage.id, "terraform_data", {}, depends_on=before)]
                for each in manifests:
                    depend(each, before)
            before = [*before, *manifests]
        return before

    def _role_of(self, binding: Manifest) -> Manifest | None:
        """Only a cluster's administrator may bind a role that does not exist yet."""
        if binding.identity.group != _RBAC:
            return None
        kind, name = (dig(binding.body, "roleRef", field) for field in ("kind", "name"))
        namespace = binding.identity.namespace if kind == "Role" else ""
        return self._manifests.get(Identity(_RBAC, kind, namespace, name))


def _refuse_objects_beside_their_crd(
    members: list[Member], provider: framework.TerraformProvider | None
) -> None:
    created = {
        defined_kind(member.canonical.manifest)
        for member in members
        if member.canonical.identity[:2] == CRD and not member.arguments.get("adopt")
    }
    first = next((m.canonical for m in members if m.canonical.identity[:2] in created), None)
    if first:
        found = delivery_of(provider, first.identity).findings_beside_its_crd("in the same bundle")
        raise_errors(map(first.place, found))


def _check_options(namespace: str | None, **switches: object) -> None:
    if namespace is not None and not (isinstance(namespace, str) and is_dns_label(namespace)):
        message = "must be a literal name of at most 63 lower-case letters, digits and inner '-'."
        raise ConfigError(Finding(("namespace",), message))
    for name, value in switches.items():
        if not isinstance(value, bool | None):
            hint = f'options={{"Kind/name": ObjectOptions({name}=True)}}'
            raise ConfigError(Finding((name,), f"must be True or False. For one object: {hint}."))
