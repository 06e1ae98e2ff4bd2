"""When a cluster is ready."""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import timedelta

from constructs_lib.deploy.description import Criteria
from constructs_lib.deploy.objects import Ref
from constructs_lib.errors import ConfigError
from constructs_lib.kinds.eksa.facts import GROUP, WORKER_GROUPS, node_groups
from constructs_lib.kinds.eksa.references import ClusterView
from constructs_lib.kubernetes.wait import Wait
from constructs_lib.terraform.timeouts import Timeouts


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


class ClusterWait(Wait):
    """Until the controller has finished with a Cluster and its configs, as synth finds them."""

    def __init__(
        self, readiness: Readiness, namespace: str, view: Callable[[], ClusterView]
    ) -> None:
        super().__init__()
        self._readiness, self._namespace, self._view = readiness, namespace, view

    def criteria(self, timeouts: Timeouts | None, has_secrets: bool) -> Criteria:
        view = self._view()
        targets = dict.fromkeys(reference.target for reference in view.references())
        seconds = {
            name: math.ceil(t.total_seconds()) for name, t in asdict(self._readiness).items()
        }
        return Criteria(
            is_eksa_cluster=True,
            configs=[Ref(f"{GROUP}/v1alpha1", e.kind, self._namespace, e.name) for e in targets],
            may_have_more_configs=_may_refer_to_more(view),
            timeout=seconds["timeout"],
            stable_for=seconds["stable_for"],
            tolerate_failure=seconds["tolerate_failure"],
            interval=seconds["interval"],
        )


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
