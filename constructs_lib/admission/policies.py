"""A ValidatingAdmissionPolicy, through one of its bindings."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from constructs_lib.admission.matching import Request, matches, selects
from constructs_lib.admission.submitted import set_on_every_object
from constructs_lib.errors import FieldPath, Finding
from constructs_lib.objects import Identity
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import JsonObject, dig, select
from constructs_lib.schemas.cel import Failed, TooLong, Undecided, evaluate
from constructs_lib.schemas.reads import masked, may_read

REFUSED = "policy-refused"
_MOST_CHARACTERS = 100_000
_VARIABLE = re.compile(r"(?<![\w.])variables\.(\w+)")
_BEYOND_SYNTH = {
    r"(?<![\w.])oldObject\b": "it reads the old object",
    r"(?<![\w.])authorizer\b|\buserInfo\b": "it asks who the user is",
}


class BoundPolicy:
    """A policy and one binding of it.

    Args:
        parameters: The objects in sight of its `paramKind`, as the server has them.
    """

    def __init__(
        self, policy: JsonObject, binding: JsonObject, parameters: Sequence[JsonObject]
    ) -> None:
        self.name = Identity.of(policy).name
        self._spec, self._binding = policy.get("spec") or {}, binding.get("spec") or {}
        self._parameters = parameters
        self._inlined: dict[str, str] = {}

    @cached_property
    def actions(self) -> set[str]:
        """What comes of a failure: `Deny`, `Warn` or `Audit`."""
        return {action for _, action in select(self._binding, "validationActions.*")}

    def findings(self, request: Request) -> Iterator[Finding]:
        """An error for each validation that fails, and a warning for each that is skipped."""
        try:
            constraints = self._spec.get("matchConstraints") or {}
            if not constraints.get("resourceRules") or not matches(constraints, request):
                return
            if matches(self._binding.get("matchResources") or {}, request):
                for parameter in self._chosen(request):
                    yield from self._validated(_Inputs(request, parameter))
        except Undecided as reason:
            yield reason.finding((), f'the policy "{self.name}"')

    def _chosen(self, request: Request) -> list[JsonObject | None]:
        reference = self._binding.get("paramRef")
        if not self._spec.get("paramKind") or not reference:
            return [None]
        namespaces = ("", reference.get("namespace") or request.identity.namespace)
        chosen: list[JsonObject | None] = [
            each
            for each in self._parameters
            if Identity.of(each).namespace in namespaces
            and reference.get("name") in (None, Identity.of(each).name)
            and selects(reference.get("selector"), dig(each, "metadata", "labels") or {})
        ]
        if not chosen:
            raise Undecided("its parameters are not in sight")
        return chosen

    def _validated(self, inputs: "_Inputs") -> Iterator[Finding]:
        outcomes = [
            self._outcome(each, inputs) for _, each in select(self._spec, "matchConditions.*")
        ]
        if False in outcomes:
            return
        for outcome in outcomes:
            if isinstance(outcome, Undecided):
                raise outcome
        failed = [each for each in outcomes if isinstance(each, Failed)]
        yield from (f for each in failed for f in self._failure(each, "a match condition"))
        for _, validation in () if failed else select(self._spec, "validations.*"):
            outcome = self._outcome(validation, inputs)
            text = f"`{' '.join(str(validation.get('expression')).split())}`"
            if isinstance(outcome, Undecided):
                yield outcome.finding((), f'{text} of the policy "{self.name}"')
            elif isinstance(outcome, Failed):
                yield from self._failure(outcome, text)
            elif outcome is False:
                yield self._refusal(self._message(validation, inputs) or f"{text} does not hold")

    def _outcome(self, entry: Mapping[str, Any], inputs: "_Inputs") -> Any:
        try:
            return inputs.evaluate(self._whole(str(entry.get("expression"))))
        except (Undecided, Failed) as reason:
            return reason

    def _message(self, validation: Mapping[str, Any], inputs: "_Inputs") -> Any:
        # It could quote a secret.
        if "messageExpression" in validation and not inputs.has_secret:
            with suppress(Undecided, Failed):
                return inputs.evaluate(self._whole(validation["messageExpression"]))
        return validation.get("message")

    def _failure(self, reason: Failed, what: str) -> Iterator[Finding]:
        if self._spec.get("failurePolicy", "Fail") == "Fail":
            yield self._refusal(f"{what} fails: {reason}")

    def _refusal(self, message: object) -> Finding:
        verb = "refuses" if "Deny" in self.actions else "warns of"
        text = f'the policy "{self.name}" {verb} it: {" ".join(str(message).split())}'
        return Finding((), text, code=REFUSED, lowerable=True)

    def _whole(self, expression: str) -> str:
        """With each variable written out, since one counts only where it is used."""
        if expression not in self._inlined:
            text = expression
            for _, variable in reversed(list(select(self._spec, "variables.*"))):
                name, code = variable.get("name"), f"({variable.get('expression')}\n)"
                text = code.join(re.split(rf"(?<![\w.])variables\.{re.escape(str(name))}\b", text))
                if len(text) > _MOST_CHARACTERS:
                    raise TooLong(
                        f"its variables pass the limit of {_MOST_CHARACTERS:,} characters"
                    )
            self._inlined[expression] = text
        return self._inlined[expression]


class _Inputs:
    """The variables of one evaluation, and where they are not known."""

    def __init__(self, request: Request, parameter: JsonObject | None) -> None:
        group, kind, namespace, name = request.identity
        self.has_secret = "Secret" in (kind, dig(parameter, "kind"))
        of_kind = {"group": group, "version": request.version, "kind": kind}
        of_resource = {"group": group, "version": request.version, "resource": request.resource}
        about = {"operation": "CREATE", "name": name, "kind": of_kind, "resource": of_resource}
        about |= {"requestKind": of_kind, "requestResource": of_resource}
        given = {
            "object": request.object,
            "params": parameter,
            "request": about | ({"namespace": namespace} if namespace else {}),
            "namespaceObject": request.namespace,
        }
        self._unknown: list[FieldPath] = [
            *(("object", *path) for path in request.uncertain),
            *(
                (root, *p)
                for root in ("object", "params", "namespaceObject")
                for p in set_on_every_object()
            ),
            *(("request", field) for field in ("dryRun", "options", "uid", "subResource")),
            *([("namespaceObject",)] if namespace and request.namespace is None else []),
        ]
        self._variables = masked(given, self._unknown)

    def evaluate(self, expression: str) -> Any:
        for pattern, reason in _BEYOND_SYNTH.items():
            if re.search(pattern, expression):
                raise Undecided(reason)
        if is_token(expression):
            raise Undecided("it is a token")
        if any(may_read(expression, str(path[0]), path[1:]) for path in self._unknown):
            raise Undecided("it reads a token, or something that only the server knows")
        return evaluate(expression, self._variables)
