"""The helm providers that come with a stack's providers of objects, and go the same way."""

from collections.abc import Iterator

from constructs_lib.deploy.releases import helm_alias
from constructs_lib.errors import Finding
from constructs_lib.kubernetes.declaration import Declaration
from constructs_lib.kubernetes.providers.base import ClusterProvider, without_environment
from constructs_lib.kubernetes.providers.environment import alarm_for
from constructs_lib.kubernetes.providers.gate import after_gate
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.literals import escape
from constructs_lib.terraform.model import Extension, StackModel
from constructs_lib.terraform.resources import providers_by_key
from constructs_lib.terraform.warnings import report

# 3.1.1 ended an inconsistent result after each upgrade of a chart's version.
_REQUIRED = {"source": "hashicorp/helm", "version": ">= 3.1.1, < 4.0.0"}


def _releases(stack: StackModel) -> list[Declaration]:
    """Those that the stack's state may have: its own, and those that move away from it."""
    return [
        each
        for each in stack.app.of_class(Declaration)
        if each.delivery.contents
        and (
            each.stack is stack
            or ((origin := each.stack.origin_of(each.construct)) and origin.stack == stack.name)
        )
    ]


def _by_alias(stack: StackModel) -> dict[str | None, ClusterProvider]:
    """Of two providers with one alias, the one that has releases."""
    in_use = [each.provider for each in _releases(stack)]
    providers = (p for p in stack.of_class(ClusterProvider) if "lookups_for_" not in str(p.alias))
    # Synth cannot know that a stack's last release has left the code. But this provider needs a
    # gate, which a stack on `KubernetesProvider` alone is spared.
    wanted = (each for each in providers if in_use or each.is_kubectl)
    ranked = sorted(wanted, key=lambda p: (p in in_use, p.is_kubectl))
    return {each.alias: each for each in ranked}


def with_helm_provider(stack: StackModel) -> list[ClusterProvider]:
    """The providers that one comes with."""
    return list(_by_alias(stack).values()) if HELM_PROVIDERS in stack.extensions else []


def _check(stack: StackModel) -> None:
    chosen = _by_alias(stack)
    for each in (each for each in _releases(stack) if each.stack is stack):
        if (first := chosen[getattr(each.provider, "alias", None)]) is not each.provider:
            message = f"{first.node.path} has releases too, and the same alias. Change one alias."
            report(each.construct, [Finding(("provider",), message)])


def _blocks(stack: StackModel) -> Iterator[JsonObject]:
    declared = providers_by_key(stack.construct)
    if not any(key.partition(".")[0] == "helm" for key in declared):
        yield {"terraform": {"required_providers": {"helm": _REQUIRED}}}
    # Terraform has the provider read even a release that it only forgets.
    has_former = any("helm_release." in address for address in stack.forgotten)
    for alias, provider in _by_alias(stack).items():
        block = _arguments(provider)
        yield {"provider": {"helm": [escape({**block, "alias": helm_alias(alias)})]}}
        if has_former and ".".join(filter(None, ("helm", alias))) not in declared:
            yield {"provider": {"helm": [escape({**block, "alias": alias})]}}
        if not provider.is_kubectl and not provider.cluster_connection.config_context:
            # Only the other provider would obey it, so the two would reach two clusters.
            name = "_".join(filter(None, ("helm_environment", alias)))
            yield {"locals": {name: escape(alarm_for({"KUBE_CTX": ""}))}}


def _arguments(provider: ClusterProvider) -> JsonObject:
    access = without_environment(provider.cluster_connection) | after_gate(provider.key)
    return {"helm_driver": "secret", "kubernetes": access}


HELM_PROVIDERS = Extension(check=_check, render=_blocks)
"""For a stack that has releases, or a `KubectlProvider`."""


def _join_former_stacks(stack: StackModel) -> None:
    if _releases(stack):
        stack.extensions[HELM_PROVIDERS] = None


FORMER_STACKS = Extension(edit=_join_former_stacks)
"""For an app in which a release moves."""
