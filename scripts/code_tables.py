"""Write the manual's page of codes from the catalogue of finding codes."""

from pathlib import Path

from constructs_lib.codes import TABLES

PAGE = Path(__file__).parents[1] / "docs/reference/codes.md"

_INTRODUCTION = """# Finding codes

Written by `make docs` from `constructs_lib/codes.py`. A finding ends with its code in brackets.
`Warnings` silences a warning or makes it an error by its code, as do `validate --ignore` and
`check-plan --allow`. A code that is not on this page is refused.
"""


def render() -> dict[Path, str]:
    """The page's text, by its path."""
    parts = [_INTRODUCTION]
    for title, meanings in TABLES.items():
        rows = "".join(f"| `{code}` | {meaning} |\n" for code, meaning in meanings.items())
        parts.append(f"## {title}\n\n| Code | Meaning |\n|---|---|\n{rows}")
    return {PAGE: "\n".join(parts)}


if __name__ == "__main__":
    PAGE.write_text(render()[PAGE], "utf-8")
