"""A program that takes over the state of an HCL project.

An object is moved to its new address wherever the provider would leave it alone. Otherwise its old
address is forgotten and it is adopted. Every other resource is forgotten.
"""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from constructs_lib.convert.program import Settings, prepare_all, program_text
from constructs_lib.convert.releases import is_convertible, release_arguments
from constructs_lib.convert.stack import Member, Provider, StackContents
from constructs_lib.convert.values import Call
from constructs_lib.deploy.state import Instance
from constructs_lib.documents.sources import documents_or_raise
from constructs_lib.documents.streams import parse_stream
from constructs_lib.errors import ConfigError, FieldPath, Finding
from constructs_lib.kinds.builtin.layers import CRD, defined_kind
from constructs_lib.kinds.pipeline import CanonicalObject
from constructs_lib.objects import Document
from constructs_lib.objects.durations import parse_duration
from constructs_lib.objects.values import JsonObject, copied, dig, leaves, select
from constructs_lib.review.fields.comparison import Hidden
from constructs_lib.review.fields.secrecy import concealed
from constructs_lib.review.readers import reader_for
from constructs_lib.review.readers.bookkeeping import is_bookkeeping
from constructs_lib.review.state import declaration_of, sensitive_paths_of

_CLASSES = {"kubernetes_manifest": "KubernetesProvider", "kubectl_manifest": "KubectlProvider"}
_SOURCES = {"hashicorp/kubernetes": "KubernetesProvider", "alekc/kubectl": "KubectlProvider"}
_KUBERNETES = "constructs_lib.kubernetes"
_NEVER_SECRET = (("apiVersion",), ("kind",), ("metadata", "name"), ("metadata", "namespace"))


def write_program_for_state(
    instances: Sequence[Instance], settings: Settings
) -> tuple[str, list[Finding]]:
    """The program's text, and the warnings."""
    objects = [each for each in instances if each.type in _CLASSES]
    releases = list(filter(is_convertible, instances))
    if not objects and not releases:
        raise ConfigError("the state has no kubernetes_manifest, kubectl_manifest or helm_release.")
    if any(is_bookkeeping(each.address, ()) for each in instances):
        raise ConfigError("this is the state of a stack that uses this library already.")
    aliases = sorted({each.provider_alias for each in (*objects, *releases)})

    def provider_of(instance: Instance, class_name: str) -> Provider:
        alias = instance.provider_alias or None
        is_own_cluster = alias and len(aliases) > 1
        access = re.sub(r"\W", "_", f"{alias}_access") if is_own_cluster else "access"
        return Provider(class_name, alias, access)

    members: list[tuple[Instance, Member]] = []
    for alias in sorted({each.provider_alias for each in objects}):
        on_cluster = [each for each in objects if each.provider_alias == alias]
        canonical = prepare_all(list(map(_document, on_cluster)), settings)
        in_use = {each.identity[:2] for each in canonical}
        for instance, each in zip(on_cluster, canonical, strict=True):
            # The other way would gain nothing, and leave its fields to their former manager.
            stays = instance.type == "kubectl_manifest"
            provider = provider_of(
                instance, "KubectlProvider" if stays else settings.provider_class
            )
            members.append((instance, _member(instance, each, provider, in_use)))

    others = [each for each in instances if each.type not in _CLASSES]
    not_moved = [*others, *(instance for instance, each in members if not each.former_address)]
    # Terraform has a provider read what it forgets.
    readers = [
        provider_of(i, _SOURCES[i.provider_source])
        for i in not_moved
        if i.provider_source in _SOURCES
    ]
    adopted = [
        (release_arguments(each), provider_of(each, settings.provider_class)) for each in releases
    ]
    providers = {*(member.provider for _, member in members), *readers, *(p for _, p in adopted)}
    contents = StackContents(
        [member for _, member in members],
        sorted(providers, key=lambda each: (each.class_name, each.alias or "")),
        sorted({each.resource for each in not_moved}),
        releases=adopted,
    )
    warnings = [warning for _, member in members for warning in member.canonical.warnings]
    warnings += _warnings(members, others, aliases)
    return program_text({settings.stack: contents}, settings, "a Terraform state"), warnings


def _document(instance: Instance) -> Document:
    manifest = copied(declaration_of(instance), keep_nulls=instance.type == "kubectl_manifest")
    if not isinstance(manifest.get("metadata"), dict):
        raise ConfigError("has no object. Apply the project first.").within(instance.address)
    if namespace := instance.attributes.get("override_namespace"):
        manifest["metadata"]["namespace"] = namespace
    return documents_or_raise(parse_stream(json.dumps(manifest), instance.address))[0]


