"""Checks across the Istio and ASM objects of one mesh, without a cluster."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from constructs_lib.errors import Finding
from constructs_lib.kinds.istio.analysis import (
    overlaps,
    patches,
    ports,
    references,
    routes,
    versions,
)
from constructs_lib.kinds.istio.analysis.mesh import Mesh

__all__ = ["analyze"]

_CHECKS = (
    references.missing_subsets,
    references.unserved_hosts,
    references.conflicting_hosts,
    references.unknown_routes,
    references.lanes_without_group,
    routes.shadowed_routes,
    references.overlapping_wildcards,
    overlaps.conflicting_gateways,
    overlaps.overlapping_selectors,
    patches.ignored_operations,
    ports.destination_ports,
)


def analyze(
    manifests: Sequence[Mapping[str, Any]], asm_version: str | None = None
) -> Iterable[tuple[int, Finding]]:
    """Warnings about how objects fit together, each with the index of the object concerned.

    A reference to an object that is not among `manifests` is not a finding: it may exist
    elsewhere. Neither is anything that depends on a token. Other kinds are passed over.

    Args:
        manifests: Objects in wire form. One without a namespace is taken to be in `default`.
        asm_version: The mesh's version, such as `1.24` or `v1.24.6.64`. Default: no kind or
            field is too new.

    Raises:
        ConfigError: If `asm_version` is not a version.
    """
    mesh = Mesh(manifests)
    found = [pair for check in _CHECKS for pair in check(mesh)]
    if asm_version is not None:
        found += versions.too_new(mesh, asm_version)
    found.sort(key=lambda pair: pair[0].index)
    return [(member.index, finding.about(member.subject)) for member, finding in found]
