"""Findings reported at synth, and a team's say over the warnings among them."""

import os
import sys
from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

from constructs_lib.codes import check_codes
from constructs_lib.errors import ConfigError, Finding
from constructs_lib.objects.lowering import EVERY_CODE, LOWERED
from constructs_lib.objects.traits import has_own_rules
from constructs_lib.terraform.engine import IConstruct, framework
from constructs_lib.terraform.stack_parts import StackPart, StackParts

_POLICY = "_constructs_lib_warnings"


class Warnings:
    """What becomes of warnings under a construct, a stack or the app. The nearest choice wins.

    A warning ends with its code in brackets, such as `[literal-secret]`. Unknown ones are refused.
    """

    def __init__(self, app: IConstruct | None = None) -> None:
        self._app = app
        self._choices: dict[str, Literal["silence", "error"]] = {}
        self._lowered: set[str] = set()

    @staticmethod
    def of(scope: IConstruct) -> "Warnings":
        """The choices made at `scope`."""
        policy: Warnings = vars(scope).setdefault(_POLICY, Warnings(scope.node.root))
        return policy

    def silence(self, code: str, *more: str) -> None:
        """Stop reporting these warnings. A webhook's error with such a code is silenced too."""
        check_codes("silence", (code, *more), own_rules=has_own_rules())
        self._choices.update(dict.fromkeys((code, *more), "silence"))
        self._lower({code, *more} - {EVERY_CODE})

    def lower(self, *codes: str) -> None:
        """Make these errors of Istio's webhook warnings; with no code, all of them.

        It is for a mesh that lacks the webhook. Call it before the objects are made.
        """
        check_codes("lower", codes)
        self._lower(set(codes) or {EVERY_CODE})

    def make_errors(self, *codes: str) -> None:
        """Fail synth on these warnings; with no code, on every warning that is not silenced."""
        check_codes("make_errors", codes, own_rules=has_own_rules())
        self._choices.update(dict.fromkeys(codes or (EVERY_CODE,), "error"))

    def _lower(self, codes: set[str]) -> None:
        self._lowered |= codes
        LOWERED.of(self._app).update(codes)


def report(construct: IConstruct, findings: Iterable[Finding]) -> None:
    """Report findings about a construct at synth. All of a stack's errors are raised together."""
    for finding in findings:
        reports = _Reports.of(construct)
        # What a check finds holds for this synth only, since the app can change before the next.
        kept = reports.of_this_synth if reports.parts.checking else reports.standing
        kept[construct, finding] = None


def restate(construct: IConstruct, findings: Iterable[Finding]) -> None:
    """Report findings about a construct's declaration, in place of those about its last one."""
    _Reports.of(construct).about_declarations[construct] = list(findings)


class _Reports(StackPart):
    def __init__(self, parts: StackParts) -> None:
        super().__init__(parts)
        self.standing: dict[tuple[IConstruct, Finding], None] = {}
        self.about_declarations: dict[IConstruct, list[Finding]] = {}
        self.of_this_synth: dict[tuple[IConstruct, Finding], None] = {}
        self._shown: set[tuple[IConstruct, Finding]] = set()

    def after_checks(self) -> None:
        errors = []
        declared = {(c, f): None for c, found in self.about_declarations.items() for f in found}
        pending, self.of_this_synth = self.standing | declared | self.of_this_synth, {}
        for construct, finding in pending:
            choice = _choice(construct, finding)
            if choice == "error":
                errors.append(replace(finding, severity="error").within(construct.node.path))
            elif choice is None and (construct, finding) not in self._shown:
                self._shown.add((construct, finding))
                framework.Annotations.of(construct).add_warning(str(finding))
                # The cdktf command sets this, and prints annotations itself.
                if "CDKTF_OUTDIR" not in os.environ:
                    print(f"warning: {finding.within(construct.node.path)}", file=sys.stderr)
        if errors:
            raise ConfigError(*errors)


def _choice(construct: IConstruct, finding: Finding) -> str | None:
    scopes = (vars(scope).get(_POLICY) for scope in reversed(construct.node.scopes))
    policies: list[Warnings] = list(filter(None, scopes))
    if finding.lowerable:
        if not any(policy._lowered & {finding.code, EVERY_CODE} for policy in policies):
            return "error"
    elif finding.severity == "error":
        return "error"
    choices = (p._choices.get(code) for code in (finding.code, EVERY_CODE) for p in policies)
    return next(filter(None, choices), None)
