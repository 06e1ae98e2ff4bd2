"""Configs belong to a stack, not to one cluster: several clusters may use the same one."""

from constructs_lib.errors import ConfigError, Finding
from constructs_lib.kinds.eksa.facts import GROUP
from constructs_lib.kinds.pipeline import Prepared
from constructs_lib.kubernetes.manifest import Manifest
from constructs_lib.objects import Identity
from constructs_lib.objects.tokens import is_token
from constructs_lib.terraform.engine import Construct, framework
from constructs_lib.terraform.guard import Guard
from constructs_lib.terraform.stack_parts import StackPart, StackParts
from constructs_lib.terraform.warnings import report

_APP_CONFIGS = "_constructs_lib_eksa_configs"


class SharedConfig(Manifest):
    """A config, and each cluster's declaration of it."""

    def __init__(
        self,
        scope: Construct,
        id: str,
        prepared: Prepared,
        provider: framework.TerraformProvider | None,
        logical_id: str | None,
    ) -> None:
        super().__init__(scope, id, prepared, provider=provider)
        if logical_id:
            self.override_logical_id(logical_id)
        if self.identity.group == GROUP:
            # Makes Terraform point the Cluster at a new config before it deletes the old one.
            self.set_arguments({"lifecycle.create_before_destroy": True})
        self.declarations: dict[Construct, Prepared] = {}
        self._protections: dict[Construct, bool | None] = {}

    def join(self, user: Construct, prepared: Prepared, adopt: bool, protect: bool | None) -> None:
        """Add a cluster. The config is adopted, or protected, if any of its clusters asks."""
        self.declarations[user] = prepared
        self._protections[user] = protect
        if adopt and not self.adopted:
            self.amend(adopted=True)
        self._protect()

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
            self._protect()
            message = (
                f"{user.node.path} is released and still uses this. It is deleted with the last "
                "cluster that declares it, unless that one is released too."
            )
            report(self, [Finding.warning((), message, "eksa-shared").about(str(self.identity))])

    def _protect(self) -> None:
        wishes = [wish for wish in self._protections.values() if wish is not None]
        if wishes:
            Guard.of(self).protect(self, any(wishes))


class SharedConfigs(StackPart):
    """The configs of a stack's clusters."""

    def __init__(self, parts: StackParts) -> None:
        super().__init__(parts)
        self._configs: dict[tuple[str, Identity], SharedConfig] = {}
        self._in_app: dict[tuple[Construct, Identity], SharedConfig] = vars(
            parts.stack.node.root
        ).setdefault(_APP_CONFIGS, {})

    def get(
        self,
        user: Construct,
        prepared: Prepared,
        *,
        manager_name: str,
        manager: Construct | None,
        provider: framework.TerraformProvider | None,
    ) -> SharedConfig:
        """The resource for a config, made on first use.

        Its address comes from the object alone, so it stays when the first user goes.
        """
        identity = prepared.identity
        config = self._configs.get((manager_name, identity))
        if config is None:
            if manager and (other := self._in_app.get((manager, identity))):
                raise ConfigError(
                    f"{other.node.path} declares this in another stack. Put both clusters in one "
                    f'stack, or take it out of this config and pass external=["{identity.name}"].'
                ).about(str(identity))
            id, logical_id = _ids(user, manager_name, identity)
            config = SharedConfig(user, id, prepared, provider, logical_id)
            self._configs[manager_name, identity] = config
            if manager:
                self._in_app[manager, identity] = config
        return config

    def check(self) -> None:
        for config in self._configs.values():
            declarations = list(config.declarations.items())
            for user, prepared in declarations[1:]:
                first_user, first = declarations[0]
                if prepared.manifest != first.manifest:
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
