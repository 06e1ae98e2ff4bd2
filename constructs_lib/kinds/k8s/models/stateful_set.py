# Generated from the API server's OpenAPI by `make generate`. Do not edit.
"""A built-in kind and its parts."""

from typing import Annotated, Literal

from pydantic import Field

from constructs_lib.kinds.builtin.typed import BuiltinKind, traits_of
from constructs_lib.kinds.k8s.models.persistent_volume_claim import PersistentVolumeClaimSpec
from constructs_lib.kinds.k8s.models.pod import PodTemplateSpec
from constructs_lib.kinds.k8s.models.shared import LabelSelector, TemplateMetadata
from constructs_lib.objects.fields import Choice, Int
from constructs_lib.objects.model import Model


class StatefulSetOrdinals(Model):
    """`apps.v1.StatefulSetOrdinals`."""

    start: Int | None = None


class StatefulSetPersistentVolumeClaimRetentionPolicy(Model):
    """`apps.v1.StatefulSetPersistentVolumeClaimRetentionPolicy`."""

    when_deleted: Annotated[str | None, Field(alias="whenDeleted")] = None
    when_scaled: Annotated[str | None, Field(alias="whenScaled")] = None


class RollingUpdateStatefulSetStrategy(Model):
    """`apps.v1.RollingUpdateStatefulSetStrategy`."""

    max_unavailable: Annotated[Int | str | None, Field(alias="maxUnavailable")] = None
    partition: Int | None = None


class StatefulSetUpdateStrategy(Model):
    """`apps.v1.StatefulSetUpdateStrategy`."""

    rolling_update: Annotated[
        RollingUpdateStatefulSetStrategy | None, Field(alias="rollingUpdate")
    ] = None
    type: Choice[Literal["OnDelete", "RollingUpdate"]] | None = None


class ClaimTemplate(Model):
    """`core.v1.PersistentVolumeClaim`."""

    metadata: TemplateMetadata | None = None
    spec: PersistentVolumeClaimSpec | None = None


class StatefulSetSpec(Model):
    """`apps.v1.StatefulSetSpec`."""

    min_ready_seconds: Annotated[Int | None, Field(alias="minReadySeconds")] = None
    ordinals: StatefulSetOrdinals | None = None
    persistent_volume_claim_retention_policy: Annotated[
        StatefulSetPersistentVolumeClaimRetentionPolicy | None,
        Field(alias="persistentVolumeClaimRetentionPolicy"),
    ] = None
    pod_management_policy: Annotated[
        Choice[Literal["OrderedReady", "Parallel"]] | None, Field(alias="podManagementPolicy")
    ] = None
    replicas: Int | None = None
    revision_history_limit: Annotated[Int | None, Field(alias="revisionHistoryLimit")] = None
    selector: LabelSelector
    service_name: Annotated[str | None, Field(alias="serviceName")] = None
    template: PodTemplateSpec
    update_strategy: Annotated[StatefulSetUpdateStrategy | None, Field(alias="updateStrategy")] = (
        None
    )
    volume_claim_templates: Annotated[
        list[ClaimTemplate] | None, Field(alias="volumeClaimTemplates")
    ] = None


class StatefulSet(BuiltinKind):
    """A StatefulSet of `apps/v1`."""

    traits = traits_of("apps/v1", "StatefulSet")

    api_version: Annotated[Literal["apps/v1"], Field(alias="apiVersion")] = "apps/v1"
    kind: Literal["StatefulSet"] = "StatefulSet"
    spec: StatefulSetSpec
