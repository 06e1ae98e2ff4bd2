"""The former home of `delivery.versions`."""

from constructs_lib.kubernetes.delivery.versions import VersionHistory

__all__ = ["VersionHistory"]
