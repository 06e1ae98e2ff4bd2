"""The one importer of the framework: cdktf, or its fork cdktn when the app uses that.

Constructs of the two cannot share a tree, so the library builds on whichever the app has
imported. `CONSTRUCTS_LIB_ENGINE` decides where the app has imported both, or neither yet.
"""

import os
import sys
from collections.abc import Callable, Mapping
from functools import partialmethod
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, ClassVar, TypeVar, cast

from constructs import Construct, IConstruct, IValidation, Node
from jsii import JSIIMeta, create, implements, invoke, kernel, sinvoke

from constructs_lib.errors import ConfigError
from constructs_lib.terraform import in_node

_ENGINES = ("cdktf", "cdktn")
_VARIABLE = "CONSTRUCTS_LIB_ENGINE"
_Class = TypeVar("_Class", bound=type)
_Method = TypeVar("_Method", bound=Callable[..., object])


def _choose() -> str:
    chosen = os.environ.get(_VARIABLE) or next((e for e in _ENGINES if e in sys.modules), "cdktf")
    if chosen not in _ENGINES:
        raise ConfigError(f'{_VARIABLE}: must be "cdktf" or "cdktn", not "{chosen}".')
    return chosen


ENGINE = _choose()

if TYPE_CHECKING:
    import cdktf as framework
else:
    framework = import_module(ENGINE)

with TemporaryDirectory() as _folder:
    in_node.write_package(_package := Path(_folder, "package.tar"), ENGINE)
    kernel.load(in_node.NAME, in_node.VERSION, str(_package))


class NodeResource(
    framework.TerraformResource, metaclass=JSIIMeta, jsii_type=f"{in_node.NAME}.Resource"
):
    """A resource that Node makes and names in one call."""

    # The base class's own. Inherited, jsii searches them anew for each subclass of each instance.
    __jsii_ifaces__: ClassVar[list[type]] = []

    def __init__(self, scope: Construct, id: str, resource_type: str, logical_id: str) -> None:
        create(type(self), self, [scope, id, resource_type, logical_id])


class _NodeOverrides(metaclass=JSIIMeta, jsii_type=f"{in_node.NAME}.Overrides"):
    pass


def stack_of(construct: IConstruct) -> "framework.TerraformStack":
    """The stack around a construct, which must be of the engine that the library chose."""
    if isinstance(construct, framework.TerraformStack):
        return construct
    if not isinstance(construct, Construct):
        given = type(construct).__name__
        raise ConfigError(f"expected a stack or a construct inside one, not a {given}.")
    for scope in reversed(construct.node.scopes):
        if isinstance(scope, framework.TerraformStack):
            return scope
        for base in type(scope).__mro__:
            if base.__name__ == "TerraformStack":
                other = base.__module__.partition(".")[0]
                raise ConfigError(
                    f"stack {scope.node.path} is built on {other}, but constructs_lib is "
                    f"built on {ENGINE}, and the two cannot be mixed. Import only {other}, before "
                    f"constructs_lib, or set {_VARIABLE}={other}."
                )
    where = construct.node.path or "the app"
    raise ConfigError(f"{where}: is not inside a stack. Pass a TerraformStack as the scope.")


def set_overrides(element: "framework.TerraformElement", values: Mapping[str, object]) -> None:
    """Do the work of `add_override` for each path."""
    if values:
        sinvoke(_NodeOverrides, "add", [element, list(values), list(values.values())])


def set_logical_id(element: "framework.TerraformElement", logical_id: str) -> None:
    """Do the work of `override_logical_id`."""
    invoke(element, "overrideLogicalId", [logical_id])


def unseen_by_node(method: _Method) -> _Method:
    """Override a method for Python's callers alone. jsii would have Node call back for it too."""
    return cast(_Method, partialmethod(method))


def without_callbacks(cls: _Class) -> _Class:
    """Spare jsii the search of a class and its bases for overrides, which it repeats for each
    instance. All of theirs must be `unseen_by_node`. A subclass's are still found.
    """
    cls.__jsii_declared_type__ = cls.__qualname__  # type: ignore[attr-defined]
    return cls


__all__ = [
    "ENGINE",
    "Construct",
    "IConstruct",
    "IValidation",
    "Node",
    "NodeResource",
    "framework",
    "implements",
    "set_logical_id",
    "set_overrides",
    "stack_of",
    "unseen_by_node",
    "without_callbacks",
]
