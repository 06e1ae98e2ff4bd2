# Generated from the API server's OpenAPI by `make generate`. Do not edit.
"""A built-in kind and its parts."""

from typing import Annotated, Any, Literal

from pydantic import Field

from constructs_lib.kinds.builtin.typed import BuiltinKind, traits_of
from constructs_lib.kinds.k8s.models.pod import PodTemplateSpec
from constructs_lib.kinds.k8s.models.shared import LabelSelector
from constructs_lib.objects.fields import Bool, Choice, Int
from constructs_lib.objects.model import Model


class PodFailurePolicyOnExitCodesRequirement(Model):
    """`batch.v1.PodFailurePolicyOnExitCodesRequirement`."""

    container_name: Annotated[str | None, Field(alias="containerName")] = None
    operator: Choice[Literal["In", "NotIn"]]
    values: list[Int]


class PodFailurePolicyOnPodConditionsPattern(Model):
    """`batch.v1.PodFailurePolicyOnPodConditionsPattern`."""

    status: str | None = None
    type: str


class PodFailurePolicyRule(Model):
    """`batch.v1.PodFailurePolicyRule`."""

    action: Choice[Literal["Count", "FailIndex", "FailJob", "Ignore"]]
    on_exit_codes: Annotated[
        PodFailurePolicyOnExitCodesRequirement | None, Field(alias="onExitCodes")
    ] = None
    on_pod_conditions: Annotated[
        list[PodFailurePolicyOnPodConditionsPattern] | None, Field(alias="onPodConditions")
    ] = None


class PodFailurePolicy(Model):
    """`batch.v1.PodFailurePolicy`."""

    rules: list[PodFailurePolicyRule]


class WorkloadPodGroupDisruptionMode(Model):
    """`scheduling.v1alpha3.WorkloadPodGroupDisruptionMode`."""

    all: Any | None = None
    single: Any | None = None


class WorkloadPodGroupResourceClaim(Model):
    """`scheduling.v1alpha3.WorkloadPodGroupResourceClaim`."""

    name: str
    resource_claim_name: Annotated[str | None, Field(alias="resourceClaimName")] = None
    resource_claim_template_name: Annotated[
        str | None, Field(alias="resourceClaimTemplateName")
    ] = None


class TopologyConstraint(Model):
    """`scheduling.v1alpha3.TopologyConstraint`."""

    key: str


class WorkloadPodGroupSchedulingConstraints(Model):
    """`scheduling.v1alpha3.WorkloadPodGroupSchedulingConstraints`."""

    topology: list[TopologyConstraint] | None = None


class WorkloadPodGroupGangSchedulingPolicy(Model):
    """`scheduling.v1alpha3.WorkloadPodGroupGangSchedulingPolicy`."""

    min_count: Annotated[Int | None, Field(alias="minCount")] = None


class WorkloadPodGroupSchedulingPolicy(Model):
    """`scheduling.v1alpha3.WorkloadPodGroupSchedulingPolicy`."""

    basic: Any | None = None
    gang: WorkloadPodGroupGangSchedulingPolicy | None = None


class JobSchedulingConfiguration(Model):
    """`batch.v1.JobSchedulingConfiguration`."""

    disruption_mode: Annotated[
        WorkloadPodGroupDisruptionMode | None, Field(alias="disruptionMode")
    ] = None
    resource_claims: Annotated[
        list[WorkloadPodGroupResourceClaim] | None, Field(alias="resourceClaims")
    ] = None
    scheduling_constraints: Annotated[
        WorkloadPodGroupSchedulingConstraints | None, Field(alias="schedulingConstraints")
    ] = None
    scheduling_policy: Annotated[
        WorkloadPodGroupSchedulingPolicy | None, Field(alias="schedulingPolicy")
    ] = None


class SuccessPolicyRule(Model):
    """`batch.v1.SuccessPolicyRule`."""

    succeeded_count: Annotated[Int | None, Field(alias="succeededCount")] = None
    succeeded_indexes: Annotated[str | None, Field(alias="succeededIndexes")] = None


class SuccessPolicy(Model):
    """`batch.v1.SuccessPolicy`."""

    rules: list[SuccessPolicyRule]


class JobSpec(Model):
    """`batch.v1.JobSpec`."""

    active_deadline_seconds: Annotated[Int | None, Field(alias="activeDeadlineSeconds")] = None
    backoff_limit: Annotated[Int | None, Field(alias="backoffLimit")] = None
    backoff_limit_per_index: Annotated[Int | None, Field(alias="backoffLimitPerIndex")] = None
    completion_mode: Annotated[
        Choice[Literal["Indexed", "NonIndexed"]] | None, Field(alias="completionMode")
    ] = None
    completions: Int | None = None
    managed_by: Annotated[str | None, Field(alias="managedBy")] = None
    manual_selector: Annotated[Bool | None, Field(alias="manualSelector")] = None
    max_failed_indexes: Annotated[Int | None, Field(alias="maxFailedIndexes")] = None
    parallelism: Int | None = None
    pod_failure_policy: Annotated[PodFailurePolicy | None, Field(alias="podFailurePolicy")] = None
    pod_replacement_policy: Annotated[
        Choice[Literal["Failed", "TerminatingOrFailed"]] | None, Field(alias="podReplacementPolicy")
    ] = None
    scheduling: JobSchedulingConfiguration | None = None
    selector: LabelSelector | None = None
    success_policy: Annotated[SuccessPolicy | None, Field(alias="successPolicy")] = None
    suspend: Bool | None = None
    template: PodTemplateSpec
    ttl_seconds_after_finished: Annotated[Int | None, Field(alias="ttlSecondsAfterFinished")] = None


class Job(BuiltinKind):
    """A Job of `batch/v1`."""

    traits = traits_of("batch/v1", "Job")

    api_version: Annotated[Literal["batch/v1"], Field(alias="apiVersion")] = "batch/v1"
    kind: Literal["Job"] = "Job"
    spec: JobSpec | None = None
