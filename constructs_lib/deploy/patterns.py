"""A wait's regular expressions, which have Go's syntax."""

from __future__ import annotations

import re
import warnings

_POSIX_CLASSES = {
    **{"alnum": "0-9A-Za-z", "alpha": "A-Za-z", "blank": r" \t", "cntrl": r"\x00-\x1f\x7f"},
    **{"digit": "0-9", "graph": "!-~", "lower": "a-z", "print": " -~", "punct": r"!-/:-@\[-`{-~"},
    **{"space": r"\s", "upper": "A-Z", "word": r"\w", "xdigit": "0-9A-Fa-f"},
}
_PIECE = re.compile(r"\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]])*\]|\$", re.DOTALL)


def compiled(pattern: str) -> re.Pattern[str]:
    """The same expression for `re`. `*` matches anything. Raises `re.error`."""
    # Python's `$` also matches before a last newline.
    end = "$" if re.match(r"\(\?[a-z]*m", pattern) else r"\Z"

    def translated(piece: re.Match[str]) -> str:
        text = {"$": end, r"\z": r"\Z"}.get(piece[0], piece[0])
        return re.sub(r"\[:(\w+):\]", lambda name: _POSIX_CLASSES.get(name[1], name[0]), text)

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FutureWarning)
        return re.compile("" if pattern == "*" else _PIECE.sub(translated, pattern), re.ASCII)
