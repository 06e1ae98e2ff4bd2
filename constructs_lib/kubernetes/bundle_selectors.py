"""The former home of `bundles.selectors`."""

from constructs_lib.kubernetes.bundles.selectors import (
    Candidates,
    Selector,
    as_selectors,
    matching,
    spell,
)

__all__ = ["Candidates", "Selector", "as_selectors", "matching", "spell"]
