"""What the library's constructs have declared, by app and by stack.

Constructors only add to this. At synth, `kubernetes.synth` makes each stack's output of it.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from constructs_lib.errors import ConfigError, Finding
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.engine import Construct, IConstruct, framework, stack_of
from constructs_lib.terraform.lineage import Origin
from constructs_lib.terraform.synth_hooks import AppHooks

_MODEL = "_constructs_lib_model"
_Member = TypeVar("_Member")


@dataclass(frozen=True, kw_only=True)
class Extension:
    """A product's share in the passes of each stack that has its constructs."""

    edit: Callable[["StackModel"], None] = lambda _: None
    """The last edits, which need all of the stack's constructs. It may add constructs."""
    check: Callable[["StackModel"], None] = lambda _: None
    """Reports findings about the final objects."""
    render: Callable[["StackModel"], Iterable[JsonObject]] = lambda _: ()
    """Terraform JSON to add to the stack."""


@dataclass(frozen=True)
class Inherited:
    """The options that a construct gets from the `Component` around it."""

    adopt: bool = False
    protect: bool | None = None
    provider: framework.TerraformProvider | None = None


class _Members:
    """Constructs and records, found by their class."""

    def __init__(self) -> None:
        self._by_class: dict[type, list[Any]] = {}

    def add(self, member: object) -> None:
        """Record a construct, or a record about one."""
        self._by_class.setdefault(type(member), []).append(member)

    def discard(self, member: object) -> None:
        """Undo `add`."""
        self._by_class[type(member)].remove(member)

    def of_class(self, cls: type[_Member]) -> list[_Member]:
        """The members of a class and its subclasses, each class's in the order of the code."""
        return [m for each, found in self._by_class.items() if issubclass(each, cls) for m in found]


class AppModel(_Members):
    """An app's stacks, and the members of all of them."""

    def __init__(self, app: framework.App) -> None:
        super().__init__()
        self.construct = app
        self.stacks: list[StackModel] = []
        """Those that the library synthesizes."""
        self.extensions: dict[Extension, None] = {}
        """Those whose checks run in every stack."""
        self.warning_policies: dict[IConstruct, Any] = {}
        self.hooks = AppHooks(app)

    @staticmethod
    def of(scope: IConstruct) -> "AppModel":
        """The model of the app around `scope`."""
        app = framework.App.of(scope)
        if _MODEL not in vars(app):
            vars(app)[_MODEL] = AppModel(app)
        model: AppModel = vars(app)[_MODEL]
        return model


@dataclass
class Edges:
    """What `depend` has been told."""

    needs: dict[IConstruct, dict[IConstruct, None]] = field(default_factory=dict)
    gone: set[IConstruct] = field(default_factory=set)
    """What has left the stack, and so is dropped from every edge."""


class StackModel(_Members):
    """One stack's declarations."""

    def __init__(self, stack: framework.TerraformStack) -> None:
        super().__init__()
        self.construct = stack
        self.name = stack.node.id
        self.path = stack.node.path
        self.app = AppModel.of(stack)
        self.paths: dict[IConstruct, tuple[str, ...]] = {stack: ()}
        """The ids from below the stack down to a construct, also after it has left the tree."""
        self.blocks: dict[Construct, str] = {}
        """The library's resources and data sources, each with the key of its provider."""
        self.without_block: set[IConstruct] = set()
        """Resources that are in the tree only to say where they went."""
        self.edges = Edges()
        self.origins: dict[tuple[str, ...], tuple[Construct, Origin]] = {}
        """Each `moved_from=`, by the path of the construct that has it."""
        self.inherited: dict[tuple[str, ...], Inherited] = {}
        """What a construct passes on to those below it, by its path."""
        self.forgotten: set[str] = set()
        self.findings: dict[tuple[IConstruct, Finding], None] = {}
        self.extensions: dict[Extension, None] = {}

    @staticmethod
    def of(scope: IConstruct) -> "StackModel":
        """The model of the stack around `scope`."""
        # Remembered on the scope, because each step up the tree is a round trip to Node.
        model = getattr(scope, _MODEL, None)
        if not isinstance(model, StackModel):
            stack = stack_of(scope)
            model = getattr(stack, _MODEL, None) or StackModel(stack)
            model.remember(stack)
            model.remember(scope)
        return model

    def single(self, cls: type[_Member]) -> _Member:
        """The stack's one member of a class, which is made on first use."""
        if cls not in self._by_class:
            self.add(cls())
        member: _Member = self._by_class[cls][0]
        return member

    def remember(self, construct: IConstruct) -> None:
        """Note that `construct` is in this stack."""
        vars(construct)[_MODEL] = self

    def add(self, member: object, extension: Extension | None = None) -> None:
        """Record a member, here and in the app, and the extension that sees to it at synth."""
        super().add(member)
        self.app.add(member)
        if extension:
            self.extensions[extension] = None

    def path_of(self, construct: IConstruct) -> tuple[str, ...]:
        """The ids from below the stack down to `construct`."""
        if construct not in self.paths:
            below = construct.node.path.removeprefix(self.path)
            self.paths[construct] = tuple(below.split("/")[1:])
        return self.paths[construct]

    def options_in(
        self,
        scope: IConstruct,
        adopt: bool = False,
        protect: bool | None = None,
        provider: framework.TerraformProvider | None = None,
    ) -> tuple[bool, bool | None, framework.TerraformProvider | None]:
        """A construct's own options, and for those that it leaves out, what `scope` passes on."""
        path = self.path_of(scope) if self.inherited else ()
        around = (self.inherited.get(path[:length]) for length in range(len(path), 0, -1))
        given = next(filter(None, around), Inherited())
        protect = given.protect if protect is None else protect
        return adopt or given.adopt, protect, provider or given.provider

    def pass_on(self, construct: IConstruct, options: Inherited) -> None:
        """Give options to what is below `construct`, in place of those that it got itself."""
        if self.inherited or options != Inherited():
            self.inherited[self.path_of(construct)] = options

    def origin_of(self, block: IConstruct) -> Origin | None:
        """Where a block was, by the nearest construct around it that says."""
        path = self.paths[block] if self.origins else ()
        for length in range(len(path), 0, -1):
            if declared := self.origins.get(path[:length]):
                return Origin(declared[1].stack, (*declared[1].path, *path[length:]))
        return None

    def tree(self) -> dict[IConstruct, None]:
        """What is in the stack now, in the tree's order."""
        found = self.construct.node.find_all()
        return dict.fromkeys(each for each in found if each not in self.without_block)


def in_same_stack(one: IConstruct, other: IConstruct) -> bool:
    """Whether two constructs share their stack."""
    return StackModel.of(one) is StackModel.of(other)


@contextmanager
def errors_at(scope: IConstruct, id: str | None = None) -> Iterator[None]:
    """Put a construct's path in front of each `ConfigError` raised inside the block."""
    try:
        yield
    except ConfigError as error:
        path = scope.node.path if hasattr(scope, "node") else ""
        raise error.within("/".join(map(str, filter(None, (path, id))))) from None
