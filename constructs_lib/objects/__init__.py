"""Kubernetes objects as data. Plain Python: nothing here starts Node."""

from constructs_lib.objects.documents import Document
from constructs_lib.objects.identity import Identity
from constructs_lib.objects.kind import Kind
from constructs_lib.objects.metadata import ObjectMeta, OwnerReference
from constructs_lib.objects.sources import read
from constructs_lib.objects.traits import Traits
from constructs_lib.objects.values import NULL

__all__ = [
    "NULL",
    "Document",
    "Identity",
    "Kind",
    "ObjectMeta",
    "OwnerReference",
    "Traits",
    "read",
]
