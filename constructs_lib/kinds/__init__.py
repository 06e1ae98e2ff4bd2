"""Typed kinds and their rules. Plain Python: nothing here starts Node."""

from constructs_lib.kinds.registry import Untyped, parse

__all__ = ["Untyped", "parse"]
