"""Terraform code that compares what a resource is with what its code says."""

from typing import Any

from constructs_lib.objects.tokens import is_token
from constructs_lib.terraform.literals import hcl


def is_as_declared(live: str, declared: Any) -> str:
    """For an argument, or for nested blocks. The provider does not tell empty, false and null."""
    items = declared if isinstance(declared, list) and not is_token(declared) else [declared]
    if not any(isinstance(each, dict) and not is_token(each) for each in items):
        return f"{_texts(live)} == {_texts(hcl(declared))}"
    tests = [
        is_as_declared(f'try(flatten([{live}])[{index}][{hcl(name)}], "")', value)
        for index, item in enumerate(items)
        for name, value in item.items()
        if value is not None
    ]
    return " && ".join([f"length(flatten([{live}])) == {len(items)}", *tests])


def is_empty(live: str) -> str:
    """Whether the state has no value."""
    return f'contains(["null", "[]", "{{}}", "\\"\\""], jsonencode({live}))'


def is_not_below(version: str, live: str) -> str:
    """Whether a version is at least another, in the numbers that both have."""
    own, other = _sortable(hcl(version)), _sortable(live)
    return f"[for own in [{own}] : sort([own, substr({other}, 0, length(own))])[1] == own][0]"


def _texts(code: str) -> str:
    # flatten() keeps a list that is null, which compact() refuses.
    values = f"[for each in flatten([{code}]) : each if each != null]"
    return f'setsubtract(compact({values}), ["false"])'


def _sortable(version: str) -> str:
    return f'join("", formatlist("%09d", regexall("[0-9]+", split("-", {version})[0])))'
