"""Spare a synth the collections at exit, which take a tenth of its time, if nobody can tell.

Python goes over every object several times before it exits. Apart from freeing memory, that runs
finalizers, such as the one that writes out a file which the app has left open.
"""

import gc
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from inspect import GEN_SUSPENDED, getgeneratorstate, isgenerator
from io import IOBase
from itertools import compress
from subprocess import Popen


def skip_needless_collections() -> None:
    """For `atexit`. It does nothing if any object has a finalizer that is yet to do its work."""
    objects = gc.get_objects()
    types = list(map(type, objects))
    finalized = {each for each in set(types) if hasattr(each, "__del__")}
    left = [*filter(_is_in_use, compress(objects, map(finalized.__contains__, types)))]
    if set(map(id, left)) <= set(map(id, _ended_by_others(left))):
        gc.freeze()


def _is_in_use(each: object) -> bool:
    if isgenerator(each):
        return getgeneratorstate(each) == GEN_SUSPENDED
    # A stream that was detached from its file raises.
    with suppress(ValueError):
        return not (isinstance(each, IOBase) and each.closed)
    return True


def _ended_by_others(objects: Iterable[object]) -> Iterator[object]:
    """Python sees to its standard streams, and jsii to Node."""
    streams: list[object] = [sys.__stdin__, sys.__stdout__, sys.__stderr__]
    for each in objects:
        if type(each).__module__.startswith("jsii."):
            yield each
        elif isinstance(each, Popen) and "jsii-runtime" in str(each.args):
            yield each
            streams += [each.stdin, each.stdout, each.stderr]
    for stream in streams:
        buffer = getattr(stream, "buffer", stream)
        yield from (stream, buffer, getattr(buffer, "raw", None))
