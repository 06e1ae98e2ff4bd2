"""The library's one element in each stack: it runs checks and emits what only synth can know."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from typing import Any, ClassVar, Self, cast

from constructs_lib.errors import ConfigError
from constructs_lib.objects.lowering import LOWERED
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.engine import IConstruct, IValidation, framework, implements, stack_of

_CACHE = "_constructs_lib_parts"
# Tokens for numbers and lists of numbers are floats with such exponents.
_TOKEN_TRACE = re.compile(r"TfToken\[|e\+2[89]")
_NO_HCL = (
    "HCL output is refused: cdktf's HCL writer corrupts manifests and drops removed blocks, which "
    "deletes released objects. Synthesize without --hcl: Terraform and OpenTofu run cdk.tf.json "
    "as it is."
)


class StackPart:
    """Something that a stack has one of, made on first use."""

    leads: ClassVar[bool] = False
    """Its blocks are whole resources, which the other parts add to."""

    def __init__(self, parts: "StackParts") -> None:
        self.parts = parts

    @classmethod
    def of(cls, scope: IConstruct) -> Self:
        """The part in the stack around `scope`."""
        parts = StackParts.of(scope)
        if cls not in parts.by_type:
            parts.by_type[cls] = cls(parts)
        return cast(Self, parts.by_type[cls])

    def blocks(self) -> Iterable[JsonObject]:
        """Terraform JSON to merge into the stack. Called more than once."""
        return ()

    def before_checks(self) -> None:
        """Settle what depends on the finished stack."""

    def check(self) -> None:
        """Raise `ConfigError`, or report findings, about the finished stack."""

    def after_checks(self) -> None:
        """Runs once every part has been checked."""


class StackParts(framework.TerraformElement):
    """Holds a stack's parts. It sits on the stack itself, so that no renaming can move it."""

    def __init__(self, stack: framework.TerraformStack) -> None:
        app = framework.App.of(stack)
        if app.hcl_output or os.environ.get("SYNTH_HCL_OUTPUT") == "1":
            raise ConfigError(_NO_HCL).within(stack.node.path)
        super().__init__(stack, "constructs-lib")
        LOWERED.of(app)
        self.stack = stack
        self.by_type: dict[type[StackPart], StackPart] = {}
        self.checking = False
        self.without_block: set[IConstruct] = set()
        """Resources that are in the tree only to say where they went."""
        self._json = framework.Lazy.any_value(_Json(self))
        self._relay = _ErrorRelay.of(app)
        self.node.add_validation(_Validation(self.run_checks))
        _check_in_cdktfs_test_helpers()

    @staticmethod
    def of(scope: IConstruct) -> "StackParts":
        """The parts of the stack around `scope`."""
        # Remembered on the scope, because each step up the tree is a round trip to Node.
        parts: StackParts | None = getattr(scope, _CACHE, None)
        if parts is None:
            stack = stack_of(scope)
            parts = getattr(stack, _CACHE, None) or StackParts(stack)
            parts.remember(stack)
            parts.remember(scope)
        return parts

    def remember(self, construct: IConstruct) -> None:
        """Note that `construct` is in this stack."""
        setattr(construct, _CACHE, self)

    def constructs(self) -> dict[IConstruct, None]:
        """What is in the stack now, in the tree's order."""
        return dict.fromkeys(c for c in self.stack.node.find_all() if c not in self.without_block)

    def to_terraform(self) -> Any:
        return self._json

    def to_hcl_terraform(self) -> Any:
        raise ConfigError(_NO_HCL)

    def run_checks(self) -> None:
        """Raise `ConfigError` with every error in the stack, and report its warnings."""
        try:
            for part in list(self.by_type.values()):
                part.before_checks()
            self.checking = True
            for part in list(self.by_type.values()):
                part.check()
            for part in list(self.by_type.values()):
                part.after_checks()
        except ConfigError as error:
            self._relay.error = error
            raise
        finally:
            self.checking = False


@implements(framework.IAnyProducer)
class _Json:
    """The parts' blocks. cdktf resolves them twice, at first only to find other stacks' tokens."""

    def __init__(self, parts: StackParts) -> None:
        self._parts = parts

    def produce(self, context: framework.IResolveContext) -> JsonObject:
        parts = sorted(self._parts.by_type.values(), key=lambda part: not part.leads)
        blocks = (block for part in parts for block in part.blocks())
        whole = merged(filter(_may_have_token, blocks) if context.preparing else blocks)
        if "removed" in whole:
            # Several objects can have the same former address, which only one of them had.
            whole["removed"] = list({block["from"]: block for block in whole["removed"]}.values())
        return whole


def _may_have_token(block: JsonObject) -> bool:
    return _TOKEN_TRACE.search(json.dumps(block, default=lambda _: "TfToken[")) is not None


class _ErrorRelay:
    """Makes `app.synth()` raise the `ConfigError` of a check.

    Checks run in a callback from Node, and jsii turns what they raise into a `RuntimeError` under
    a JavaScript trace. cdktf has no hook around synth, so this wraps the one app's method.
    """

    def __init__(self, app: framework.App) -> None:
        self.error: ConfigError | None = None
        self._synth = app.synth

    @staticmethod
    def of(app: framework.App) -> "_ErrorRelay":
        if not isinstance(relay := app.synth, _ErrorRelay):
            relay = vars(app)["synth"] = _ErrorRelay(app)
        return relay

    def __call__(self, *args: Any, **kwargs: Any) -> None:
        self.error = None
        try:
            self._synth(*args, **kwargs)
        except RuntimeError:
            if self.error is None:
                raise
            raise ConfigError(*self.error.findings) from None


@cache
def _check_in_cdktfs_test_helpers() -> None:
    """`Testing.synth` skips validations, and `full_synth` raises what jsii makes of an error."""

    def checked(synth: Callable[..., str]) -> Callable[..., str]:
        @wraps(synth)
        def checked_synth(stack: framework.TerraformStack, *args: Any, **kwargs: Any) -> str:
            if parts := getattr(stack, _CACHE, None):
                parts.run_checks()
            return synth(stack, *args, **kwargs)

        return checked_synth

    for name in ("synth", "full_synth"):
        setattr(framework.Testing, name, staticmethod(checked(getattr(framework.Testing, name))))


@implements(IValidation)
class _Validation:
    def __init__(self, run: Callable[[], None]) -> None:
        self._run = run

    def validate(self) -> list[str]:
        self._run()
        return []


@contextmanager
def errors_at(scope: IConstruct, id: str | None = None) -> Iterator[None]:
    """Put a construct's path in front of each `ConfigError` raised inside the block."""
    try:
        yield
    except ConfigError as error:
        path = scope.node.path if hasattr(scope, "node") else ""
        raise error.within("/".join(map(str, filter(None, (path, id))))) from None


def merged(blocks: Iterable[JsonObject]) -> JsonObject:
    """Pieces of Terraform JSON as one, with their lists joined."""
    whole: JsonObject = {}
    for block in blocks:
        _merge(whole, block)
    return whole


def _merge(target: JsonObject, source: JsonObject) -> None:
    for key, value in source.items():
        if isinstance(value, dict):
            _merge(target.setdefault(key, {}), value)
        elif isinstance(value, list):
            target.setdefault(key, []).extend(value)
        else:
            target[key] = value
