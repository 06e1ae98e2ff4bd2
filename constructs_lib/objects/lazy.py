"""Let a package of kinds import each kind's module only when the kind is asked for."""

import sys
from collections.abc import Callable, Mapping
from importlib import import_module


def lazy_kinds(
    package: str, modules: Mapping[str, str]
) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """A package's `__getattr__` and `__dir__`, given each kind's module under its `models`."""

    def load(name: str) -> object:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        kind = getattr(import_module(f"{package}.models.{modules[name]}"), name)
        setattr(sys.modules[package], name, kind)
        return kind

    return load, lambda: sorted({*vars(sys.modules[package]), *modules})
