"""Regular expressions in Go's syntax."""

import re


def compiles(pattern: str) -> bool:
    """Whether Go's `regexp` takes it."""
    import re2  # type: ignore[import-untyped]

    options = re2.Options()
    options.log_errors = False
    # Go's own limit on a compiled expression. RE2's default is far lower.
    options.max_mem = 128 << 20
    try:
        re2.compile(pattern.encode(errors="replace"), options)
    except re2.error:
        return False
    # The one escape that only the C++ library has.
    return r"\C" not in re.findall(r"\\Q.*?(?:\\E|$)|\\.", pattern, re.DOTALL)
