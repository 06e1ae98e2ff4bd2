"""A team's own rules and patches, applied to one object."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

from constructs_lib.admission.patches import Patch, patched
from constructs_lib.admission.selectors import Selector, names
from constructs_lib.errors import ConfigError, Finding
from constructs_lib.kinds.document_set import Declared, DocumentSet
from constructs_lib.objects import Identity
from constructs_lib.objects.values import JsonObject, copied

Rule: TypeAlias = Callable[[JsonObject], Iterable[str | Finding] | str | Finding | None]
"""A function of an object's dict that returns or yields what is wrong with it.

A `Finding` can name the field, and can be a warning. Any value in the dict may be a token.
"""

Patches: TypeAlias = Sequence[tuple[Selector, Patch]]


def name_of(rule: Rule) -> str:
    """What messages call a rule."""
    return str(getattr(rule, "__name__", type(rule).__name__))


def findings_of(rule: Rule, manifest: Mapping[str, Any]) -> Iterator[Finding]:
    """What a rule says of an object, which it cannot change."""
    try:
        said: Any = rule(copied(manifest))
        is_several = isinstance(said, Iterable) and not isinstance(said, str)
        found = list(said) if is_several else [said]
    except Exception as error:
        # Its text could quote a secret.
        detail = f"KeyError {error}" if isinstance(error, KeyError) else type(error).__name__
        frame = error.__traceback__
        while frame and frame.tb_next:
            frame = frame.tb_next
        where = f" at {frame.tb_frame.f_code.co_filename}:{frame.tb_lineno}" if frame else ""
        found = [f"raised {detail}{where}. A rule gets objects of every kind"]
    for each in (each for each in found if each is not None and each != ""):
        if not isinstance(each, str | Finding):
            each = f"returned a {type(each).__name__}, and must return text, a Finding or None"
        finding = Finding((), each) if isinstance(each, str) else each
        message = f"{finding.message} (rule {name_of(rule)})"
        yield replace(finding, message=message, code=finding.code or "team-rule")


def with_patches(document: Declared, patches: Patches, document_set: DocumentSet) -> Declared:
    """An object after the patches that name it. It is the very same if none does."""
    identity = document_set.identity(document) if patches else None
    for selector, patch in patches:
        if identity and names(selector, identity, document):
            document = patched(document, patch, partial(document_set.list_keys, document))
            if (changed := document_set.identity(document)) != identity:
                raise ConfigError(_renamed(changed)).about(str(identity))
    return document


def _renamed(changed: Identity) -> Finding:
    message = f"a patch would make it {changed}. Leave its kind, namespace and name as they are."
    return Finding(("add_patches",), message)
