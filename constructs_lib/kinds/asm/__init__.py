"""Typed kinds."""

KIND_NAMES: tuple[str, ...] = ()
