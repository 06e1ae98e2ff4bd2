"""Render a chart several times, to learn which fields are random and which come from tokens."""

from collections.abc import Container, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import Any

from constructs_lib.charts.helm import Helm, Request
from constructs_lib.charts.placeholders import Placeholders
from constructs_lib.errors import FieldPath
from constructs_lib.objects import Document
from constructs_lib.objects.values import leaves

Place = tuple[int, FieldPath]
"""A document's index, and a field in it."""


class Renderings:
    """Those of one chart with one set of values. Each has its tokens back.

    Attributes:
        again: With the same inputs as `first`.
        varied: With other placeholders. It is `again` where there are no tokens.
    """

    def __init__(self, helm: Helm, request: Request, layers: Sequence[Any]) -> None:
        self._helm, self._request, self._layers = helm, request, layers
        self.placeholders = Placeholders()
        texts = self._texts(self.placeholders)
        self._tokens = list(self.placeholders.tokens.values())
        with ThreadPoolExecutor() as threads:
            first = threads.submit(helm.template, request, texts)
            again = threads.submit(self._render, (), again=True)
            varied = threads.submit(self._render, self._tokens) if self._tokens else again
        self.warnings = first.result().warnings
        self.first = list(map(self.placeholders.take_out, first.result().documents))
        self.again, self.varied = again.result(), varied.result()

    @cached_property
    def random(self) -> set[Place]:
        """The fields that differ each time."""
        return self._differences(self.again)

    @cached_property
    def computed(self) -> dict[Place, list[str | float]]:
        """The fields that a template computes from tokens, each with those tokens."""
        places = self._differences(self.varied) - self.random
        if not places or len(self._tokens) == 1:
            return dict.fromkeys(places, self._tokens)
        with ThreadPoolExecutor() as threads:
            alone = list(threads.map(lambda t: self._differences(self._render([t])), self._tokens))
        pairs = list(zip(self._tokens, alone, strict=True))
        return {p: [token for token, found in pairs if p in found] or self._tokens for p in places}

    def _render(self, varied: Container[str | float], *, again: bool = False) -> list[Document]:
        placeholders = Placeholders(varied)
        output = self._helm.template(self._request, self._texts(placeholders), again=again)
        return list(map(placeholders.take_out, output.documents))

    def _texts(self, placeholders: Placeholders) -> list[str]:
        return list(map(placeholders.layer_text, self._layers))

    def _differences(self, other: Sequence[Document]) -> set[Place]:
        if len(other) != len(self.first):
            return {(index, ()) for index, each in enumerate(self.first) if each not in other}
        pairs = enumerate(zip(self.first, other, strict=True))
        return {(index, path) for index, pair in pairs for path in differing(*pair)}


def differing(one: Mapping[str, Any], other: Mapping[str, Any]) -> set[FieldPath]:
    """The fields in which two renderings of an object differ. `()` if only the second has them."""
    if one == other:
        return set()
    ours, theirs = dict(leaves(one)), dict(leaves(other))
    return {path for path, value in ours.items() if theirs.get(path) != value} or {()}
