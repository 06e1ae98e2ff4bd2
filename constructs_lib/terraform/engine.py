"""The one importer of the framework: cdktf, or its fork cdktn when the app uses that.

Constructs of the two cannot share a tree, so the library builds on whichever the app has
imported. `CONSTRUCTS_LIB_ENGINE` decides where the app has imported both, or neither yet.
"""

import os
import sys
from collections.abc import Callable
from functools import partialmethod
from importlib import import_module
from typing import TYPE_CHECKING, TypeVar, cast

from constructs import Construct, IConstruct, IValidation, Node
from jsii import create, implements, invoke

from constructs_lib.errors import ConfigError

_ENGINES = ("cdktf", "cdktn")
_VARIABLE = "CONSTRUCTS_LIB_ENGINE"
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


def unseen_by_node(method: _Method) -> _Method:
    """Override a method for Python's callers alone. jsii would have Node call back for it too."""
    return cast(_Method, partialmethod(method))


__all__ = [
    "ENGINE",
    "Construct",
    "IConstruct",
    "IValidation",
    "Node",
    "create",
    "framework",
    "implements",
    "invoke",
    "stack_of",
    "unseen_by_node",
]
