"""Wait for a cluster in a resource of its own, so that a timeout never taints the Cluster."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from datetime import timedelta

from constructs_lib.errors import ConfigError, Finding
from constructs_lib.kinds.eksa.facts import GROUP, WORKER_GROUPS, node_groups
from constructs_lib.kinds.eksa.references import ClusterView
from constructs_lib.kubernetes.checks.program import provisioner
from constructs_lib.kubernetes.checks.task import OwnTask
from constructs_lib.kubernetes.delivery.base import ref_of
from constructs_lib.kubernetes.manifest import Manifest
from constructs_lib.kubernetes.providers.kubernetes import connection_of
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.blocks import block_at
from constructs_lib.terraform.literals import Expression, hcl
from constructs_lib.terraform.model import StackModel
from constructs_lib.terraform.resources import Resource, providers_by_key
from constructs_lib.terraform.warnings import report

# The controller does not notice a change to these, so there would be nothing to wait for.
_UNWATCHED = ("SnowIPPool", "TinkerbellTemplateConfig")


@dataclass(frozen=True, kw_only=True)
class Readiness:
    """How a deploy waits for a cluster. Times are rounded up to whole seconds.

    Args:
        timeout: When to give up. Default: an hour.
        stable_for: How long the cluster must stay ready, because the condition lags behind a
            rollout that has just begun. Default: 20 seconds.
        tolerate_failure: How long the controller may report a failure, or the API server be out
            of reach. One is normal for a moment during an upgrade. Default: 10 minutes.
        interval: The time between two looks. Default: 5 seconds.
    """

    timeout: timedelta = timedelta(hours=1)
    stable_for: timedelta = timedelta(seconds=20)
    tolerate_failure: timedelta = timedelta(minutes=10)
    interval: timedelta = timedelta(seconds=5)

    def __post_init__(self) -> None:
        for name, time in asdict(self).items():
            if not isinstance(time, timedelta) or time < timedelta(0):
                raise ConfigError(f"Readiness: {name}: must be a timedelta that is not negative.")
            if not time and name in ("timeout", "interval"):
                raise ConfigError(f"Readiness: {name}: must be above zero.")


@dataclass(frozen=True)
class Waiter(OwnTask):
    """The resource that waits for one cluster."""

    resource: Resource
    readiness: Readiness
    cluster: Manifest
    configs: Iterable[Manifest]
    view: Callable[[], ClusterView]


def check_waiters(stack: StackModel, waiters: list[Waiter]) -> None:
    """A wait needs to reach the cluster."""
    providers = providers_by_key(stack.construct) if waiters else {}
    for waiter in waiters:
        provider = providers.get(waiter.cluster.provider_key)
        if provider and not connection_of(provider):
            message = (
                f"cannot tell how {provider.node.path} reaches its cluster. "
                "Use one of constructs_lib's providers, or pass wait=False."
            )
            report(waiter.resource, [Finding((), message)])


def waiter_blocks(stack: StackModel, waiters: list[Waiter]) -> Iterator[JsonObject]:
    """They are written at synth, when providers and edits are all there."""
    providers = providers_by_key(stack.construct) if waiters else {}
    for waiter in waiters:
        provider = providers.get(waiter.cluster.provider_key)
        if connection := provider and connection_of(provider):
            run = provisioner(
                "wait",
                {},
                connection=connection,
                environment=getattr(provider, "script_environment", {}),
                input=hcl({"waits": [_entry(waiter)]}),
            )
            yield block_at(waiter.resource.address, {**_triggers(waiter), "provisioner": [run]})


def _triggers(waiter: Waiter) -> JsonObject:
    watched = [waiter.cluster] + [
        config
        for config in waiter.configs
        if config.identity.group == GROUP
        and config.identity.kind not in _UNWATCHED
        and not config.released
    ]
    contents = dict(
        sorted((each.address, each.declaration.delivery.content(each.address)) for each in watched)
    )
    return {
        "input": {waiter.cluster.address: "the cluster to be ready"},
        # The hash outlasts an interrupted apply. The lifecycle rule also sees drift being undone.
        "triggers_replace": Expression(f"sha256(jsonencode([{', '.join(contents.values())}]))"),
        "lifecycle": {"ignore_changes": ["input"], "replace_triggered_by": list(contents)},
    }


def _entry(waiter: Waiter) -> JsonObject:
    """The program's input. The controller adds up the generations of the related configs."""
    view, ref = waiter.view(), ref_of(waiter.cluster.declaration.edited_body())
    targets = dict.fromkeys(reference.target for reference in view.references())
    return {
        "ref": ref,
        "related": [[f"{GROUP}/v1alpha1", each.kind, ref[2], each.name] for each in targets],
        "eksa": {"may_have_more_configs": _may_refer_to_more(view)},
        **{name: math.ceil(t.total_seconds()) for name, t in asdict(waiter.readiness).items()},
    }


def _may_refer_to_more(view: ClusterView) -> bool:
    """Whether a token, or a machine config that is declared elsewhere, can hide references."""
    spec = view.spec
    fields = [spec[WORKER_GROUPS][0], spec["identityProviderRefs"][0], spec["gitOpsRef"]]
    fields += [*spec["identityProviderRefs"], spec["datacenterRef"]]
    fields += [group["machineGroupRef"] for group in node_groups(spec)]
    for _, machine in view.machines():
        interfaces = machine["spec"]["network"]["directNetworkInterfaces"]
        fields += [machine["spec"]["templateRef"], interfaces[0]]
        fields += [interface["ipPoolRef"] for interface in interfaces]
    return any(field["kind"].unknown for field in fields) or any(
        target.kind in ("SnowMachineConfig", "TinkerbellMachineConfig")
        and target not in view.objects
        for _, _, target in view.references()
    )
