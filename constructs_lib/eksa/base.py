"""What management and workload clusters have in common."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

from constructs_lib.eksa import edits, packages
from constructs_lib.eksa.config import ClusterConfig
from constructs_lib.eksa.preconditions import (
    exists_before_encryption,
    image_alarm,
    keeps_live_groups,
)
from constructs_lib.eksa.readiness import ClusterWait, Readiness
from constructs_lib.eksa.shared import (
    SharedConfig,
    check_shared_configs,
    forget_external,
    shared_config,
)
from constructs_lib.errors import ConfigError, Finding, did_you_mean
from constructs_lib.kinds.eksa.config import controller_warnings
from constructs_lib.kinds.eksa.facts import PACKAGES_GROUP, WORKER_GROUPS, is_paused
from constructs_lib.kinds.eksa.machines import kept_images
from constructs_lib.kinds.eksa.node import Node
from constructs_lib.kinds.eksa.references import ClusterView
from constructs_lib.kinds.eksa.traits import worker_group_part
from constructs_lib.kubernetes.declaration import Declaration
from constructs_lib.kubernetes.intent import check_switches
from constructs_lib.kubernetes.manifest import Manifest
from constructs_lib.kubernetes.providers.base import connection_of
from constructs_lib.objects import Identity
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import JsonObject, copied, listed
from constructs_lib.terraform.blocks import removed
from constructs_lib.terraform.dependencies import Dependencies, address_of, depend
from constructs_lib.terraform.engine import Construct, IConstruct, framework
from constructs_lib.terraform.logical_ids import child_logical_id
from constructs_lib.terraform.model import Extension, Inherited, StackModel, errors_at
from constructs_lib.terraform.resources import providers_by_key
from constructs_lib.terraform.secrets import require_token
from constructs_lib.terraform.state.moves import declare_move, parse_origin
from constructs_lib.terraform.warnings import is_lowered, report


class BaseCluster(Construct):
    """An EKS Anywhere cluster: its Cluster object, its configs, and the wait for it.

    Use one of the subclasses.
    """

    name: str
    """The Cluster's name."""
    namespace: str
    """The Cluster's namespace, on the management cluster."""
    manifest: Manifest
    """The resource of the Cluster object."""

    def __init__(
        self,
        scope: Construct,
        id: str,
        config: ClusterConfig,
        *,
        manager: "BaseCluster | None",
        manager_name: str,
        findings: Iterable[Finding],
        adopt: bool,
        protect: bool | None,
        wait: bool | Readiness,
        drop_worker_groups: str | Sequence[str],
        external: str | Sequence[str],
        create: str | Sequence[str],
        license_token: str | None,
        provider: framework.TerraformProvider | None,
        depends_on: Dependencies,
        moved_from: str | None,
    ) -> None:
        with errors_at(scope, id):
            stack = StackModel.of(scope)
            check_switches(adopt=adopt, protect=protect)
        adopt, protect, provider = stack.options_in(scope, adopt, protect, provider)
        self._config, self._manager, self._adopted = config, manager, adopt
        self._provider, self._manager_name = provider, manager_name
        self._packages: dict[str, Manifest] = {}
        self._upgraded: set[Identity] = set()
        self._needs_autoscaler = False
        drop, create = listed(drop_worker_groups), listed(create)
        with errors_at(scope, id):
            origin = parse_origin(scope, moved_from)
            require_token("license_token", license_token)
            if license_token and isinstance(config.spec.value, dict):
                config.spec.value["licenseToken"] = license_token
            self._elsewhere, problems = self._objects_elsewhere(listed(external))
            self._external = {each for each in self._elsewhere if each.name in listed(external)}
            problems += [*findings, *self._clashes(), *self._check_options(wait, drop, create)]
            canonical, warnings = config.check(
                adopted=adopt, elsewhere=self._elsewhere, more=problems
            )
        super().__init__(scope, id)
        declare_move(self, origin)
        stack.pass_on(self, Inherited())
        self._as_given = config.view()
        cluster = canonical.pop(config.cluster.identity)
        self.name, self.namespace = cluster.identity.name, cluster.identity.namespace
        self._configs: dict[Identity, SharedConfig] = {}
        with errors_at(self):
            for identity, each in canonical.items():
                shared = shared_config(
                    self, each, manager_name=manager_name, manager=manager, provider=provider
                )
                # A created config needs no guard: it cannot go while a protected Cluster uses it.
                adopted = adopt and identity.name not in create
                shared.join(self, each, adopted, protect is not False if adopted else None)
                self._configs[identity] = shared
            later = [c for c in self._configs.values() if c.identity.group == PACKAGES_GROUP]
            self.manifest = Manifest(
                self,
                "cluster",
                cluster,
                provider=provider,
                adopt=adopt,
                protect=protect,
                depends_on=[c for c in (*self._configs.values(), manager) if c and c not in later],
            )
            if any(c.provider_key != self.manifest.provider_key for c in self._configs.values()):
                raise ConfigError(
                    f'another cluster of "{manager_name}" in this stack uses another provider. '
                    "Pass the same one, or give each management cluster a stack of its own."
                )
            depend(self, depends_on)
        self._add_preconditions(drop)
        self.manifest.amend(dropped_parts=tuple(map(worker_group_part, drop)))
        self._waits = bool(wait) and not is_paused(Node(self.manifest.body))
        if self._waits:
            readiness = wait if isinstance(wait, Readiness) else Readiness()
            self.manifest.amend(wait=ClusterWait(readiness, self.namespace, self._view))
        for config_object in later:
            self._after_cluster(config_object, compare_config=False)
        report(self, [*warnings, *self._secret_warnings()])
        stack.add(self, _CLUSTERS)

    def scale(self, group: str, count: int | float, *, stop_autoscaling: bool = False) -> Self:
        """Set the number of nodes in a worker group, or in `control-plane` or `etcd`.

        Args:
            stop_autoscaling: Fix the size of a group that the config autoscales. Default:
                scaling such a group is an error, because the count would have no effect.
        """
        return self._edit(lambda: edits.scale(self._config, group, count, stop_autoscaling))

    def autoscale(
        self,
        group: str,
        *,
        min_count: int | float,
        max_count: int | float,
        install: bool | None = None,
    ) -> Self:
        """Let the cluster autoscaler size a worker group.

        Args:
            install: True installs its package on the management cluster, and False says that it
                is there. Default: a warning that it is needed.
        """
        with errors_at(self):
            check_switches(install=install)
        self._edit(lambda: edits.autoscale(self._config, group, min_count, max_count))
        self._needs_autoscaler |= install is None
        if install and "autoscaler" not in self._packages:
            self._add_package("autoscaler", packages.autoscaler(self.name, self._manager_name))
        return self

    def add_package(
        self,
        package: str,
        *,
        config: Mapping[str, Any] | None = None,
        target_namespace: str | None = None,
        version: str | None = None,
        name: str | None = None,
        adopt: bool = False,
        protect: bool | None = None,
        depends_on: Dependencies = (),
    ) -> Manifest:
        """Install a curated package, such as `harbor`. Deleting it from the code uninstalls it.

        Unless the cluster has `wait=False`, a deploy waits for an active bundle before it, and
        then until it is installed.

        Args:
            config: The chart's values, which may be tokens. Default: the chart's own.
            target_namespace: On this cluster. It must exist, and cannot change. Default: the
                chart's, or else `default`.
            version: One in the active bundle. Default: the bundle's own.
            name: Of the Package and its Helm release. Default: the package's.
            adopt: As on `Manifest`, and so is `protect`.
        """
        id = f"package-{name or package}"
        with errors_at(self, id):
            if id in self._packages or is_token(id):
                raise Finding(("name",), "must be literal, and no other package's.").as_error()
            if self.name == self._manager_name and package in packages.WORKLOAD_ONLY:
                raise ConfigError(f"{package} is for workload clusters only.")
            manifest = packages.package(
                self.name,
                name or package,
                package,
                version=version,
                config=config,
                target_namespace=target_namespace,
            )
        return self._add_package(id, manifest, adopt=adopt, protect=protect, depends_on=depends_on)

    def upgrade(
        self,
        kubernetes_version: str | None = None,
        *,
        image: str | Mapping[str, str] | None = None,
        eksa_version: str | None = None,
        group: str | None = None,
    ) -> Self:
        """Set the Kubernetes version, one minor version at a time. What is left out stays.

        Args:
            image: The template, image name, AMI or image URL for the nodes that get the version;
                or one for each machine config, by its name. A machine config that other clusters
                share is copied first, as `<its name>-<this cluster's>`.
            eksa_version: The EKS Anywhere version. A management cluster's is upgraded by eksctl.
            group: Set this worker group's own version. Default: the cluster's is set, which
                every group without one of its own follows.
        """
        return self._edit(
            lambda: edits.upgrade(self._config, kubernetes_version, eksa_version, group, image)
        )

    def config_manifest(self, kind: str, name: str) -> Manifest:
        """The resource of one of the cluster's configs."""
        configs = {f"{each.kind} {each.name}": c for each, c in self._configs.items()}
        if (wanted := f"{kind} {name}") not in configs:
            message = f"the config has no {wanted}.{did_you_mean(wanted, configs)}"
            raise ConfigError(message).within(self.node.path)
        return configs[wanted]

    def release(self) -> None:
        """Stop managing the cluster without deleting it. Once deployed, delete it from the code."""
        if self.manifest.released:
            return
        for manifest in (self.manifest, *self._packages.values()):
            manifest.release()
        for config in self._configs.values():
            config.leave(self)

    def completion(self) -> Iterable[IConstruct]:
        """What `depends_on=[cluster]` waits for."""
        return [self.manifest]

    def _edit(self, change: Callable[[], None]) -> Self:
        entries = self._config.entries
        before = [copied(entry.declared) for entry in entries]
        try:
            with errors_at(self):
                change()
                changed = [
                    (entry, self._config.prepare(entry, adopted=self._adopted))
                    for entry, was in zip(entries, before, strict=True)
                    if entry.declared != was
                ]
        except ConfigError:
            for entry, was in zip(entries, before, strict=True):
                entry.declared = was
            raise
        for entry, canonical in changed:
            if entry is self._config.cluster:
                self.manifest.update(canonical)
            else:
                self._configs[canonical.identity].update(canonical)
                self._configs[canonical.identity].declarations[self] = canonical
                self._upgraded.add(canonical.identity)
        return self

    def _take_own_copy(self, identity: Identity) -> None:
        name = f"{identity.name}-{self.name}"
        edits.rename_machine_config(self._config, identity, name)
        self._configs.pop(identity).part_with(self)
        (entry,) = (e for e in self._config.entries if e.identity == identity._replace(name=name))
        canonical = self._config.prepare(entry, adopted=False)
        copy = shared_config(
            self,
            canonical,
            manager_name=self._manager_name,
            manager=self._manager,
            provider=self._provider,
        )
        copy.join(self, canonical, False, None)
        self._configs[entry.identity] = copy
        self.manifest.update(self._config.prepare(self._config.cluster, adopted=self._adopted))
        depend(self.manifest, copy)

    def _add_package(self, id: str, manifest: JsonObject, **options: Any) -> Manifest:
        self._packages[id] = added = Manifest(
            self, id, manifest, provider=self._provider, **options
        )
        self._after_cluster(added, compare_config=not added.adopted)
        return added

    def _after_cluster(self, manifest: Manifest, *, compare_config: bool) -> None:
        depend(manifest, self.completion())
        if self._waits and manifest.identity.kind == "Package":
            packages.await_bundle_and_installation(
                manifest, self._manager_name, compare_config=compare_config
            )

    def _autoscaler_warnings(self) -> Iterator[Finding]:
        declared = (each.edited_body() for each in StackModel.of(self).app.of_class(Declaration))
        if self._needs_autoscaler and not any(packages.autoscales(b, self.name) for b in declared):
            message = (
                "autoscale() has no effect until the cluster autoscaler runs. Pass install=True, "
                "or install=False if it is installed already."
            )
            yield Finding.warning((), message, "eksa-autoscaler")

    def _declared(self) -> list[JsonObject]:
        return [entry.declared for entry in self._config.entries]

    def _view(self) -> ClusterView:
        return self._config.view(self._manager._declared() if self._manager else ())

    def _objects_elsewhere(self, external: list[str]) -> tuple[list[Identity], list[Finding]]:
        """What the config may refer to without declaring it, and the mistakes in `external`."""
        view = self._config.view()
        lacking = [each.target for each in view.references() if each.target not in view.objects]
        known = [target for target in lacking if target.name in external]
        problems = [
            Finding(("external",), f'"{name}" is nothing that the config refers to and lacks.')
            for name in external
            if all(target.name != name for target in known)
        ]
        if self._manager:
            known += [each.target for each in self._manager._view().references()]
            known += [entry.identity for entry in self._manager._config.entries]
        return known, problems

    def _clashes(self) -> Iterator[Finding]:
        if not self._manager:
            return
        taken = {entry.identity for entry in self._manager._config.entries}
        taken |= {each.target for each in self._manager._view().references()}
        for entry in self._config.entries:
            is_cluster = entry is self._config.cluster
            if entry.identity in taken or (
                is_cluster and entry.identity.name == self._manager.name
            ):
                fix = "" if is_cluster else ", or take it out of this config to use that one"
                message = f"the management cluster has an object of this name. Rename it{fix}."
                yield entry.place(Finding(("metadata", "name"), message, code="eksa-name-clash"))

    def _check_options(self, wait: object, drop: list[str], create: list[str]) -> Iterator[Finding]:
        if not isinstance(wait, bool | Readiness):
            yield Finding(("wait",), "must be True, False or a Readiness.")
        if create and not self._adopted:
            yield Finding(("create",), "is for adopted clusters. Remove it, or pass adopt=True.")
        groups = [group["name"].text for group in self._config.view().spec[WORKER_GROUPS]]
        for name in filter(groups.__contains__, drop):
            yield Finding(("drop_worker_groups",), f'"{name}" is in the config. Take it out there.')
        configs = [e.identity.name for e in self._config.entries if e is not self._config.cluster]
        for name in create:
            if name not in configs:
                message = f'the config has no object "{name}".{did_you_mean(name, configs)}'
                yield Finding(("create",), message)

    def _secret_warnings(self) -> Iterator[Finding]:
        entry, view = self._config.cluster, self._view()
        secret = view.datacenter["spec"]["identityRef"]["name"]
        identity = Identity("", "Secret", self.namespace, secret.text)
        if secret.text and not self._adopted and identity not in self._configs:
            message = f"the controller waits for {identity}, which the config lacks."
            yield entry.place(view.spec["datacenterRef"].warning(message, "snow-secret"))

    def _add_preconditions(self, drop: list[str]) -> None:
        cluster = Node(self.manifest.body)
        encrypted = cluster["spec"]["etcdEncryption"].present and not is_paused(cluster)
        if not self._adopted and not encrypted:
            return
        live = self.manifest.lookup("before", after_apply=False)
        if self._adopted:
            condition = keeps_live_groups(address_of(live), self.manifest.body, drop)
        else:
            condition = exists_before_encryption(address_of(live))
        self.manifest.set_arguments({"lifecycle.precondition": [condition]})

    def _why_it_cannot_wait(self) -> Iterator[Finding]:
        provider = providers_by_key(self).get(self.manifest.provider_key) if self._waits else None
        if provider and not connection_of(provider):
            message = (
                f"cannot tell how {provider.node.path} reaches its cluster. "
                "Use one of constructs_lib's providers, or pass wait=False."
            )
            yield Finding(("wait",), message)


