"""Selectors, autoscalers, disruption budgets, claims and RBAC."""

from collections.abc import Iterator

from constructs_lib.errors import Finding
from constructs_lib.kinds.builtin.refusals.common import (
    COUNT_OR_PERCENT,
    NOT_EMPTY,
    NOT_NEGATIVE,
    OBJECT_NAME,
    POSITIVE,
    labels,
)
from constructs_lib.objects.cursor import Cursor
from constructs_lib.objects.metadata import is_dns_subdomain, is_label_key
from constructs_lib.objects.rules import Must, Rules, at_most_one, one_of, rule


@rule
def _values_fit_the_operator(term: Cursor) -> Iterator[Finding]:
    operator, values = term["operator"].text, term["values"]
    if operator in ("In", "NotIn") and values.empty:
        yield values.error(f"{operator} needs at least one.")
    elif operator in ("Exists", "DoesNotExist") and values.filled:
        yield values.error(f"{operator} takes none. Remove them.")


@rule
def _replica_range(spec: Cursor) -> Iterator[Finding]:
    if 0 < (spec["maxReplicas"].number or 0) < (spec["minReplicas"].number or 0):
        yield spec["maxReplicas"].error("is below minReplicas.")


@rule
def _metric_has_its_source(metric: Cursor) -> Iterator[Finding]:
    kind = metric["type"].text
    if kind in _METRICS and (source := metric[kind[0].lower() + kind[1:]]).absent:
        yield source.error(f"is required where the type is {kind}.")


@rule
def _claims_some_storage(spec: Cursor) -> Iterator[Finding]:
    # An adopted claim is often declared with only its size, or without it.
    for field in (spec["accessModes"], spec["resources"]["requests"]["storage"]):
        if field.empty:
            message = "is missing, so the server will refuse to create the claim."
            yield Finding.warning(field.path, message, "missing-field")


@rule
def _resources_or_urls(policy: Cursor) -> Iterator[Finding]:
    if policy["verbs"].value == []:
        yield policy["verbs"].error("needs at least one.")
    for name in ("apiGroups", "resources"):
        if policy["nonResourceURLs"].empty and policy[name].empty:
            yield policy[name].error('needs at least one. The core API group is "".')
        elif policy["nonResourceURLs"].filled and policy[name].filled:
            yield policy[name].error("cannot be set beside nonResourceURLs. Use two rules.")


@rule
def _account_has_a_namespace(subject: Cursor) -> Iterator[Finding]:
    if subject["kind"].text == "ServiceAccount" and subject["namespace"].empty:
        yield subject["namespace"].error("is required for a ServiceAccount here.")


@rule
def _account_name(subject: Cursor) -> Iterator[Finding]:
    name = subject["name"]
    if subject["kind"].text == "ServiceAccount" and name.text and not is_dns_subdomain(name.text):
        yield name.error(OBJECT_NAME.message)


_METRICS = ("ContainerResource", "External", "Object", "Pods", "Resource")
_KEY = Must(str, is_label_key, "must be the key of a label.")

RULES: dict[str, Rules] = {
    "meta.v1.LabelSelector": {"matchLabels": [labels]},
    "meta.v1.LabelSelectorRequirement": {
        "": [_values_fit_the_operator],
        "key": [_KEY],
        "operator": [NOT_EMPTY, one_of("In", "NotIn", "Exists", "DoesNotExist")],
    },
    "core.v1.NodeSelectorRequirement": {"": [_values_fit_the_operator], "key": [_KEY]},
    "autoscaling.v2.HorizontalPodAutoscalerSpec": {
        "": [_replica_range],
        "minReplicas": [NOT_NEGATIVE],
        "maxReplicas": [POSITIVE],
    },
    "autoscaling.v2.MetricSpec": {"": [_metric_has_its_source], "type": [one_of(*_METRICS)]},
    "autoscaling.v2.MetricTarget": {
        "type": [one_of("Utilization", "Value", "AverageValue")],
        "averageUtilization": [POSITIVE],
    },
    "policy.v1.PodDisruptionBudgetSpec": {
        "": [at_most_one("minAvailable", "maxUnavailable")],
        "minAvailable": COUNT_OR_PERCENT,
        "maxUnavailable": COUNT_OR_PERCENT,
    },
    "core.v1.PersistentVolumeClaim": {"spec": [_claims_some_storage]},
    "rbac.v1.PolicyRule": {"": [_resources_or_urls]},
    "rbac.v1.RoleRef": {
        "apiGroup": [one_of("rbac.authorization.k8s.io")],
        "kind": [NOT_EMPTY, one_of("Role", "ClusterRole")],
        "name": [NOT_EMPTY],
    },
    "rbac.v1.Subject": {
        "": [_account_name],
        "kind": [NOT_EMPTY, one_of("ServiceAccount", "User", "Group")],
        "name": [NOT_EMPTY],
    },
    "rbac.v1.ClusterRoleBinding": {
        "roleRef.kind": [one_of("ClusterRole")],
        "subjects.*": [_account_has_a_namespace],
    },
}
