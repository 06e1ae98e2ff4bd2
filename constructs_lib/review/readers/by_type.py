"""Which reader a resource type has."""

from constructs_lib.review.readers.base import Reader
from constructs_lib.review.readers.kubectl_manifest import KubectlManifestReader
from constructs_lib.review.readers.kubernetes_manifest import KubernetesManifestReader
from constructs_lib.review.readers.releases import OBJECT_TYPE, ReleaseObjectReader
from constructs_lib.review.readers.typed_resources import TypedResourceReader

_BY_TYPE = {
    "kubectl_manifest": KubectlManifestReader(),
    "kubernetes_manifest": KubernetesManifestReader(),
    OBJECT_TYPE: ReleaseObjectReader(),
}


def reader_for(resource_type: str) -> Reader | None:
    """The reader of a resource type. None unless the type stands for one whole object."""
    return _BY_TYPE.get(resource_type) or TypedResourceReader.of(resource_type)
