"""The former home of `bundles.sources`."""

from constructs_lib.kubernetes.bundles.sources import BundleSource, Download, gather

__all__ = ["BundleSource", "Download", "gather"]
