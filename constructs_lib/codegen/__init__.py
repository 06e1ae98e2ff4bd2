"""From CustomResourceDefinitions to typed kinds, and back."""

from constructs_lib.codegen.derive import derive_crd

__all__ = ["derive_crd"]
