"""Findings reported at synth, and a team's say over the warnings among them."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Literal

from constructs_lib.codes import check_codes, unknown_codes
from constructs_lib.errors import Finding, raise_errors, way_past
from constructs_lib.objects.lowering import EVERY_CODE
from constructs_lib.terraform.engine import IConstruct
from constructs_lib.terraform.model import AppModel, StackModel, errors_at


class Warnings:
    """What becomes of warnings under a construct, a stack or the app. The nearest choice wins.

    A warning ends with its code in brackets, such as `[literal-secret]`. Synth refuses one
    that is neither the library's nor among the `codes` of the traits of an object in the app.
    """

    def __init__(self) -> None:
        self._choices: dict[str, Literal["silence", "error"]] = {}
        self._lowered: set[str] = set()

    @staticmethod
    def of(scope: IConstruct) -> "Warnings":
        """The choices made at `scope`."""
        policy: Warnings = AppModel.of(scope).warning_policies.setdefault(scope, Warnings())
        return policy

    def silence(self, code: str, *more: str) -> None:
        """Stop reporting these warnings. A webhook's error with such a code is silenced too."""
        self._choices.update(dict.fromkeys((code, *more), "silence"))
        self._lowered |= {code, *more} - {EVERY_CODE}

    def lower(self, *codes: str) -> None:
        """Make these errors warnings; with no code, all that can be lowered.

        It is for a cluster that lacks a webhook or a policy, and for a harm that you accept.
        """
        check_codes("lower", codes)
        self._lowered |= set(codes) or {EVERY_CODE}

    def make_errors(self, *codes: str) -> None:
        """Fail synth on these warnings; with no code, on every warning that is not silenced."""
        self._choices.update(dict.fromkeys(codes or (EVERY_CODE,), "error"))


def check_choices(app: AppModel, own_codes: Callable[[], Collection[str]]) -> None:
    """Refuse a choice about a code that nothing in the app can report."""
    for scope, policy in app.warning_policies.items():
        for code, choice in policy._choices.items():
            option = "silence" if choice == "silence" else "make_errors"
            if unknown_codes(option, [code]):
                with errors_at(scope):
                    raise_errors(unknown_codes(option, [code], own_codes()))


def report(construct: IConstruct, findings: Iterable[Finding]) -> None:
    """Report findings about a construct at synth. All of a stack's errors are raised together."""
    for finding in findings:
        StackModel.of(construct).findings[construct, finding] = None


def is_lowered(construct: IConstruct, code: str) -> bool:
    """Whether a team has turned off a refusal that only a plan or a deploy can make."""
    return _choice(StackModel.of(construct).app, construct, Finding.harm((), "", code)) != "error"


@contextmanager
def reports_of_one_synth(stack: StackModel) -> Iterator[None]:
    """What the passes find is dropped afterwards, since the app can change before the next."""
    standing = dict(stack.findings)
    try:
        yield
    finally:
        stack.findings = standing


def judged(stack: StackModel) -> tuple[list[Finding], list[tuple[IConstruct, Finding]]]:
    """The stack's findings as errors and as warnings, without those that are silenced."""
    errors, warnings = [], []
    for construct, finding in stack.findings:
        choice = _choice(stack.app, construct, finding)
        if choice == "error":
            if finding.is_harm and not is_lowered(construct, finding.code):
                finding = replace(finding, message=f"{finding.message} {way_past(finding.code)}")
            errors.append(replace(finding, severity="error").within(construct.node.path))
        elif choice is None:
            warnings.append((construct, finding))
    return errors, warnings


def _choice(app: AppModel, construct: IConstruct, finding: Finding) -> str | None:
    scopes = reversed(construct.node.scopes) if app.warning_policies else ()
    policies: list[Warnings] = list(filter(None, map(app.warning_policies.get, scopes)))
    if finding.lowerable:
        if not any(policy._lowered & {finding.code, EVERY_CODE} for policy in policies):
            return "error"
    elif finding.severity == "error":
        return "error"
    choices = (p._choices.get(code) for code in (finding.code, EVERY_CODE) for p in policies)
    return next(filter(None, choices), None)
