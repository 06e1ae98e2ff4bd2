"""Which rules and defaults belong to which EKS Anywhere kind."""

from constructs_lib.objects.traits import Traits


def traits_class(kind: str) -> type[Traits]:
    """The traits of an EKS Anywhere kind."""
    return Traits
