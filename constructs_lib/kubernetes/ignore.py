"""Leave an annotation or a label to the controller that writes it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from constructs_lib.errors import ConfigError, FieldPath
from constructs_lib.kubernetes.manifest import Manifest
from constructs_lib.kubernetes.metadata_keys import MetadataMap, checked_keys
from constructs_lib.kubernetes.synth.passes import synthesized
from constructs_lib.objects.values import dig
from constructs_lib.terraform.blocks import nested_at
from constructs_lib.terraform.dependencies import address_of
from constructs_lib.terraform.engine import Construct, IConstruct, framework
from constructs_lib.terraform.model import Extension, StackModel, errors_at
from constructs_lib.terraform.paths import attribute_path
from constructs_lib.terraform.warnings import report

_TEMPLATE: FieldPath = ("spec", 0, "template", 0)
_POD_TEMPLATES: dict[str, FieldPath] = {
    "kubernetes_cron_job": ("spec", 0, "job_template", 0, *_TEMPLATE),
    "kubernetes_daemon_set": _TEMPLATE,
    "kubernetes_daemonset": _TEMPLATE,
    "kubernetes_deployment": _TEMPLATE,
    "kubernetes_job": _TEMPLATE,
    "kubernetes_replication_controller": _TEMPLATE,
    "kubernetes_stateful_set": _TEMPLATE,
}
_WITHOUT_METADATA_MAPS = re.compile(
    r"kubernetes_(manifest|annotations|labels|env|node_taint|\w+_v1_data)"
)
_CHILD_ID = "ignored-keys"


def ignore_annotations(resource: IConstruct, *keys: str, pod_template: bool = True) -> None:
    """Leave these annotations to others, on one object or on all that are below a construct.

    Args:
        resource: A `Manifest`, a prebuilt typed resource, or any construct, even a stack. Below
            one, it also reaches the objects that are added later.
        pod_template: False ignores them on the object alone. Default: a workload's pod template
            is covered too.
    """
    _ignore(resource, "annotations", keys, pod_template)


def ignore_labels(resource: IConstruct, *keys: str, pod_template: bool = True) -> None:
    """Leave these labels to others. The arguments are those of `ignore_annotations`."""
    _ignore(resource, "labels", keys, pod_template)


def ignore_path(
    key: str,
    *,
    field: Literal["annotations", "labels"] = "annotations",
    pod_template_of: str | None = None,
) -> str:
    """The `ignore_changes` path of one key on a typed resource.

    Args:
        pod_template_of: A resource type, such as `kubernetes_cron_job_v1`, for the path in its
            pod template. Default: the path is in the object's own metadata.
    """
    prefix = () if pod_template_of is None else _pod_template(pod_template_of)
    if prefix is None:
        raise ConfigError(f"ignore_path: pod_template_of: {pod_template_of} has no pod template.")
    return attribute_path(*prefix, "metadata", 0, field, key=checked_keys(field, key)[0])


def _pod_template(resource_type: str) -> FieldPath | None:
    return _POD_TEMPLATES.get(resource_type.removesuffix("_v1"))


@dataclass(frozen=True)
class _Wish:
    """Keys to ignore on all that is below a construct."""

    scope: IConstruct
    field: MetadataMap
    keys: list[str]
    pod_template: bool


def _ignore(construct: object, field: MetadataMap, keys: Iterable[str], pod_template: bool) -> None:
    if not isinstance(construct, Construct):
        given = type(construct).__name__
        raise ConfigError(f"ignore_{field}: takes a construct, such as a Manifest, not a {given}.")
    with errors_at(construct):
        if not (names := checked_keys(field, keys)):
            raise ConfigError(f"ignore_{field}: name at least one key.")
        wish = _Wish(construct, field, names, pod_template)
        if not isinstance(construct, framework.TerraformResource):
            synthesized(construct).add(wish, _WISHES)
        elif _has_metadata(construct):
            _ignore_on(construct, wish)
        else:
            raise ConfigError(
                f"ignore_{field}: cannot ignore single keys on this "
                f"{construct.terraform_resource_type}. "
                "Declare the object with constructs_lib's Manifest, or with a typed resource."
            )


def _grant_wishes(stack: StackModel) -> None:
    for wish in stack.of_class(_Wish):
        for each in wish.scope.node.find_all():
            if isinstance(each, framework.TerraformResource) and _has_metadata(each):
                try:
                    _ignore_on(each, wish)
                except ConfigError as error:
                    report(each, error.findings)


_WISHES = Extension(edit=_grant_wishes)


def _has_metadata(resource: framework.TerraformResource) -> bool:
    if isinstance(resource, Manifest):
        return True
    name = resource.terraform_resource_type
    return name.startswith("kubernetes_") and not _WITHOUT_METADATA_MAPS.fullmatch(name)


def _ignore_on(resource: framework.TerraformResource, wish: _Wish) -> None:
    field, resource_type = wish.field, resource.terraform_resource_type
    if isinstance(resource, Manifest):
        resource.ignore(field, wish.keys, pod_template=wish.pod_template)
        return
    synthesized(resource)
    child = resource.node.try_find_child(_CHILD_ID)
    ignored = child if isinstance(child, _IgnoredKeys) else _IgnoredKeys(resource)
    for key in wish.keys:
        ignored.paths[ignore_path(key, field=field)] = None
        if wish.pod_template and _pod_template(resource_type):
            ignored.paths[ignore_path(key, field=field, pod_template_of=resource_type)] = None


class _IgnoredKeys(framework.TerraformElement):
    """Adds paths at synth, so that it makes no difference when the user sets the lifecycle."""

    def __init__(self, resource: framework.TerraformResource) -> None:
        super().__init__(resource, _CHILD_ID)
        self._resource = resource
        self.paths: dict[str, None] = {}

    def to_terraform(self) -> Any:
        address = address_of(self._resource)
        own = dig(self._resource.to_terraform(), "resource", *address.split("."))
        declared = dig(own, "lifecycle", "ignore_changes") or []
        if own is None or declared == "all":
            return {}
        missing = [path for path in self.paths if path not in declared]
        return nested_at(address, {"lifecycle": {"ignore_changes": missing}})
