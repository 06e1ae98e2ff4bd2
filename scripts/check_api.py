"""Fail if the package breaks the public API of any released commit."""

import io
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

import griffe

from scripts.api_reference import PACKAGES

ROOT = Path(__file__).parents[1]
RELEASES = ("988744b", "7478a92")
"""Oldest first."""

_KIND_PACKAGES = (".kinds.istio", ".kinds.asm", ".kinds.eksa", ".kinds.openyurt", ".kinds.k8s")


def breaks(old: griffe.Module, new: griffe.Module, *, is_latest: bool = True) -> Iterator[str]:
    """What griffe finds in the exported names, the typed kinds and the commands' options.

    Args:
        is_latest: Where two releases spell a default differently, only the later can be matched.
    """
    public = set(_public_paths(old))
    for breakage in griffe.find_breaking_changes(old, new):
        path, parameter = breakage.obj.path, breakage.old_value or breakage.new_value
        steps = path.split(".")
        is_command = steps[1:2] == ["cli"] and len(steps) == 4 and steps[2] == steps[3]
        if is_command and breakage.kind is griffe.BreakageKind.PARAMETER_MOVED:
            continue
        if not is_latest and breakage.kind is griffe.BreakageKind.PARAMETER_CHANGED_DEFAULT:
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


def load_release(commit: str) -> griffe.Module:
    """The package as a commit has it."""
    command = ["git", "-C", str(ROOT), "archive", commit, "constructs_lib"]
    archive = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(folder, filter="data")
        return load(Path(folder))


def main() -> None:
    current, is_broken = load(ROOT), False
    for commit in RELEASES:
        found = set(breaks(load_release(commit), current, is_latest=commit == RELEASES[-1]))
        print(*sorted(found), f"{len(found)} breaks of the API of {commit}.", sep="\n")
        is_broken |= bool(found)
    sys.exit(is_broken)


if __name__ == "__main__":
    main()
