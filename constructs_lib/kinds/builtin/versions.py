"""What one release of Kubernetes lacks."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from constructs_lib.errors import ConfigError, FieldPath, Finding
from constructs_lib.kinds.builtin.canonical import structs
from constructs_lib.kinds.builtin.schemas import Shape, kinds, releases, shape_of
from constructs_lib.objects.identity import group_of
from constructs_lib.objects.values import JsonObject

FACT = "kubernetes_version"


def parse_minor(version: object) -> int:
    """31 for `1.31`, and for `v1.31.1-aliyun.1`."""
    match = (
        re.fullmatch(r"v?1\.([0-9]{1,3})(?:[.+-][\w.+-]*)?", version)
        if isinstance(version, str)
        else None
    )
    if match is None:
        raise ConfigError(f'{version!r} is not a Kubernetes version. Give a string such as "1.31".')
    return int(match[1])


@cache
def has_one_version(group: str, kind: str) -> bool:
    """Whether a kind is built in, and all the releases that the library knows have it in one."""
    return (
        not group
        or sum((group_of(version), name) == (group, kind) for version, name in kinds()) == 1
    )


@cache
def served_kinds(version: str | None) -> list[str]:
    """What a release serves unasked, as `policy/v1` and `policy/v1/PodDisruptionBudget`.

    Args:
        version: Default: the newest.
    """
    minor = int(re.findall("[0-9]+", f"{version or releases()[1]}.0.0")[1])
    served = [
        (api_version, kind)
        for api_version, kind in kinds()
        if (shape := shape_of(api_version, kind)) and minor in shape.minors
        # Since 1.24 a new beta is off by default, and those from before have ended or are ending.
        if re.search(r"v[0-9]+$", api_version) or ("beta" in api_version and not shape.minors[0])
    ]
    return sorted({name for pair in served for name in (pair[0], "/".join(pair))})


def not_in_version(
    manifests: Sequence[JsonObject], facts: Mapping[str, str]
) -> Iterator[tuple[int, Finding]]:
    """An error for each apiVersion and field that the declared version does not have."""
    if FACT not in facts:
        return
    minor = parse_minor(facts[FACT])
    for index, manifest in enumerate(manifests):
        for path, shape in _parts(manifest):
            if minor not in (minors := shape.minors):
                when = (
                    f"came with 1.{minors[0]}"
                    if minor < minors[0]
                    else f"ended with 1.{minors[-1]}"
                )
                message = f"{when}, and this is Kubernetes 1.{minor}. Change or remove it."
                yield index, Finding(path, message, code="kubernetes-version", lowerable=True)


def _parts(manifest: JsonObject) -> Iterator[tuple[FieldPath, Shape]]:
    if shape := shape_of(manifest["apiVersion"], manifest["kind"]):
        yield ("apiVersion",), shape
        for path, struct, of in structs(manifest, shape):
            yield from (((*path, name), of.fields[name]) for name in struct if name in of.fields)
