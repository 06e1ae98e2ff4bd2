"""What a stack's blocks and providers must not have in common, or lack."""

from collections.abc import Iterable
from pathlib import Path

from constructs_lib.errors import Finding
from constructs_lib.objects.values import dig
from constructs_lib.terraform.dependencies import address_of
from constructs_lib.terraform.engine import IConstruct, framework
from constructs_lib.terraform.logical_ids import is_valid_name
from constructs_lib.terraform.model import StackModel
from constructs_lib.terraform.resources import provider_key
from constructs_lib.terraform.warnings import report

_PROVIDER_CONSTRUCTS = {"alicloud": "AlicloudProvider", "kubernetes": "KubernetesProvider"}


def check_addresses(stack: StackModel, tree: Iterable[IConstruct]) -> None:
    """Every block of the library's has a valid address, and one that no other block has."""
    # cdktf would merge two such blocks into one, and Terraform then delete an object.
    owners: dict[str, IConstruct] = {}
    for block in tree:
        if not isinstance(block, framework.TerraformResource | framework.TerraformDataSource):
            continue
        address = address_of(block)
        owner = owners.setdefault(address, block)
        if owner is not block and (block in stack.blocks or owner in stack.blocks):
            message = (
                f"has the same Terraform address as {owner.node.path}: {address}. An address "
                "keeps only an id's ASCII letters, digits, '-' and '_'. Change one of the ids."
            )
            report(block, [Finding((), message)])
        elif block in stack.blocks and not is_valid_name(address.rpartition(".")[2]):
            message = f"{address} is no Terraform address. Correct its override_logical_id."
            report(block, [Finding((), message)])


def check_backend(stack: StackModel, tree: Iterable[IConstruct]) -> None:
    """cdktf deletes a stack's folder once a synth leaves the stack out, as `skip=` does."""
    for backend in (each for each in tree if isinstance(each, framework.LocalBackend)):
        path = dig(backend.to_terraform(), "terraform", "backend", "local", "path")
        stacks = Path(stack.app.construct.outdir, "stacks").resolve()
        if path and (stacks / stack.name / path).resolve().is_relative_to(stacks):
            message = (
                "is inside cdktf's output, so cdktf would delete the state when the stack is "
                "renamed or skipped. Move the file out of there, and pass its absolute path."
            )
            report(backend, [Finding.harm(("path",), message, "state-in-output")])


def check_providers(stack: StackModel, tree: Iterable[IConstruct]) -> None:
    """Terraform makes up an empty provider for a missing one, which then dials who knows what."""
    declared: dict[str, framework.TerraformProvider] = {}
    for provider in (each for each in tree if isinstance(each, framework.TerraformProvider)):
        first = declared.setdefault(provider_key(provider), provider)
        if first is not provider:
            message = f"is the same provider as {first.node.path}. Give one an alias."
            report(provider, [Finding((), message)])
    for key, user in {key: user for user, key in reversed(stack.blocks.items())}.items():
        if key in _PROVIDER_CONSTRUCTS and key not in declared:
            aliased = any(other.startswith(f"{key}.") for other in declared)
            message = (
                f"the stack's {key} providers all have an alias. Pass provider= to choose one."
                if aliased
                else f"the stack has no {key} provider. Add {_PROVIDER_CONSTRUCTS[key]} to it."
            )
            report(user, [Finding((), message)])
