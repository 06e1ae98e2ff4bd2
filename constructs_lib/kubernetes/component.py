"""A construct of several objects that is adopted, protected, moved and released as one."""

import re
from typing import TypedDict

from constructs_lib.errors import Finding
from constructs_lib.kubernetes.intent import check_switches
from constructs_lib.kubernetes.synth.passes import synthesized
from constructs_lib.terraform.dependencies import Dependencies, address_of, as_list, depend, forget
from constructs_lib.terraform.engine import Construct, IConstruct, framework
from constructs_lib.terraform.model import Inherited, errors_at
from constructs_lib.terraform.state.moves import declare_move, parse_origin


class ComponentOptions(TypedDict, total=False):
    """The options of `Component`, for a subclass's `**options: Unpack[ComponentOptions]`."""

    adopt: bool
    protect: bool | None
    provider: framework.TerraformProvider | None
    depends_on: Dependencies
    moved_from: str | None


class Component(Construct):
    """The base of a construct of your own. Its options reach the library's constructs below it.

    Args:
        adopt: Take over the objects, which all exist. Default: each child decides.
        protect: As on `Manifest`, for each child that does not say.
        provider: The provider of objects, for each child that does not say.
        depends_on: Resources, constructs or stacks to deploy before any child.
        moved_from: The former id, or the whole former path, such as `"stack/id"`.
    """

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        adopt: bool = False,
        protect: bool | None = None,
        provider: framework.TerraformProvider | None = None,
        depends_on: Dependencies = (),
        moved_from: str | None = None,
    ) -> None:
        with errors_at(scope, id):
            stack = synthesized(scope)
            check_switches(adopt=adopt, protect=protect)
            origin, dependencies = parse_origin(scope, moved_from), as_list(depends_on)
        super().__init__(scope, id)
        stack.remember(self)
        stack.pass_on(self, Inherited(*stack.options_in(scope, adopt, protect, provider)))
        declare_move(self, origin)
        with errors_at(self):
            depend(self, dependencies)

    def release(self) -> None:
        """Stop managing everything below this, and delete none of it. Then delete the code."""
        for child in self.node.children:
            _release(self, child)


def _release(parent: IConstruct, construct: IConstruct) -> None:
    if callable(release := getattr(construct, "release", None)):
        release()
    elif isinstance(construct, framework.TerraformResource):
        synthesized(construct).forgotten.add(address_of(construct))
        forget(construct)
        parent.node.try_remove_child(construct.node.id)
    else:
        for child in construct.node.children:
            _release(construct, child)


def forget_resources(scope: Construct, *addresses: str) -> None:
    """Take resources that are not in the code out of the stack's state, and delete nothing.

    Args:
        addresses: Without instance keys, such as `module.dns.helm_release.external_dns`.
    """
    with errors_at(scope):
        for address in addresses:
            if not re.fullmatch(r"(module\.[\w-]+\.)*[\w-]+\.[\w-]+", address):
                message = f'"{address}" is not an address without keys, such as module.a.type.name.'
                raise Finding(("forget_resources",), message).as_error()
    synthesized(scope).forgotten.update(addresses)
