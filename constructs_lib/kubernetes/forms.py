"""The former home of `delivery.base`."""

from constructs_lib.kubernetes.delivery.base import lookup_arguments

__all__ = ["lookup_arguments"]
