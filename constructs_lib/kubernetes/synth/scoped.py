"""What a team has said for everything below a scope."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from constructs_lib.admission.patches import Patch
from constructs_lib.admission.rules import Patches, Rule
from constructs_lib.admission.selectors import Selector
from constructs_lib.terraform.engine import IConstruct, framework
from constructs_lib.terraform.model import StackModel


@dataclass(frozen=True, eq=False)
class Scoped:
    """A member of the app's model."""

    path: str
    """The scope's. The app's is empty."""

    def covers(self, path: str) -> bool:
        """Whether a construct is the scope, or is below it."""
        return not self.path or f"{path}/".startswith(f"{self.path}/")


@dataclass(frozen=True, eq=False)
class ScopedRule(Scoped):
    """From `add_rule`."""

    rule: Rule


@dataclass(frozen=True, eq=False)
class Exemption(Scoped):
    """From `exempt_from_rule`."""

    rule: Rule
    select: Selector | None


@dataclass(frozen=True, eq=False)
class ScopedPatch(Scoped):
    """From `add_patches`."""

    selector: Selector
    patch: Patch


@dataclass(frozen=True, eq=False)
class Existing:
    """From `declare_existing`."""

    stack: StackModel | None
    """None stands for every cluster."""
    provider: framework.TerraformProvider | None
    documents: list[Mapping[str, Any]]


_Scoped = TypeVar("_Scoped", bound=Scoped)


def around(stack: StackModel, construct: IConstruct, cls: type[_Scoped]) -> list[_Scoped]:
    """Those that reach a construct, from the outside in."""
    if not (everywhere := stack.app.of_class(cls)):
        return []
    path = "/".join((stack.path, *stack.path_of(construct)))
    return sorted((each for each in everywhere if each.covers(path)), key=lambda e: len(e.path))


def patches_around(stack: StackModel, construct: IConstruct) -> Patches:
    """In the order in which they apply, so that the nearest wins."""
    return [(each.selector, each.patch) for each in around(stack, construct, ScopedPatch)]
