# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""The YurtStaticSet kind of apps.openyurt.io, and its parts."""

from typing import Annotated, Any, Literal

from pydantic import Field

from constructs_lib.kinds.openyurt.traits import traits_class
from constructs_lib.objects import Kind
from constructs_lib.objects.fields import Int
from constructs_lib.objects.model import Model


class UpgradeStrategy(Model):
    """At `spec.upgradeStrategy`."""

    max_unavailable: Annotated[Int | str | None, Field(alias="maxUnavailable")] = None
    type: str | None = None


class YurtStaticSetSpec(Model):
    """At `spec`."""

    revision_history_limit: Annotated[Int | None, Field(alias="revisionHistoryLimit")] = None
    static_pod_manifest: Annotated[str | None, Field(alias="staticPodManifest")] = None
    template: Any | None = None
    upgrade_strategy: Annotated[UpgradeStrategy | None, Field(alias="upgradeStrategy")] = None


class YurtStaticSet(Kind):
    """Namespaced. Without `api_version`, it is `apps.openyurt.io/v1alpha1`."""

    traits = traits_class("YurtStaticSet")(
        group="apps.openyurt.io",
        kind="YurtStaticSet",
        namespaced=True,
        plural="yurtstaticsets",
        versions=("v1alpha1",),
    )

    api_version: Annotated[Literal["apps.openyurt.io/v1alpha1"], Field(alias="apiVersion")] = (
        "apps.openyurt.io/v1alpha1"
    )
    kind: Literal["YurtStaticSet"] = "YurtStaticSet"
    spec: YurtStaticSetSpec | None = None
