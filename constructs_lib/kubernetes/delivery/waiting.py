"""Wait in a resource of its own. Inside the object's, a timeout would have it replaced."""

import json
import math
import re
from collections.abc import Iterator
from datetime import timedelta

from constructs_lib.errors import FieldPath, Finding
from constructs_lib.kubernetes.delivery.base import FinalObject
from constructs_lib.kubernetes.delivery.steps import step, step_address
from constructs_lib.kubernetes.wait import Wait
from constructs_lib.objects.tokens import is_token
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.literals import Expression, hcl
from constructs_lib.terraform.paths import parse_path
from constructs_lib.terraform.timeouts import Timeouts

_DEFAULT_TIMEOUT = timedelta(minutes=10)
_CLASSES = {"d": "0-9", "s": "[:space:]", "w": "[:alnum:]_"}
_PIECE = re.compile(r"\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|\(\?.?|[*+?}]\?|.", re.DOTALL)


def waiter_address(resource_address: str) -> str:
    """The address of the resource that waits for an object."""
    return step_address(resource_address, "ready")


def waiter(wait: Wait, final: FinalObject) -> JsonObject:
    """The blocks of that resource. It waits again after each write, and after each timeout."""
    manifest, inputs = final.body, wait_inputs(wait, final.intent.timeouts)
    content = final.delivery.content(final.address)
    if final.repetition():
        content = f"[for one in {final.address} : {final.delivery.content('one')}]"
    tests = {name: value for name, value in inputs.items() if name != "TIMEOUT"}
    return step(
        waiter_address(final.address),
        "wait_until_ready",
        manifest,
        final,
        inputs,
        # The hash outlasts an interrupted apply. The lifecycle rule also sees drift being undone.
        triggers_replace=Expression(f"sha256(jsonencode([{content}, {hcl(tests)}]))"),
        lifecycle={"replace_triggered_by": [final.address]},
    )


def wait_inputs(wait: Wait, timeouts: Timeouts | None) -> dict[str, str | None]:
    """The inputs of the script's `wait_until_ready`."""
    limits = [limit for limit in (timeouts.create, timeouts.update) if limit] if timeouts else []
    inputs = {"ROLLOUT": "true" if wait.rollout else None}
    if wait.gives_up_on:
        is_it = f'and (eq .type {json.dumps(wait.gives_up_on)}) (eq .status "True")'
        inputs["FAILURE"] = (
            "{{range .status.conditions}}{{if " + is_it + "}}{{.reason}}{{end}}{{end}}"
        )
    for index, test in enumerate(_tests(wait)):
        inputs |= {f"{name}_{index}": value for name, value in test.items()}
    seconds = math.ceil(max(limits, default=_DEFAULT_TIMEOUT).total_seconds())
    return {**inputs, "TIMEOUT": str(seconds)}


def pattern_findings(wait: Wait | None) -> Iterator[Finding]:
    """An error for each regular expression that grep has no equivalent of."""
    for path, pattern in wait.patterns.items() if wait else ():
        if _for_grep(pattern) is None:
            message = (
                f"the pattern for {path} uses more than POSIX has, besides \\d, \\s, \\w, (?: "
                "and a leading (?i). Write it with those."
            )
            yield Finding(("wait",), message)


def _tests(wait: Wait) -> Iterator[dict[str, str]]:
    for name, status in wait.conditions.items():
        is_current = "or (not .observedGeneration) (eq .observedGeneration $.metadata.generation)"
        yield {
            "WHAT": f"the condition {name} to be {status}",
            "FORMAT": "go-template",
            "TEMPLATE": "{{range .status.conditions}}"
            f"{{{{if and (eq .type {json.dumps(name)}) ({is_current})}}}}"
            "{{.status}}{{end}}{{end}}",
            "GREP": "-Fx",
            "PATTERN": status,
        }
    for path, pattern in wait.patterns.items():
        yield {
            "WHAT": f"{path} to match its pattern",
            "FORMAT": "jsonpath",
            "TEMPLATE": _jsonpath(parse_path(path)),
            "OPTION": "--allow-missing-template-keys=false",
            "GREP": "-Ei" if pattern.startswith("(?i)") else "-E",
            "PATTERN": _for_grep(pattern) or "",
        }
    for path, other in wait.copies.items():
        yield {
            "WHAT": f"{path} to equal {other}",
            "FORMAT": "go-template",
            "TEMPLATE": f'{{{{eq (or .{path} "") (or .{other} "")}}}}',
            "GREP": "-Fx",
            "PATTERN": "true",
        }


def _jsonpath(path: FieldPath) -> str:
    steps = (
        f"[{s}]" if isinstance(s, int) else "." + re.sub(r"([^\w/-])", r"\\\1", s) for s in path
    )
    return f"{{{''.join(steps)}}}"


def _for_grep(pattern: str) -> str | None:
    """Go's syntax as a POSIX extended expression that matches the same texts."""
    if pattern == "*" or is_token(pattern):
        return "" if pattern == "*" else pattern
    pieces = [_piece_for_grep(piece) for piece in _PIECE.findall(pattern.removeprefix("(?i)"))]
    return None if None in pieces else "".join(filter(None, pieces))


def _piece_for_grep(piece: str) -> str | None:
    if len(piece) == 1:
        return piece
    if piece[0] == "[":
        piece = re.sub(r"\\([dsw])|\\([./_:])", lambda m: m[2] or _CLASSES[m[1]], piece)
        # In POSIX a dash is itself only at the end, and a backslash escapes nothing.
        piece = piece.replace("\\-", "")[:-1] + "-]" if "\\-" in piece else piece
        return None if "\\" in piece else piece
    if piece[0] != "\\":
        # Whether a repetition is lazy makes no difference to whether there is a match.
        return piece[0] if piece == "(?:" or piece[0] != "(" else None
    if members := _CLASSES.get(piece[1].lower()):
        return f"[{'^' if piece[1].isupper() else ''}{members}]"
    return None if piece[1].isalnum() else piece if piece[1] in r".[](){}*+?|^$\\" else piece[1]
