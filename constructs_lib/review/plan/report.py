"""A plan's entries as text, and as Markdown that fits into a comment on a pull request."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from constructs_lib.review.fields.display import change_lines, printable
from constructs_lib.review.grouping import grouped, heading
from constructs_lib.review.plan.summary import Entry

# GitHub takes 65,536. The rest is for what a pipeline puts around it.
_MOST_BYTES = 60_000
_WIDEST_LINE = 300
_LINES_FOR_EACH = (None, 200, 50, 20, 5, 0)
_SIGNS = {"delete": "-", "replace": "!", "create": "+"}

ByFile = Mapping[str, Sequence[Entry]]
_Section = tuple[str, list[tuple[str, str]], list[str]]
"""A heading, the signs and texts of its fields, and its notes."""
_Whole = tuple[str, tuple[tuple[str, str], ...], tuple[str, ...]]
"""The same before it is shortened, in a form that can be compared."""


def as_text(by_file: ByFile, summary: str, new_lines: int) -> str:
    """For a terminal."""
    lines = []
    for title, fields, notes in _sections(by_file, new_lines):
        lines += [title, *(f"    {sign} {text}" for sign, text in _with_notes(fields, notes))]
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
    title, fields, notes = section
    if limit is not None:
        rest = [(" ", f"{len(fields) - limit:,} more lines are left out")] if fields[limit:] else []
        fields = [(sign, _cut(text)) for sign, text in fields[:limit]] + rest
    # A pull request colours a line by its first character.
    lines = [title, *(f"{sign}     {text}" for sign, text in _with_notes(fields, notes))]
    return "".join(f"{line}\n" for line in lines)


def _cut(text: str) -> str:
    more = len(text) - _WIDEST_LINE
    return f"{text[:_WIDEST_LINE]} ({more:,} more characters)" if more > 0 else text


def _with_notes(fields: list[tuple[str, str]], notes: list[str]) -> list[tuple[str, str]]:
    return [*fields, *((" ", f"({printable(note)})") for note in notes)]


def _sections(by_file: ByFile, new_lines: int) -> Iterator[_Section]:
    whole = {name: _numbered(map(_section, entries)) for name, entries in by_file.items()}
    for names, sections in grouped(whole):
        if len(by_file) > 1:
            yield printable(heading(names, len(by_file))), [], []
        for _, title, fields, notes in sections:
            shown = list(fields)
            if title.startswith("+") and len(shown) > new_lines + 1:
                shown[new_lines:] = [(" ", f"and {len(shown) - new_lines} more fields")]
            yield title, shown, list(notes)
    unchanged = [name for name, entries in by_file.items() if not entries]
    if 0 < len(unchanged) < len(by_file):
        yield printable(f"# no changes: {', '.join(unchanged)}"), [], []


def _section(entry: Entry) -> _Whole:
    if entry.action == "machines":
        return printable(f"{entry.title}: {entry.notes[0]}"), (), ()
    title = f"{_SIGNS.get(entry.action, '~')} {entry.action} {printable(entry.title)}"
    return title, tuple(_fields(entry)), tuple(entry.notes)


def _numbered(sections: Iterable[_Whole]) -> list[tuple[int, *_Whole]]:
    """Two clusters of one stack may have the same change, which is then shown twice."""
    seen: Counter[_Whole] = Counter()
    numbered = []
    for each in sections:
        seen[each] += 1
        numbered.append((seen[each], *each))
    return numbered


def _fields(entry: Entry) -> Iterator[tuple[str, str]]:
    for each in entry.fields:
        by = entry.writers.get(each.path)
        said = printable(f"  (by {by.name}{f' at {by.time}' if by.time else ''})") if by else ""
        for index, (sign, text) in enumerate(change_lines(each, entry.secrets)):
            yield sign, text + ("" if index else said)
