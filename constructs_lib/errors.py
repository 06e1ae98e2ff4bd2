"""How a mistake in the user's input is described and raised."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Literal, Union

FieldPath = tuple[Union[str, int], ...]
"""Keys and list indexes, from the top of an object down to one field."""

_PLAIN_KEY = re.compile(r"[A-Za-z_][A-Za-z0-9_-]*")


def format_path(path: FieldPath) -> str:
    """Spell a path for people: `spec.http[0].headers["x.y"]`."""
    text = ""
    for step in path:
        if isinstance(step, int):
            text += f"[{step}]"
        elif _PLAIN_KEY.fullmatch(step):
            text += f".{step}" if text else step
        else:
            text += f"[{json.dumps(step)}]"
    return text


def did_you_mean(word: str, choices: Iterable[str], *, cutoff: float = 0.6) -> str:
    """A sentence naming the nearest choice, with a leading space; empty when none is near."""
    by_folded = {choice.lower(): choice for choice in reversed(list(choices))}
    nearest = get_close_matches(word.lower(), by_folded, n=1, cutoff=cutoff)
    return f' Did you mean "{by_folded[nearest[0]]}"?' if nearest else ""


@dataclass(frozen=True)
class Finding:
    """One problem: an error is something a server would refuse, a warning is suspicious."""

    path: FieldPath
    message: str
    severity: Literal["error", "warning"] = "error"
    code: str = ""
    """A stable name for the rule, by which a warning is silenced or made an error."""
    subject: str = ""
    """The object, such as `VirtualService istio-system/reviews`."""
    origin: str = ""
    """Where the object came from: a construct path, a `file:line`, or both."""
    lowerable: bool = False
    """A team can make it a warning, because their cluster lacks a webhook or they mean it."""
    is_harm: bool = False
    """No server would refuse this. Only the library does."""

    @classmethod
    def harm(cls, path: FieldPath, message: str, code: str) -> Finding:
        """A server would take this, but it loses data, leaks or does not do what the code says."""
        return cls(path, message, code=code, lowerable=True, is_harm=True)

    @classmethod
    def warning(cls, path: FieldPath, message: str, code: str) -> Finding:
        """A finding that does not stop synth."""
        return cls(path, message, "warning", code)

    def about(self, subject: str) -> Finding:
        """The same finding with its object named, unless it names one already."""
        return self if self.subject else replace(self, subject=subject)

    def within(self, origin: str) -> Finding:
        """The same finding with `origin` put in front of where it came from."""
        return replace(self, origin=": ".join(filter(None, (origin, self.origin))))

    def as_error(self) -> ConfigError:
        """An error with this one finding."""
        return ConfigError(self)

    def __str__(self) -> str:
        parts = (self.origin, self.subject, format_path(self.path), self.message)
        return ": ".join(filter(None, parts)) + (f" [{self.code}]" if self.code else "")


class ConfigError(ValueError):
    """The base of every error about the user's input. Its text has one line per finding."""

    findings: tuple[Finding, ...]

    def __init__(self, *problems: str | Finding) -> None:
        super().__init__(*problems)
        self.findings = tuple(Finding((), p) if isinstance(p, str) else p for p in problems)

    def about(self, subject: str) -> ConfigError:
        """The same error with the object named on each line."""
        return ConfigError(*(finding.about(subject) for finding in self.findings))

    def within(self, origin: str) -> ConfigError:
        """The same error with a construct path or a file in front of each line."""
        return ConfigError(*(finding.within(origin) for finding in self.findings))

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings))


def raise_errors(findings: Iterable[Finding]) -> list[Finding]:
    """Raise all the errors among `findings` together; with none, return the warnings."""
    found = list(findings)
    if errors := [finding for finding in found if finding.severity == "error"]:
        raise ConfigError(*errors)
    return found


def way_past(code: str) -> str:
    """The sentence that ends an error which can be lowered."""
    return f'To go on anyway: Warnings.of(stack).lower("{code}").'
