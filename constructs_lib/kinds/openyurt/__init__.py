# Generated from CustomResourceDefinitions by `make generate`. Do not edit.
"""OpenYurt's kinds. Each is imported on first use. Its parts are in `models`."""

from typing import TYPE_CHECKING

from constructs_lib.objects.lazy import lazy_kinds

__all__ = [
    "Gateway",
    "GatewayV1alpha1",
    "NodePool",
    "NodePoolV1alpha1",
    "NodePoolV1beta2",
    "YurtAppSet",
    "YurtAppSetV1alpha1",
    "YurtStaticSet",
]

_MODULES = {
    "Gateway": "gateway",
    "GatewayV1alpha1": "gateway_v1alpha1",
    "NodePool": "node_pool",
    "NodePoolV1alpha1": "node_pool_v1alpha1",
    "NodePoolV1beta2": "node_pool_v1beta2",
    "YurtAppSet": "yurt_app_set",
    "YurtAppSetV1alpha1": "yurt_app_set_v1alpha1",
    "YurtStaticSet": "yurt_static_set",
}
KIND_NAMES = tuple(_MODULES)

if TYPE_CHECKING:
    from constructs_lib.kinds.openyurt.models.gateway import Gateway
    from constructs_lib.kinds.openyurt.models.gateway_v1alpha1 import GatewayV1alpha1
    from constructs_lib.kinds.openyurt.models.node_pool import NodePool
    from constructs_lib.kinds.openyurt.models.node_pool_v1alpha1 import NodePoolV1alpha1
    from constructs_lib.kinds.openyurt.models.node_pool_v1beta2 import NodePoolV1beta2
    from constructs_lib.kinds.openyurt.models.yurt_app_set import YurtAppSet
    from constructs_lib.kinds.openyurt.models.yurt_app_set_v1alpha1 import YurtAppSetV1alpha1
    from constructs_lib.kinds.openyurt.models.yurt_static_set import YurtStaticSet
else:
    __getattr__, __dir__ = lazy_kinds(__name__, _MODULES)
