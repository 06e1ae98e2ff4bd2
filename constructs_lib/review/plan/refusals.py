"""A server's refusal as findings, by field, without any value that the command hides."""

import re
from collections.abc import Iterator

from constructs_lib.deploy.redaction import SHORTEST_SEARCHED, redacted
from constructs_lib.errors import FieldPath, Finding
from constructs_lib.objects.values import JsonObject, dig, leaves
from constructs_lib.review.fields.comparison import Hidden
from constructs_lib.review.fields.display import printable
from constructs_lib.review.fields.secrecy import concealed, hidden_paths
from constructs_lib.review.plan.changes import Change

_STEP = re.compile(r"\[([^\]]*)\]|([^.\[]+)")
_LONGEST = 500


def refusal_findings(
    change: Change, live: JsonObject | None, status: JsonObject
) -> Iterator[Finding]:
    """One for each field that the server names, or else one for the object."""
    secrets = _hidden_texts(change, live)
    causes = [each for each in dig(status, "details", "causes") or () if each.get("field")]
    for cause in causes or [{"field": "", "message": status.get("message", "")}]:
        text = redacted(str(cause.get("message", "")), secrets)
        # What follows the first line repeats the object.
        line = printable(text.strip().partition("\n")[0][:_LONGEST]).rstrip(".")
        path = _path(redacted(cause["field"], {s for s in secrets if len(s) >= SHORTEST_SEARCHED}))
        yield Finding(path, f"the server refuses: {line}.", code="refused")


def _path(field: str) -> FieldPath:
    steps = (key or name for key, name in _STEP.findall(re.sub('<nil>|"', "", field)))
    return tuple(int(step) if step.isdigit() else step for step in steps)


def _hidden_texts(change: Change, live: JsonObject | None) -> set[str]:
    secrets = change.sensitive_variables | change.secrets()
    objects = [*(change.reader.declarations(change) if change.reader else ()), live or {}]
    marked = change.reader.hidden_paths(change) if change.reader else []
    texts = set(secrets)
    for each in objects:
        hidden = concealed(each, [*marked, *hidden_paths(each)], secrets)
        texts |= {str(leaf.value) for _, leaf in leaves(hidden) if isinstance(leaf, Hidden)}
    return texts
