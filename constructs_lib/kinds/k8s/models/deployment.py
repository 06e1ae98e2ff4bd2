# Generated from the API server's OpenAPI by `make generate`. Do not edit.
"""A built-in kind and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.builtin.typed import BuiltinKind, traits_of
from constructs_lib.kinds.k8s.models.pod import PodTemplateSpec
from constructs_lib.kinds.k8s.models.shared import LabelSelector
from constructs_lib.objects.fields import Bool, Choice, Int
from constructs_lib.objects.model import Model


class RollingUpdateDeployment(Model):
    """`apps.v1.RollingUpdateDeployment`."""

    max_surge: Annotated[Int | str | None, Field(alias="maxSurge")] = None
    max_unavailable: Annotated[Int | str | None, Field(alias="maxUnavailable")] = None


class DeploymentStrategy(Model):
    """`apps.v1.DeploymentStrategy`."""

    rolling_update: Annotated[RollingUpdateDeployment | None, Field(alias="rollingUpdate")] = None
    type: Choice[Literal["Recreate", "RollingUpdate"]] | None = None


class DeploymentSpec(Model):
    """`apps.v1.DeploymentSpec`."""

    min_ready_seconds: Annotated[Int | None, Field(alias="minReadySeconds")] = None
    paused: Bool | None = None
    progress_deadline_seconds: Annotated[Int | None, Field(alias="progressDeadlineSeconds")] = None
    replicas: Int | None = None
    revision_history_limit: Annotated[Int | None, Field(alias="revisionHistoryLimit")] = None
    selector: LabelSelector
    strategy: DeploymentStrategy | None = None
    template: PodTemplateSpec


class Deployment(BuiltinKind):
    """A Deployment of `apps/v1`."""

    traits = traits_of("apps/v1", "Deployment")

    api_version: Annotated[Literal["apps/v1"], Field(alias="apiVersion")] = "apps/v1"
    kind: Literal["Deployment"] = "Deployment"
    spec: DeploymentSpec
