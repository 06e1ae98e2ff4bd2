"""The built-in objects inside OpenYurt's, checked and spelled as they would be on their own."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import jsonpatch

from constructs_lib.errors import FieldPath, Finding, did_you_mean
from constructs_lib.kinds.builtin.typed import traits_of
from constructs_lib.kinds.openyurt.facts import TEMPLATE_FIELDS
from constructs_lib.objects import Traits
from constructs_lib.objects.tokens import contains_token, is_token
from constructs_lib.objects.values import JsonObject, copied, dig, select

_PARTIAL = ("missing-field", "incomplete-object")
_TEMPLATES = ("spec", "workload", "workloadTemplate")


def workload_templates(app_set: JsonObject) -> Iterator[tuple[FieldPath, str, JsonObject]]:
    """Each template of a YurtAppSet, with its path and its kind."""
    for kind, field in TEMPLATE_FIELDS.items():
        for at, template in select(app_set, ".".join((*_TEMPLATES, field))):
            yield at, kind, template


def canonicalize(kind: str, template: JsonObject) -> None:
    """Rewrite a template as the webhook's Go types will."""
    if all(finding.severity == "warning" for finding in _check(kind, template)):
        list(_traits(kind).canonicalize(template))


def check_pod(template: Any, at: FieldPath) -> Iterator[Finding]:
    """The findings about a pod template."""
    if not is_token(template):
        yield from (_under(at, finding) for finding in _check("Pod", template or {"spec": {}}))


def check_app_set(app_set: JsonObject) -> Iterator[Finding]:
    """The webhook checks the template with each tweak alone, and by itself only without any."""
    if not app_set["apiVersion"].endswith("/v1beta1") or _hides_its_template(app_set):
        return
    found = list(workload_templates(app_set))
    if len(found) != 1:
        yield Finding(_TEMPLATES, f"needs exactly one of {' and '.join(TEMPLATE_FIELDS.values())}.")
        return
    ((at, kind, template),) = found
    own = list(_check(kind, template))
    tweaks = list(select(app_set, "spec.workload.workloadTweaks.*.tweaks"))
    remaining = set(own) if not tweaks else set[Finding]()
    for path, tweak in tweaks:
        yield from _unknown_containers(template, tweak, path)
        try:
            findings = list(_check(kind, _tweaked(kind, template, tweak)))
        except (
            jsonpatch.JsonPatchException,
            jsonpatch.JsonPointerException,
            TypeError,
            AttributeError,
        ):
            if not contains_token(template):
                message = "a path is not in the workload. A patch cannot rely on another tweak."
                yield Finding((*path, "patches"), message)
            findings = own
        remaining.update(findings)
        for finding in (each for each in findings if each not in own):
            yield replace(finding, path=path, message=f"with it, {replace(finding, code='')}")
    yield from (_under(at, finding) for finding in own if finding in remaining)
    if not any(dig(app_set, "spec", name) is not None for name in ("pools", "nodepoolSelector")):
        message = "without pools or a nodepoolSelector, nothing runs."
        yield Finding.harm(("spec",), message, "no-pools")


def _hides_its_template(app_set: JsonObject) -> bool:
    paths = [(*_TEMPLATES, field)[:n] for field in TEMPLATE_FIELDS.values() for n in range(5)]
    return any(is_token(dig(app_set, *path)) for path in paths)


def _traits(kind: str) -> Traits:
    return traits_of("v1" if kind == "Pod" else "apps/v1", kind)


def _check(kind: str, template: Any) -> Iterator[Finding]:
    if not isinstance(template, dict):
        yield Finding((), "must be an object.")
        return
    # Unlike an adopted object, a template cannot be declared in part.
    for finding in _traits(kind).check(template):
        yield replace(finding, severity="error") if finding.code in _PARTIAL else finding


def _under(at: FieldPath, finding: Finding) -> Finding:
    return replace(finding, path=(*at, *finding.path))


def _containers(workload: JsonObject) -> list[JsonObject]:
    patterns = (f"spec.template.spec.{field}.*" for field in ("containers", "initContainers"))
    return [c for pattern in patterns for _, c in select(workload, pattern) if isinstance(c, dict)]


def _unknown_containers(
    template: JsonObject, tweak: JsonObject, at: FieldPath
) -> Iterator[Finding]:
    names = [str(container.get("name")) for container in _containers(template)]
    for path, name in select(tweak, "containerImages.*.name", at):
        if names and name not in names and not contains_token(names):
            message = f"no container has this name, so it does nothing.{did_you_mean(name, names)}"
            yield Finding.harm(path, message, "unknown-container")


def _tweaked(kind: str, template: JsonObject, tweak: JsonObject) -> Any:
    workload = copied(template)
    for _, replicas in select(tweak, "replicas"):
        workload["spec"]["replicas"] = replicas
    images = {each["name"]: each["targetImage"] for _, each in select(tweak, "containerImages.*")}
    for container in _containers(workload):
        if (image := images.get(container.get("name"))) is not None:
            container["image"] = image
    if not (patches := [patch for _, patch in select(tweak, "patches.*")]):
        return workload
    # Go writes these structs even when they are empty, so a patch can add to them.
    for holder in (workload, dig(workload, "spec", "template")):
        if isinstance(holder, dict):
            holder.setdefault("metadata", {})
    for container in _containers(workload):
        container.setdefault("resources", {})
    for _, spec in select(workload, "spec"):
        spec.setdefault("strategy" if kind == "Deployment" else "updateStrategy", {})
    for patch in (p for p in patches if not contains_token([p["operation"], p["path"]])):
        step = {
            "op": patch["operation"],
            "path": patch["path"],
            "value": _named(patch.get("value")),
        }
        jsonpatch.apply_patch(workload, [step], in_place=True)
    return workload


def _named(value: Any) -> Any:
    """A copy with a name in the place that the controller keeps for the pool's."""
    if isinstance(value, dict):
        return {key: _named(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_named, value))
    return value.replace("{{nodepool-name}}", "pool") if isinstance(value, str) else value
