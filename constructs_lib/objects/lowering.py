"""Errors that a team can make warnings, for a cluster that lacks a webhook or a policy.

A typed kind is built outside any construct, so it cannot look a scope's choices up. Constructors
therefore pass such errors on, and synth judges each by the scope of its object.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from constructs_lib.errors import Finding, raise_errors

EVERY_CODE = "*"


def lowered(findings: Iterable[Finding], codes: Collection[str]) -> Iterator[Finding]:
    """`findings`, with the lowerable errors that have one of these codes as warnings."""
    for finding in findings:
        is_lowered = finding.lowerable and (finding.code in codes or EVERY_CODE in codes)
        yield replace(finding, severity="warning") if is_lowered else finding


def raise_unless_lowerable(findings: Iterable[Finding]) -> list[Finding]:
    """Raise together the errors that nobody can lower. With none, return all the findings."""
    found = list(findings)
    raise_errors(each for each in found if not each.lowerable)
    return found
