"""What Kubernetes' own kinds need."""

from constructs_lib.objects import Traits


def builtin_traits(api_version: str, kind: str) -> Traits | None:
    """The traits of a built-in kind, or None for any other."""
    return None