def _member(
    instance: Instance, canonical: CanonicalObject, provider: Provider, in_use: set[tuple[str, str]]
) -> Member:
    is_secret = canonical.identity[:2] == ("", "Secret")
    is_kubectl = provider.class_name == "KubectlProvider"
    reader = reader_for(instance.type)
    can_move = (
        provider.class_name == _CLASSES[instance.type]
        and not instance.is_tainted
        and not canonical.traits.adopt_only
        and (reader and reader.identity(instance.attributes)) == canonical.identity
        and (is_kubectl or not is_secret)
        # Beside its objects, a CRD must be known to exist.
        and (
            is_kubectl
            or canonical.identity[:2] != CRD
            or defined_kind(canonical.manifest) not in in_use
        )
    )
    options = {"adopt": not can_move}
    if is_kubectl or not is_secret:
        options |= _options(instance)
    return Member(
        canonical,
        provider,
        {name: value for name, value in options.items() if value},
        instance.address if can_move else None,
        _secret_texts(instance, canonical),
    )


def _secret_texts(instance: Instance, canonical: CanonicalObject) -> list[FieldPath]:
    # A Secret's values become variables anyway.
    skipped = ("data", "stringData") if canonical.identity[:2] == ("", "Secret") else ()
    return [
        path
        for path, value in leaves(concealed(canonical.manifest, sensitive_paths_of(instance)))
        if isinstance(value, Hidden) and path not in _NEVER_SECRET and path[0] not in skipped
    ]


def _options(instance: Instance) -> JsonObject:
    """The resource's arguments as `Manifest`'s."""
    given = instance.attributes
    if instance.type == "kubectl_manifest":
        paths = [
            re.sub(r"\.([0-9]+)(?=\.|$)", r"[\1]", p) for p in given.get("ignore_fields") or ()
        ]
        return {
            "protect": bool(given.get("apply_only")),
            # Without server-side apply, the provider gives the old fields to the new manager.
            "field_manager": given.get("server_side_apply") and given.get("field_manager"),
            "computed_fields": paths,
        }
    limits = dig(given, "timeouts", 0) or {}
    seconds = {name: parse_duration(text) for name, text in limits.items() if text}
    timeouts = {
        name: Call("datetime", "timedelta", keywords={"seconds": int(limit)})
        for name, limit in seconds.items()
        if limit and limit >= 1
    }
    return {
        "field_manager": dig(given, "field_manager", 0, "name"),
        "force_conflicts": dig(given, "field_manager", 0, "force_conflicts"),
        "computed_fields": given.get("computed_fields"),
        "wait": _wait(dig(given, "wait", 0) or given.get("wait_for") or {}),
        "timeouts": timeouts and Call(_KUBERNETES, "Timeouts", keywords=timeouts),
    }


def _wait(block: JsonObject) -> Call | None:
    conditions = {each["type"]: each["status"] for _, each in select(block, "condition.*")}
    if block.get("rollout"):
        return Call(_KUBERNETES, "Wait.for_rollout")
    if block.get("fields"):
        return Call(_KUBERNETES, "Wait.for_fields", (block["fields"],))
    if set(conditions.values()) == {"True"}:
        return Call(_KUBERNETES, "Wait.for_condition", tuple(conditions))
    return Call(_KUBERNETES, "Wait", keywords={"conditions": conditions}) if conditions else None


def _warnings(
    members: Sequence[tuple[Instance, Member]], others: Sequence[Instance], aliases: Sequence[str]
) -> Iterator[Finding]:
    def about(origin: str, message: str) -> Finding:
        return replace(Finding.warning((), message, "not-converted"), origin=origin)

    for resource, instance in {each.resource: each for each in others}.items():
        if is_convertible(instance):
            if "version" not in release_arguments(instance).options:
                message = "check chart=: it must be a path from the new project, or have repo=."
                yield about(resource, message)
            continue
        message = "is no manifest, so the stack forgets it without deleting it."
        if instance.type == "helm_release":
            message = "has a post-renderer or write-only values, so the stack only forgets it."
        if instance.provider_source not in (*_SOURCES, "builtin/terraform"):
            message += " Its provider is not declared, so first run `terraform state rm` on it."
        yield about(resource, message)
    for source in sorted({instance.provider_source for instance, _ in members} - set(_SOURCES)):
        if source.endswith("/kubectl"):
            command = f"terraform state replace-provider {source} alekc/kubectl"
            yield about(source, f"the stack uses another provider. First run `{command}`.")
    if len(aliases) > 1:
        message = (
            "a state does not say which cluster each reaches. Check each Kubeconfig's context."
        )
        yield about("providers", message)
