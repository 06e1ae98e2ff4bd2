"""Tokens for the values of a live object."""

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.kubernetes.declaration import Declaration
from constructs_lib.kubernetes.delivery.base import lookup_arguments
from constructs_lib.kubernetes.providers.base import ClusterProvider
from constructs_lib.kubernetes.secret import reveals_secret
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import dig
from constructs_lib.terraform.code_tokens import code_token
from constructs_lib.terraform.engine import framework
from constructs_lib.terraform.literals import hcl
from constructs_lib.terraform.model import errors_at
from constructs_lib.terraform.paths import parse_path
from constructs_lib.terraform.resources import DataSource

_NAME = (("metadata", "name"), ("metadata", "namespace"))
_AFTER_APPLY = "live"


def token(declared: Declaration, conversion: str | None, path: str) -> framework.IResolvable:
    """The value at a path, through a Terraform function such as `tostring`."""
    resource = declared.construct
    with errors_at(resource):
        steps = parse_path(path)
        if reveals_secret(declared.canonical, steps):
            raise Finding(steps, "would reveal the Secret. Use its source.").as_error()
    if steps in _NAME and is_token(name := dig(declared.edited_body(), *steps)):
        # A resource keeps the first name that it got from a token.
        value = f"[{hcl(name)}, {hcl(resource._attribute('id', path))}][0]"
    elif attribute := declared.delivery.attribute(declared.canonical, declared.intent, steps, path):
        value = hcl(resource._attribute(attribute))
    else:
        value = _looked_up(declared, steps, path, exists=resource._attribute("id", path))
    return code_token(f"{conversion}({value})" if conversion else value)


def lookup(declared: Declaration, id: str, *, after_apply: bool) -> DataSource:
    """The child whose `objects` are the one live object, or none."""
    if id not in declared.lookups:
        provider = declared.provider
        declared.lookups[id] = DataSource(
            declared.construct,
            id,
            "kubernetes_resources",
            lookup_arguments(declared.canonical.manifest["apiVersion"], declared.identity),
            provider=provider.lookup_provider()
            if isinstance(provider, ClusterProvider)
            else provider,
            depends_on=declared.construct if after_apply else (),
        )
    return declared.lookups[id]


def _looked_up(
    declared: Declaration, steps: FieldPath, path: str, exists: framework.IResolvable
) -> str:
    if steps[0] != "metadata" or not declared.canonical.traits.hides_metadata:
        source = lookup(declared, _AFTER_APPLY, after_apply=True)
        return hcl(source.interpolation_for_attribute(f"objects[0].{path}"))
    if (value := dig(declared.edited_body(), *steps)) is None:
        message = "the provider cannot read this for this kind."
        raise Finding(steps, message).as_error().within(declared.construct.node.path)
    return f"[{hcl(value)}, {hcl(exists)}][0]"
