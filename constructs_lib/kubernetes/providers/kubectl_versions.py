"""The versions of `alekc/kubectl` that a constraint admits, and the arguments they all have."""

import operator
import re
from collections.abc import Callable

from constructs_lib.errors import Finding

_Version = tuple[int, ...]
_TERM = re.compile(r"\s*(>=|<=|~>|!=|[<>=]?)\s*v?(\d+(?:\.\d+){0,2})(?:-[\w.]+)?\s*")
_COMPARISONS: dict[str, Callable[[_Version, _Version], bool]] = {
    **{">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt},
    **{"!=": operator.ne, "=": operator.eq, "": operator.eq},
}
_OLDEST, _STRICT, _LAZY, _NEXT = (2, 1, 3), (2, 3, 0), (2, 4, 0), (3, 0, 0)


def narrowed(constraint: str) -> tuple[str, bool]:
    """The constraint for Terraform, and whether to set `lazy_load`.

    From 2.3 on, a cluster that is yet to be made is an error, unless `lazy_load` is set, which
    only 2.4 and later have. On 3.x, a new apiVersion replaces the object. So a range that spans
    these is cut down to a part that takes one set of arguments.
    """
    terms = [_TERM.fullmatch(each) for each in str(constraint).split(",")]
    if None in terms:
        raise Finding(("version",), 'must be a constraint, such as ">= 2.4, < 3".').as_error()
    tests = [(term[1], tuple(map(int, term[2].split(".")))) for term in terms if term]
    # A constraint that admits anything admits one of the versions at or just past its own bounds.
    bounds = [_OLDEST, _STRICT, _LAZY, _NEXT, *(_padded(bound) for _, bound in tests)]
    near = {(major, minor, patch + step) for major, minor, patch in bounds for step in (0, 1)}
    admitted = [v for v in near if all(_holds(v, sign, bound) for sign, bound in tests)]
    usable = [version for version in admitted if _OLDEST <= version < _NEXT]
    if not usable:
        message = (
            "admits no version from 2.1.3 up to 2.x. Earlier ones lack arguments that the library "
            "sets, and on 3.x a new apiVersion replaces the object."
        )
        raise Finding(("version",), message).as_error()
    is_lazy = min(usable) >= _STRICT and max(usable) >= _LAZY
    cuts = [">= 2.4.0"] if is_lazy and min(usable) < _LAZY else []
    cuts += ["< 3.0.0"] if max(admitted) >= _NEXT else []
    return ", ".join([constraint, *cuts]), is_lazy


def _padded(version: _Version) -> _Version:
    return (*version, 0, 0)[:3]


def _holds(version: _Version, sign: str, bound: _Version) -> bool:
    if sign != "~>":
        return _COMPARISONS[sign](version, _padded(bound))
    fixed = bound[:-1] or bound
    return version >= _padded(bound) and version[: len(fixed)] == fixed
