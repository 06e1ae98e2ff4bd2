"""Configs belong to a stack, not to one cluster: several clusters may use the same one."""

from collections.abc import Iterable

from constructs_lib.errors import ConfigError, Finding
from constructs_lib.kinds.eksa.facts import GROUP
from constructs_lib.kinds.pipeline import CanonicalObject
from constructs_lib.kubernetes.component import forget_resources
from constructs_lib.kubernetes.declaration import Declaration
from constructs_lib.kubernetes.manifest import Manifest
from constructs_lib.objects import Identity
from constructs_lib.objects.tokens import is_token
from constructs_lib.terraform.engine import Construct, framework
from constructs_lib.terraform.model import StackModel
from constructs_lib.terraform.warnings import report


class SharedConfig(Manifest):
    """A config, and each cluster's declaration of it."""

    def __init__(
        self,
        scope: Construct,
        id: str,
        canonical: CanonicalObject,
        provider: framework.TerraformProvider | None,
        logical_id: str | None,
        manager: tuple[str, Construct | None],
    ) -> None:
        super().__init__(scope, id, canonical, provider=provider)
        self.manager_name, self.manager = manager
        StackModel.of(self).add(self)
        if logical_id:
            self.override_logical_id(logical_id)
        if self.identity.group == GROUP:
            # Makes Terraform point the Cluster at a new config before it deletes the old one.
            self.set_arguments({"lifecycle.create_before_destroy": True})
        self.declarations: dict[Construct, CanonicalObject] = {}
        self._protections: dict[Construct, bool | None] = {}

    def join(
        self, user: Construct, canonical: CanonicalObject, adopt: bool, protect: bool | None
    ) -> None:
        """Add a cluster. The config is adopted, or protected, if any of its clusters asks."""
        self.declarations[user] = canonical
        self._protections[user] = protect
        if adopt and not self.adopted:
            self.amend(adopted=True)
        self._protect_as_wished()

    def part_with(self, user: Construct) -> None:
        """Drop a cluster that has a copy of its own from now on."""
        del self.declarations[user], self._protections[user]
        self.update(next(iter(self.declarations.values())))

    def leave(self, user: Construct) -> None:
        """Drop a cluster that is released. The config is released with the last one."""
        del self.declarations[user]
        if not self.declarations:
            self.release()
        elif not self.released:
            self.update(next(iter(self.declarations.values())))
            if self._protections[user]:
                self._protections[user] = False
            self._protect_as_wished()
            message = (
                f"{user.node.path} is released and still uses this. It is deleted with the last "
                "cluster that declares it, unless that one is released too."
            )
            report(self, [Finding.warning((), message, "eksa-shared").about(str(self.identity))])

    def _protect_as_wished(self) -> None:
        wishes = [wish for wish in self._protections.values() if wish is not None]
        if wishes:
            self._protect(any(wishes))


def shared_config(
    user: Construct,
    canonical: CanonicalObject,
    *,
    manager_name: str,
    manager: Construct | None,
    provider: framework.TerraformProvider | None,
) -> SharedConfig:
    """The resource for a config, made on first use in a stack.

    Its address comes from the object alone, so it stays when the first user goes.
    """
    stack, identity = StackModel.of(user), canonical.identity
    same = [each for each in stack.app.of_class(SharedConfig) if each.identity == identity]
    for each in same:
        if each.manager_name == manager_name and StackModel.of(each) is stack:
            return each
    if manager and (other := next((each for each in same if each.manager is manager), None)):
        raise ConfigError(
            f"{other.node.path} declares this in another stack. Put both clusters in one "
            f'stack, or take it out of this config and pass external=["{identity.name}"].'
        ).about(str(identity))
    id, logical_id = _ids(user, manager_name, identity)
    return SharedConfig(user, id, canonical, provider, logical_id, (manager_name, manager))


def forget_external(cluster: Manifest, manager_name: str, configs: Iterable[Identity]) -> None:
    """A config that the stack once declared, and now leaves to others, is still in use."""
    stack, delivery = StackModel.of(cluster), cluster.declaration.delivery
    for identity in (each for each in configs if each.group == GROUP):
        name = delivery.name_of(identity) or _ids(cluster, manager_name, identity)[1]
        if name and all(
            each.canonical.identity != identity for each in stack.of_class(Declaration)
        ):
            forget_resources(cluster, f"{delivery.resource_type}.{name}")


def check_shared_configs(stack: StackModel) -> None:
    """The clusters that share a config must agree on it."""
    for config in stack.of_class(SharedConfig):
        declarations = list(config.declarations.items())
        for user, canonical in declarations[1:]:
            first_user, first = declarations[0]
            if canonical.manifest != first.manifest:
                message = (
                    f"{first_user.node.path} declares this differently. "
                    "Give one a name of its own, or make the two the same to share it."
                )
                report(user, [Finding((), message, subject=str(config.identity))])


def _ids(user: Construct, manager_name: str, identity: Identity) -> tuple[str, str | None]:
    _, kind, namespace, name = identity
    if is_token(name) or is_token(namespace):
        earlier = sum(child.node.id.startswith(f"{kind}#") for child in user.node.children)
        return f"{kind}#{earlier}", None
    # No name has an underscore, so no two objects get the same id.
    id = "_".join((kind, namespace, name.replace(".", "_").replace(":", "__")))
    return id, id if is_token(manager_name) else f"{manager_name}_{id}"
