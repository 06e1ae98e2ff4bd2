"""Whether a policy, a binding or a webhook applies to the creation of an object."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from constructs_lib.errors import FieldPath
from constructs_lib.objects import Identity
from constructs_lib.objects.tokens import contains_token, is_token
from constructs_lib.objects.values import JsonObject, dig
from constructs_lib.schemas.cel import Undecided

NAME_LABEL = "kubernetes.io/metadata.name"


@dataclass(frozen=True, kw_only=True)
class Request:
    """The creation of one object."""

    identity: Identity
    version: str
    resource: str
    """Its kind's plural. Empty if that is not known."""
    object: JsonObject
    """With the server's defaults."""
    uncertain: list[FieldPath]
    """Where the server may have put something else."""
    namespace: JsonObject | None
    """Its Namespace, if that is in sight with all of its labels."""


def has_rule(rules: Iterable[Mapping[str, Any]], request: Request) -> bool:
    """Whether any of these rules names the request."""
    if contains_token(list(rules)):
        raise Undecided("what it applies to is a token")
    scope = "Namespaced" if request.identity.namespace else "Cluster"
    asked = {
        "apiGroups": {request.identity.group},
        "apiVersions": {request.version},
        "operations": {"CREATE"},
        "resources": {request.resource, "*/*", f"{request.resource}/*"},
    }
    for rule in rules:
        if all(
            {"*", *names}.intersection(rule.get(f) or ()) for f, names in asked.items()
        ) and rule.get("scope", "*") in ("*", scope):
            if rule.get("resourceNames") and is_token(request.identity.name):
                raise Undecided("the object's name is a token")
            if request.identity.name in (rule.get("resourceNames") or [request.identity.name]):
                return True
    return False


def matches(constraints: Mapping[str, Any], request: Request) -> bool:
    """By a policy's `matchConstraints`, or a binding's `matchResources`."""
    rules = constraints.get("resourceRules")
    if (rules and not has_rule(rules, request)) or has_rule(
        constraints.get("excludeResourceRules") or (), request
    ):
        return False
    own = dig(request.object, "metadata", "labels") or {}
    if not selects(constraints.get("objectSelector"), own):
        return False
    selector, name = constraints.get("namespaceSelector"), request.identity.namespace
    if request.identity[:2] == ("", "Namespace"):
        return selects(selector, own)
    if not name:
        return True
    labels = dig(request.namespace, "metadata", "labels") or {}
    known = labels if is_token(labels) else {**labels, NAME_LABEL: name}
    return selects(selector, known, is_whole=request.namespace is not None)


def selects(selector: Mapping[str, Any] | None, labels: Any, *, is_whole: bool = True) -> bool:
    """Whether a label selector takes these labels.

    Args:
        is_whole: There are no more labels than these.
    """
    if contains_token(selector):
        raise Undecided("a selector has a token")
    exact = (dig(selector, "matchLabels") or {}).items()
    terms = [{"key": key, "operator": "In", "values": [value]} for key, value in exact]
    is_in_doubt = False
    for term in (*terms, *(dig(selector, "matchExpressions") or ())):
        key, operator = term.get("key"), term.get("operator")
        is_hidden = is_token(labels) or (
            key not in labels and (not is_whole or any(map(is_token, labels)))
        )
        if is_hidden or (operator in ("In", "NotIn") and is_token(labels.get(key))):
            is_in_doubt = True
        elif operator in ("In", "NotIn"):
            if (labels.get(key) in (term.get("values") or ())) != (operator == "In"):
                return False
        elif (key in labels) != (operator == "Exists"):
            return False
    if is_in_doubt:
        raise Undecided(
            "it selects by a label that is a token, or of a Namespace that is not in sight"
        )
    return True
