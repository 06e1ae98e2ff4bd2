"""The former home of `delivery.computed`."""

from constructs_lib.kubernetes.delivery.computed import DEFAULTS, computed_fields

__all__ = ["DEFAULTS", "computed_fields"]
