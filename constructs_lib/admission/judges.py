"""The verdict of one cluster's CRDs, policies and Pod Security labels."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache

from constructs_lib.admission import pod_security
from constructs_lib.admission.matching import NAME_LABEL, Request, has_rule
from constructs_lib.admission.policies import BoundPolicy
from constructs_lib.admission.seen import ENFORCE, Seen, as_warning
from constructs_lib.admission.submitted import submitted
from constructs_lib.errors import Finding
from constructs_lib.kinds.builtin.layers import CRD, defined_kind
from constructs_lib.kinds.builtin.schemas import releases, shape_of
from constructs_lib.kinds.builtin.versions import parse_minor
from constructs_lib.kinds.registry import plural_of
from constructs_lib.objects import Identity, Traits
from constructs_lib.objects.identity import group_of
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import JsonObject, dig, select
from constructs_lib.schemas.cel import Undecided
from constructs_lib.schemas.crd import Crd

_ADMISSION = "admissionregistration.k8s.io"
_NAMESPACE = ("", "Namespace")
_MUTATING_RULES = {
    "MutatingWebhookConfiguration": "webhooks.*.rules.*",
    "MutatingAdmissionPolicy": "spec.matchConstraints.resourceRules.*",
}


class Judges:
    """Those among some objects. Of two with one identity, the later counts.

    Args:
        kubernetes_version: Default: the newest.
    """

    def __init__(self, objects: Iterable[Seen], kubernetes_version: str | None = None) -> None:
        self._seen: dict[Identity, Seen] = {}
        for each in objects:
            identity = Identity.of(each.manifest)
            self._seen[identity] = _later(self._seen.get(identity), each)
        self._minor = parse_minor(kubernetes_version or releases()[1])
        self._crds = {defined_kind(each.manifest): Crd(each.manifest) for each in self._of(*CRD)}
        self._mutating = [
            rule
            for kind, pattern in _MUTATING_RULES.items()
            for each in self._of(_ADMISSION, kind)
            for _, rule in select(each.manifest, pattern)
        ]
        self._policies = list(self._bound_policies())

    def verdict(
        self, manifest: JsonObject, traits: Traits | None, *, is_partial: bool = False
    ) -> Iterator[Finding]:
        """What the server would say of a new object, and a warning for each rule that is skipped.

        Args:
            is_partial: The object is adopted, and may have from others what it lacks here.
        """
        identity = Identity.of(manifest)
        crd = self._crds.get(identity[:2]) or (traits and _imported(traits.definition)) or None
        asks = self._policies or (self._mutating and (crd or identity.kind == "Pod"))
        request = self._request(manifest, identity, traits, crd) if asks else None
        may_be_mutated = bool(request and self._may_be_mutated(request))
        if crd:
            yield from crd.findings(manifest, is_partial=is_partial, may_be_mutated=may_be_mutated)
        for policy, exists in self._policies:
            is_sure = exists and "Deny" in policy.actions and not may_be_mutated
            for finding in policy.findings(request) if request else ():
                if is_partial and finding.severity == "error":
                    reason = Undecided("an adopted object may have more fields")
                    yield reason.finding((), f'the policy "{policy.name}"')
                else:
                    yield finding if is_sure else as_warning(finding)
        if traits and (namespace := self._seen.get(Identity(*_NAMESPACE, "", identity.namespace))):
            is_sure = namespace.exists and identity[:2] == ("", "Pod") and not may_be_mutated
            for finding in self._pod_security(manifest, traits, namespace.manifest, is_partial):
                yield finding if is_sure else as_warning(finding)

    def _of(self, group: str, kind: str) -> list[Seen]:
        return [each for identity, each in self._seen.items() if identity[:2] == (group, kind)]

    def _bound_policies(self) -> Iterator[tuple[BoundPolicy, bool]]:
        for binding in self._of(_ADMISSION, "ValidatingAdmissionPolicyBinding"):
            name = str(dig(binding.manifest, "spec", "policyName"))
            if policy := self._seen.get(
                Identity(_ADMISSION, "ValidatingAdmissionPolicy", "", name)
            ):
                version, kind = (
                    str(dig(policy.manifest, "spec", "paramKind", f))
                    for f in ("apiVersion", "kind")
                )
                crd = self._crds.get(key := (group_of(version), kind))
                given = (each.manifest for each in self._of(*key) if not each.is_partial)
                bound = BoundPolicy(
                    policy.manifest, binding.manifest, [crd.stored(e) if crd else e for e in given]
                )
                if not bound.actions.isdisjoint(("Deny", "Warn")):
                    yield bound, policy.exists and binding.exists

    def _request(
        self, manifest: JsonObject, identity: Identity, traits: Traits | None, crd: Crd | None
    ) -> Request:
        if shape := shape_of(manifest["apiVersion"], identity.kind):
            stored, uncertain = submitted(manifest, shape)
        elif crd:
            stored, uncertain = crd.stored(manifest), []
        else:
            # Its CRD may have defaults.
            fields = {"spec", *manifest} - {"apiVersion", "kind", "metadata"}
            stored, uncertain = manifest, [(name,) for name in fields]
        return Request(
            identity=identity,
            version=manifest["apiVersion"].rpartition("/")[2],
            resource=crd.plural if crd else plural_of(identity, traits),
            object=stored,
            uncertain=uncertain,
            namespace=self._namespace(identity.namespace),
        )

    def _namespace(self, name: str) -> JsonObject | None:
        seen = self._seen.get(Identity(*_NAMESPACE, "", name))
        if seen is None or seen.is_partial:
            return None
        metadata = seen.manifest["metadata"]
        labels = metadata.get("labels") or {}
        labels = labels if is_token(labels) else {**labels, NAME_LABEL: name}
        return {**seen.manifest, "metadata": {**metadata, "labels": labels}}

    def _may_be_mutated(self, request: Request) -> bool:
        with suppress(Undecided):
            # A request may be converted to the version that a webhook asks for.
            return has_rule([{**rule, "apiVersions": ["*"]} for rule in self._mutating], request)
        return True

    def _pod_security(
        self, manifest: JsonObject, traits: Traits, namespace: JsonObject, is_partial: bool
    ) -> Iterator[Finding]:
        level, version = (
            dig(namespace, "metadata", "labels", ENFORCE + s) for s in ("", "-version")
        )
        is_pod = Identity.of(manifest)[:2] == ("", "Pod")
        at = () if is_pod else traits.rolled_template_path(manifest)
        if level not in pod_security.LEVELS or at is None or is_token(version):
            return
        pinned = re.fullmatch(r"v1\.([0-9]{1,3})", str(version))
        minor = min(int(pinned[1]), self._minor) if pinned else self._minor
        pod = dig(manifest, *at)
        for each in pod_security.violations(pod if isinstance(pod, dict) else {}, level, minor):
            if not is_partial or dig(pod, *each.path) is not None:
                what = "it" if is_pod else "its pods"
                message = (
                    f'the level "{level}" of its namespace refuses {what}, by the control '
                    f'"{each.control}". {each.fix}.'
                )
                yield Finding((*at, *each.path), message, code="pod-security", lowerable=True)


def _later(earlier: Seen | None, later: Seen) -> Seen:
    """A deploy leaves the labels that others have given a Namespace."""
    if earlier is None or Identity.of(later.manifest)[:2] != _NAMESPACE:
        return later
    old, new = (dig(each.manifest, "metadata", "labels") or {} for each in (earlier, later))
    if is_token(new):
        return later
    metadata = {**later.manifest["metadata"], "labels": {**old, **new}}
    is_same = old.get(ENFORCE) == metadata["labels"].get(ENFORCE)
    return Seen(
        {**later.manifest, "metadata": metadata}, later.exists or (earlier.exists and is_same)
    )


@cache
def _imported(definition: str) -> Crd | None:
    return Crd(json.loads(definition)) if definition else None
