# Generated from the API server's OpenAPI by `make generate`. Do not edit.
"""A built-in kind and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.builtin.typed import BuiltinKind, traits_of
from constructs_lib.kinds.k8s.models.job import JobSpec
from constructs_lib.kinds.k8s.models.shared import TemplateMetadata
from constructs_lib.objects.fields import Bool, Choice, Int
from constructs_lib.objects.model import Model


class JobTemplateSpec(Model):
    """`batch.v1.JobTemplateSpec`."""

    metadata: TemplateMetadata | None = None
    spec: JobSpec | None = None


class CronJobSpec(Model):
    """`batch.v1.CronJobSpec`."""

    concurrency_policy: Annotated[
        Choice[Literal["Allow", "Forbid", "Replace"]] | None, Field(alias="concurrencyPolicy")
    ] = None
    failed_jobs_history_limit: Annotated[Int | None, Field(alias="failedJobsHistoryLimit")] = None
    job_template: Annotated[JobTemplateSpec, Field(alias="jobTemplate")]
    schedule: str
    starting_deadline_seconds: Annotated[Int | None, Field(alias="startingDeadlineSeconds")] = None
    successful_jobs_history_limit: Annotated[
        Int | None, Field(alias="successfulJobsHistoryLimit")
    ] = None
    suspend: Bool | None = None
    time_zone: Annotated[str | None, Field(alias="timeZone")] = None


class CronJob(BuiltinKind):
    """A CronJob of `batch/v1`."""

    traits = traits_of("batch/v1", "CronJob")

    api_version: Annotated[Literal["batch/v1"], Field(alias="apiVersion")] = "batch/v1"
    kind: Literal["CronJob"] = "CronJob"
    spec: CronJobSpec
