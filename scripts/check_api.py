"""Fail if the package breaks what the last release's manual shows, unless the changelog says so."""

import io
import re
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import griffe

from scripts.api_reference import PACKAGES

ROOT = Path(__file__).parents[1]
LAST_RELEASE = "3ec99b3"
_REFERENCE = "docs/reference/api"

# What a class inherits is checked member by member.
_NO_BREAKS = (griffe.BreakageKind.CLASS_REMOVED_BASE,)
_KIND_PACKAGES = (".kinds.istio", ".kinds.asm", ".kinds.eksa", ".kinds.openyurt", ".kinds.k8s")


def breaks(old: griffe.Module, new: griffe.Module, reference: str) -> Iterator[str]:
    """What griffe finds in the exported names, the typed kinds and the commands' options.

    Args:
        reference: The text of `old`'s API reference. A member of a class counts if it is there.
    """
    shown = {"__init__", *re.findall(r"(?m)(?:^|^- `|^\| `)(\w+)[(`:]", reference)}
    public = set(_public_paths(old))
    for breakage in griffe.find_breaking_changes(old, new):
        path, parameter = breakage.obj.path, breakage.old_value or breakage.new_value
        steps = path.split(".")
        is_command = steps[1:2] == ["cli"] and len(steps) == 4 and steps[2] == steps[3]
        if is_command and breakage.kind is griffe.BreakageKind.PARAMETER_MOVED:
            continue
        is_member = breakage.obj.parent and breakage.obj.parent.is_class and "models" not in steps
        if (is_member and steps[-1] not in shown) or breakage.kind in _NO_BREAKS:
            continue
        if breakage.kind is griffe.BreakageKind.PARAMETER_CHANGED_DEFAULT and _stays_empty(
            breakage
        ):
            continue
        if breakage.kind is griffe.BreakageKind.ATTRIBUTE_CHANGED_VALUE and _is_computed(breakage):
            continue
        is_exported = any(".".join(steps[: n + 1]) in public for n in range(len(steps)))
        name = f"{path}({parameter.name})" if isinstance(parameter, griffe.Parameter) else path
        if is_exported or is_command or "models" in steps:
            yield f"{name}: {breakage.kind.value}"
    # A name that leaves a package's exports is a break even where its module keeps it.
    for package in _packages(old):
        path = package.path.partition(".")[2]
        kept = _exports(new[path] if path else new) if _has(new, path) else set()
        yield from (
            f"{package.path}.{name}: is no longer exported" for name in _exports(package) - kept
        )


def _stays_empty(breakage: griffe.Breakage) -> bool:
    return {str(breakage.old_value.default), str(breakage.new_value.default)} <= {"dict()", "None"}


def unexcused(found: Iterable[str], changelog: str) -> list[str]:
    """The breaks whose name the changelog's first entry does not have as code."""
    entry = "".join(changelog.split("\n## ")[1:2])
    named = set(re.findall(r"\w+", " ".join(re.findall("`([^`]*)`", entry))))
    return sorted(e for e in found if re.findall(r"\w+", e.partition(":")[0])[-1] not in named)


def _is_computed(breakage: griffe.Breakage) -> bool:
    """For what a constructor assigns, griffe compares its code, which is no part of a signature."""
    return "class-attribute" not in breakage.obj.labels and breakage.obj.parent.is_class  # type: ignore[union-attr]


def _has(root: griffe.Module, path: str) -> bool:
    try:
        return not path or root[path].is_module
    except KeyError:
        return False


def _packages(root: griffe.Module) -> list[griffe.Module]:
    paths = (suffix.removeprefix(".") for suffix in (*PACKAGES, *_KIND_PACKAGES))
    return [root[path] if path else root for path in paths if _has(root, path)]


def _exports(package: griffe.Module) -> set[str]:
    return set(map(str, package.exports or ()))


def _public_paths(root: griffe.Module) -> Iterator[str]:
    for package in _packages(root):
        for name in _exports(package) & package.members.keys():
            yield package[name].path
            yield package[name].canonical_path


def load(folder: Path) -> griffe.Module:
    """The package in a folder, read without importing it."""
    package = griffe.load("constructs_lib", search_paths=[folder], try_relative_path=False)
    assert isinstance(package, griffe.Module)
    return package


def main() -> None:
    command = ["git", "-C", str(ROOT), "archive", LAST_RELEASE, "constructs_lib", _REFERENCE]
    archive = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(folder, filter="data")
        pages = "\n".join(each.read_text("utf-8") for each in Path(folder, _REFERENCE).iterdir())
        broken = set(breaks(load(Path(folder)), load(ROOT), pages))
    found = unexcused(broken, (ROOT / "CHANGELOG.md").read_text("utf-8"))
    print(*found, f"{len(found)} breaks of the API of {LAST_RELEASE}.", sep="\n")
    sys.exit(bool(found))


if __name__ == "__main__":
    main()
