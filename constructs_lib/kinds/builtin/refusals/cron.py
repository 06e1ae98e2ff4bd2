"""A CronJob's schedule, in the dialect of the parser that Kubernetes uses."""

import re

from constructs_lib.objects.durations import parse_duration

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
_FIELDS = ((0, 59, ()), (0, 23, ()), (1, 31, ()), (1, 12, _MONTHS), (0, 6, _DAYS))
_SHORTHANDS = ("@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly")
_RANGE = re.compile(
    r"(?:[*?](?:-[^/]*)?|(\+?\w{1,9})(?:-(\+?\w{1,9}))?)(?:/\+?0*[1-9][0-9]*)?", re.ASCII
)


def is_schedule(text: str) -> bool:
    """Five fields, or a shorthand. A time zone in front is taken in an update, so it passes."""
    text = re.sub(r"^(?:CRON_)?TZ=\S+\s+", "", text)
    if text.startswith("@"):
        return text in _SHORTHANDS or parse_duration(text.removeprefix("@every ")) is not None
    fields = text.split()
    return len(fields) == len(_FIELDS) and all(
        _is_range(part, *limits)
        for field, limits in zip(fields, _FIELDS, strict=True)
        for part in filter(None, field.split(","))
    )


def _is_range(text: str, low: int, high: int, names: tuple[str, ...]) -> bool:
    if not (match := _RANGE.fullmatch(text.lower())):
        return False
    numbers = [
        names.index(end) + low if end in names else int(end) if end.lstrip("+").isdigit() else -1
        for end in filter(None, match.groups())
    ]
    return [low, *numbers, high] == sorted([low, *numbers, high])
