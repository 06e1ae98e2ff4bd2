"""Regular expressions in Go's syntax."""

import re
from functools import lru_cache
from typing import Any


def compiles(pattern: str) -> bool:
    """Whether Go's `regexp` takes it."""
    # The one escape that only the C++ library has.
    escapes = re.findall(r"\\Q.*?(?:\\E|$)|\\.", pattern, re.DOTALL)
    return r"\C" not in escapes and compiled(pattern) is not None


@lru_cache(maxsize=512)
def compiled(pattern: str) -> Any:
    """It, with the methods of Python's own patterns. None if it is not valid."""
    import re2  # type: ignore[import-untyped]

    options = re2.Options()
    options.log_errors = False
    # Go's own limit on a compiled expression. RE2's default is far lower.
    options.max_mem = 128 << 20
    try:
        return re2.compile(pattern.encode(errors="replace").decode(), options)
    except re2.error:
        return None
