"""A plan's entries as text, and as Markdown that fits into a comment on a pull request."""

import re
from collections.abc import Iterator, Mapping, Sequence

from constructs_lib.cli.fields.display import change_lines, printable
from constructs_lib.cli.plan.summary import Entry

# GitHub takes 65,536. The rest is for what a pipeline puts around it.
_MOST_BYTES = 60_000
_WIDEST_LINE = 300
_LINES_FOR_EACH = (None, 200, 50, 20, 5, 0)
_SIGNS = {"delete": "-", "replace": "!", "create": "+"}

ByFile = Mapping[str, Sequence[Entry]]
_Section = tuple[str, list[tuple[str, str]], list[str]]
"""A heading, the signs and texts of its fields, and its notes."""


def as_text(by_file: ByFile, summary: str, new_lines: int) -> str:
    """For a terminal."""
    lines = []
    for heading, fields, notes in _sections(by_file, new_lines):
        lines += [heading, *(f"    {sign} {text}" for sign, text in _with_notes(fields, notes))]
    return "\n".join([*lines, f"{summary}."])


def as_markdown(by_file: ByFile, summary: str, new_lines: int) -> str:
    """Shortened until it fits: long lines, then each entry's fields, then the last entries."""
    sections = list(_sections(by_file, new_lines))
    for limit in _LINES_FOR_EACH:
        parts = [_markdown_lines(section, limit) for section in sections]
        if len((comment := _comment(summary, parts, _shortened(limit))).encode()) <= _MOST_BYTES:
            return comment
    size, kept = 1000, 0
    while (size := size + len(parts[kept].encode())) <= _MOST_BYTES - len(summary):
        kept += 1
    left_out = f"Every field is left out, and so are the last {len(parts) - kept:,} entries."
    return _comment(summary, parts[:kept], left_out)


def _shortened(limit: int | None) -> str:
    return "" if limit is None else f"Each entry is cut to {limit} fields, and long lines are cut."


def _comment(summary: str, parts: list[str], left_out: str) -> str:
    body = "".join(parts)
    # No text in the block can close a fence that is longer than all of its own.
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
    comment = f"**{summary}.**" + (f"\n\n{fence}diff\n{body}{fence}" if body else "")
    advice = "This is shortened to fit a comment. {} `--format text` has it all."
    return comment + (f"\n\n{advice.format(left_out)}" if left_out else "")


def _markdown_lines(section: _Section, limit: int | None) -> str:
    heading, fields, notes = section
    if limit is not None:
        rest = [(" ", f"{len(fields) - limit:,} more lines are left out")] if fields[limit:] else []
        fields = [(sign, _cut(text)) for sign, text in fields[:limit]] + rest
    # A pull request colours a line by its first character.
    lines = [heading, *(f"{sign}     {text}" for sign, text in _with_notes(fields, notes))]
    return "".join(f"{line}\n" for line in lines)


def _cut(text: str) -> str:
    more = len(text) - _WIDEST_LINE
    return f"{text[:_WIDEST_LINE]} ({more:,} more characters)" if more > 0 else text


def _with_notes(fields: list[tuple[str, str]], notes: list[str]) -> list[tuple[str, str]]:
    return [*fields, *((" ", f"({printable(note)})") for note in notes)]


def _sections(by_file: ByFile, new_lines: int) -> Iterator[_Section]:
    for name, entries in by_file.items():
        if len(by_file) > 1 and entries:
            yield f"# {printable(name)}", [], []
        for entry in entries:
            if entry.action == "machines":
                yield printable(f"{entry.title}: {entry.notes[0]}"), [], []
                continue
            fields = list(_fields(entry))
            if entry.action == "create" and len(fields) > new_lines + 1:
                fields[new_lines:] = [(" ", f"and {len(fields) - new_lines} more fields")]
            heading = f"{_SIGNS.get(entry.action, '~')} {entry.action} {printable(entry.title)}"
            yield heading, fields, entry.notes


def _fields(entry: Entry) -> Iterator[tuple[str, str]]:
    for each in entry.fields:
        by = entry.writers.get(each.path)
        said = printable(f"  (by {by.name}{f' at {by.time}' if by.time else ''})") if by else ""
        for index, (sign, text) in enumerate(change_lines(each, entry.secrets)):
            yield sign, text + ("" if index else said)
