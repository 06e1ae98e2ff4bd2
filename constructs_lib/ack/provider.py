"""The alicloud provider."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field

from constructs_lib.ack.fixed import MESH
from constructs_lib.kubernetes.synth.passes import synthesized
from constructs_lib.objects.fields import Int
from constructs_lib.objects.model import Model
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.engine import Construct
from constructs_lib.terraform.model import Extension, StackModel, errors_at
from constructs_lib.terraform.provider import Provider
from constructs_lib.terraform.resources import Resource
from constructs_lib.terraform.secrets import require_token
from constructs_lib.terraform.state.guard import AFTER_GUARD


class AssumeRole(Model):
    """A RAM role for the provider to take on.

    Attributes:
        session_expiration: In seconds, from 900 to 43,200. Default: the provider's.
        policy: A policy that narrows the role. Default: the role's own rights apply.
    """

    role_arn: Annotated[str, Field(min_length=1)]
    session_name: str | None = None
    session_expiration: Annotated[Int | None, Field(ge=900, le=43200)] = None
    external_id: str | None = None
    policy: str | None = None


class AlicloudProvider(Provider):
    """`aliyun/alicloud`. With no credentials given, it reads the `ALIBABA_CLOUD_*` variables.

    Args:
        region: Default: `ALIBABA_CLOUD_REGION` or the profile's region.
        profile: A profile of the Alibaba Cloud CLI.
        assume_role: A role to take on with those credentials.
        access_key: Like `secret_key` and `security_token`, it must be a token.
        alias: For several regions or accounts in one stack. Default: the default provider.
        version: A version constraint. Default: 1.289 or a later 1.x: 2.0 changes types.
    """

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        region: str | None = None,
        profile: str | None = None,
        assume_role: AssumeRole | None = None,
        access_key: str | None = None,
        secret_key: str | None = None,
        security_token: str | None = None,
        alias: str | None = None,
        version: str = ">= 1.289.0, < 2.0.0",
    ) -> None:
        keys = {
            "access_key": access_key,
            "secret_key": secret_key,
            "security_token": security_token,
        }
        with errors_at(scope, id):
            for name, secret in keys.items():
                require_token(name, secret)
        synthesized(scope)
        super().__init__(scope, id, source="aliyun/alicloud", version=version, alias=alias)
        role = assume_role and assume_role.to_wire()
        self.set_arguments({"region": region, "profile": profile, "assume_role": role, **keys})
        StackModel.of(self).extensions[_COPIES] = None
        self._public: dict[str, Any] = {
            "region": region,
            "profile": profile,
            "assume_role": assume_role,
            "version": version,
        }
        self.has_keys = any(keys.values())

    def copy_to(self, stack: Construct) -> "AlicloudProvider":
        """The default provider of another stack, with the same settings apart from the keys."""
        return AlicloudProvider(stack, "alicloud", **self._public)


def _alias_for_meshes(provider: AlicloudProvider) -> str:
    return "_of_".join(filter(None, ("meshes", provider.alias)))


def _put_meshes_behind_the_guard(stack: StackModel) -> None:
    """A plan that fails still prints what it has so far, and a mesh has its kubeconfig in it."""
    aliases = {each.key: _alias_for_meshes(each) for each in stack.of_class(AlicloudProvider)}
    for block, key in stack.blocks.items():
        if key in aliases and isinstance(block, Resource) and block.terraform_resource_type == MESH:
            block.set_arguments({"provider": f"alicloud.{aliases[key]}"})


def _copies(stack: StackModel) -> Iterator[JsonObject]:
    """Only a copy waits for the guard, since that can put off the lookups of a provider."""
    for provider in stack.of_class(AlicloudProvider):
        (block,) = provider.to_terraform()["provider"]["alicloud"]
        own = {"source_ip": AFTER_GUARD.template(), **block, "alias": _alias_for_meshes(provider)}
        yield {"provider": {"alicloud": [own]}}


_COPIES = Extension(edit=_put_meshes_behind_the_guard, render=_copies)
