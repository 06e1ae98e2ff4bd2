"""The former home of `bundles.patches`."""

from constructs_lib.kubernetes.bundles.patches import Patch, patched

__all__ = ["Patch", "patched"]
