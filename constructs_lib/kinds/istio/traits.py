"""What Istio's kinds do beyond their field types."""

from constructs_lib.objects import Traits


def traits_class(kind: str) -> type[Traits]:
    """The traits that the generated class of `kind` instantiates."""
    return Traits
