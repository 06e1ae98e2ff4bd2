"""Kubernetes objects as data. Plain Python: nothing here starts Node."""

from typing import TYPE_CHECKING

from constructs_lib.objects.documents import Document, Excerpt
from constructs_lib.objects.fields import Bool, Choice, FreeForm, Int
from constructs_lib.objects.identity import Identity
from constructs_lib.objects.kind import Kind
from constructs_lib.objects.lazy import lazy_names
from constructs_lib.objects.metadata import ObjectMeta, OwnerReference
from constructs_lib.objects.tokens import Resolvable
from constructs_lib.objects.traits import Traits
from constructs_lib.objects.values import NULL, JsonObject

# The manual has these two here.
if TYPE_CHECKING:
    from constructs_lib.documents.sources import Source, read
else:
    __getattr__, __dir__ = lazy_names(
        __name__, dict.fromkeys(("Source", "read"), ".documents.sources")
    )

__all__ = [
    "NULL",
    "Bool",
    "Choice",
    "Document",
    "Excerpt",
    "FreeForm",
    "Identity",
    "Int",
    "JsonObject",
    "Kind",
    "ObjectMeta",
    "OwnerReference",
    "Resolvable",
    "Source",
    "Traits",
    "read",
]
