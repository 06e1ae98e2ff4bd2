"""ASMAdaptiveConcurrency: limit concurrent requests by the latency that a service shows."""

from typing import Literal

from constructs_lib.kinds.asm.models.shared import GROUP, Percent, Selector, V1OrV1Beta1
from constructs_lib.kinds.asm.traits import AsmTraits
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Duration, Int32
from constructs_lib.objects.model import Model


class ConcurrencyLimitParams(Model):
    """The highest limit, and how often the limit is worked out."""

    max_concurrency_limit: Int32 | None = None
    concurrency_update_interval: Duration | None = None


class MinRttCalcParams(Model):
    """How the latency without load is measured."""

    interval: Duration | None = None
    request_count: Int32 | None = None
    min_concurrency: Int32 | None = None
    jitter: Percent | None = None
    buffer: Percent | None = None


class ASMAdaptiveConcurrencySpec(Model):
    """The workloads to protect, and how."""

    workload_selector: Selector | None = None
    sample_aggregate_percentile: Percent | None = None
    concurrency_limit_params: ConcurrencyLimitParams | None = None
    min_rtt_calc_params: MinRttCalcParams | None = None


class ASMAdaptiveConcurrency(Kind):
    """Adapts a limit on concurrent requests. Namespaced."""

    traits = AsmTraits(
        group=GROUP,
        kind="ASMAdaptiveConcurrency",
        namespaced=True,
        plural="asmadaptiveconcurrencies",
        versions=("v1", "v1beta1"),
    )

    api_version: V1OrV1Beta1 = "istio.alibabacloud.com/v1"
    kind: Literal["ASMAdaptiveConcurrency"] = "ASMAdaptiveConcurrency"
    spec: ASMAdaptiveConcurrencySpec | None = None
