"""Let a package import a module only when one of its names is asked for."""

import sys
from collections.abc import Callable, Mapping
from importlib import import_module

_Hooks = tuple[Callable[[str], object], Callable[[], list[str]]]


def lazy_names(package: str, modules: Mapping[str, str]) -> _Hooks:
    """A package's `__getattr__` and `__dir__`, given each name's module, relative to it."""

    def load(name: str) -> object:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        value = getattr(import_module(f".{modules[name]}", package), name)
        setattr(sys.modules[package], name, value)
        return value

    return load, lambda: sorted({*vars(sys.modules[package]), *modules})


def lazy_kinds(package: str, modules: Mapping[str, str]) -> _Hooks:
    """`lazy_names`, given each kind's module under the package's `models`."""
    return lazy_names(package, {kind: f"models.{module}" for kind, module in modules.items()})