def _managed(stack: StackModel) -> list[BaseCluster]:
    return [each for each in stack.of_class(BaseCluster) if not each.manifest.released]


def _blocks(stack: StackModel) -> Iterator[JsonObject]:
    for each in (each for each in _managed(stack) if not is_lowered(each, "eksa-same-image")):
        yield from image_alarm(each.manifest, each._config.view())
    for each in (each for each in stack.of_class(BaseCluster) if each._waits):
        # Up to format 3, each wait was a resource.
        yield removed(f"terraform_data.{child_logical_id(each, 'ready')}")


def _settle_configs(stack: StackModel) -> None:
    """Only now is it known who declares a config, and whether all its users got the same image."""
    users: dict[SharedConfig, list[BaseCluster]] = {}
    for cluster in _managed(stack):
        forget_external(cluster.manifest, cluster._manager_name, cluster._external)
        for config in cluster._configs.values():
            users.setdefault(config, []).append(cluster)
    for config, clusters in users.items():
        if config.identity.kind.endswith("MachineConfig"):
            _copy_for_upgraded(config, clusters)


def _check_clusters(stack: StackModel) -> None:
    """Also against their management cluster, which may be in any stack."""
    check_shared_configs(stack)
    for cluster in _managed(stack):
        report(cluster, cluster._why_it_cannot_wait())
        report(cluster, cluster._autoscaler_warnings())
        kept = kept_images(cluster._as_given, cluster._config.view())
        report(cluster, (replace(each, lowerable=True, is_harm=True) for each in kept))
        if cluster._manager:
            theirs = cluster._manager._declared()
            own = [cluster.manifest, *cluster._configs.values()]
            for index, finding in controller_warnings([*theirs, *(m.body for m in own)]):
                if index >= len(theirs):
                    manifest = own[index - len(theirs)]
                    report(manifest, [finding.about(str(manifest.identity))])


_CLUSTERS = Extension(
    edit=_settle_configs,
    check=_check_clusters,
    render=_blocks,
)


def _copy_for_upgraded(config: SharedConfig, clusters: list[BaseCluster]) -> None:
    """The config stays with the clusters that are furthest behind."""

    def progress(cluster: BaseCluster) -> tuple[bool, str, str]:
        version = cluster._config.spec["kubernetesVersion"].text
        return config.identity in cluster._upgraded, version, cluster.name

    kept = config.declarations[min(clusters, key=progress)].manifest
    for cluster in clusters:
        if progress(cluster)[0] and config.declarations[cluster].manifest != kept:
            with errors_at(cluster):
                cluster._take_own_copy(config.identity)
