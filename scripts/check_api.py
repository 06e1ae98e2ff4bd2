"""Fail if the package breaks the public API of a released commit."""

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
RELEASED = "988744b"

_KIND_PACKAGES = (".kinds.istio", ".kinds.asm", ".kinds.eksa", ".kinds.openyurt", ".kinds.k8s")
# The end of each path that griffe reports, though no program written from the manual is affected.
_COMPATIBLE = {
    ".own_blocks": "a hook between the library's packages, which the API reference left out",
    ".Wait.block": "Wait is documented to be made by its named constructors only",
    ".Wait.__init__(block)": "the same",
    ".KubernetesProvider.__init__(version)": "the same default, now in a constant",
    ".ServiceMesh.__init__(clusters)": "None stands for the former default",
    ".ServiceMesh.__init__(edition)": "the same",
    ".ServiceMesh.__init__(public_endpoint)": "the same",
}


def breaks(old: griffe.Module, new: griffe.Module) -> Iterator[str]:
    """What griffe finds in the exported names, the typed kinds and the commands' options."""
    public = set(_public_paths(old))
    for breakage in griffe.find_breaking_changes(old, new):
        path, parameter = breakage.obj.path, breakage.old_value or breakage.new_value
        steps = path.split(".")
        is_command = steps[1:2] == ["cli"] and len(steps) == 4 and steps[2] == steps[3]
        if is_command and breakage.kind is griffe.BreakageKind.PARAMETER_MOVED:
            continue
        is_exported = any(".".join(steps[: n + 1]) in public for n in range(len(steps)))
        name = f"{path}({parameter.name})" if isinstance(parameter, griffe.Parameter) else path
        if (is_exported or is_command or "models" in steps) and not name.endswith(
            tuple(_COMPATIBLE)
        ):
            yield f"{name}: {breakage.kind.value}"
    # A name that leaves a package's exports is a break even where its module keeps it.
    for package in _packages(old):
        path = package.path.partition(".")[2]
        kept = _exports(new[path] if path else new) if _has(new, path) else set()
        yield from (
            f"{package.path}.{name}: is no longer exported" for name in _exports(package) - kept
        )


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
    command = ["git", "-C", str(ROOT), "archive", RELEASED, "constructs_lib"]
    archive = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(folder, filter="data")
        found = sorted(set(breaks(load(Path(folder)), load(ROOT))))
    print(*found, f"{len(found)} breaks of the API of {RELEASED}.", sep="\n")
    sys.exit(bool(found))


if __name__ == "__main__":
    main()
