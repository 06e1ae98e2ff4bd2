"""The former home of `bundles.bundle`."""

from constructs_lib.kubernetes.bundles.bundle import Bundle

__all__ = ["Bundle"]
