# Generated from the API server's OpenAPI by `make generate`. Do not edit.
"""A built-in kind and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.builtin.typed import BuiltinKind, traits_of
from constructs_lib.kinds.k8s.models.pod import PodTemplateSpec
from constructs_lib.kinds.k8s.models.shared import LabelSelector
from constructs_lib.objects.fields import Choice, Int
from constructs_lib.objects.model import Model


class RollingUpdateDaemonSet(Model):
    """`apps.v1.RollingUpdateDaemonSet`."""

    max_surge: Annotated[Int | str | None, Field(alias="maxSurge")] = None
    max_unavailable: Annotated[Int | str | None, Field(alias="maxUnavailable")] = None


class DaemonSetUpdateStrategy(Model):
    """`apps.v1.DaemonSetUpdateStrategy`."""

    rolling_update: Annotated[RollingUpdateDaemonSet | None, Field(alias="rollingUpdate")] = None
    type: Choice[Literal["OnDelete", "RollingUpdate"]] | None = None


class DaemonSetSpec(Model):
    """`apps.v1.DaemonSetSpec`."""

    min_ready_seconds: Annotated[Int | None, Field(alias="minReadySeconds")] = None
    revision_history_limit: Annotated[Int | None, Field(alias="revisionHistoryLimit")] = None
    selector: LabelSelector
    template: PodTemplateSpec
    update_strategy: Annotated[DaemonSetUpdateStrategy | None, Field(alias="updateStrategy")] = None


class DaemonSet(BuiltinKind):
    """A DaemonSet of `apps/v1`."""

    traits = traits_of("apps/v1", "DaemonSet")

    api_version: Annotated[Literal["apps/v1"], Field(alias="apiVersion")] = "apps/v1"
    kind: Literal["DaemonSet"] = "DaemonSet"
    spec: DaemonSetSpec
