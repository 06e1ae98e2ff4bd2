"""Fetch pinned programs from conda-forge on first use, into a cache that all projects share.

`python -m constructs_lib.testing.tools node terraform` fetches them and prints a PATH.
"""

import asyncio
import os
import sys
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

PROVIDER_VERSIONS = ("2.38.0", "3.1.0")
KUBECTL_PROVIDER_VERSION = "2.1.3"
HELM_PROVIDER_VERSION = "3.1.2"
LOCAL_PROVIDER_VERSION = "2.9.0"

_PACKAGES = {
    # The cdktf command ships its terminal module for no Node after 22.
    "node": ("nodejs=22.22.3",),
    "helm": ("kubernetes-helm=4.2.0",),
    "kustomize": ("kustomize=5.8.1",),
    "terraform": ("terraform=1.15.5",),
    "postgresql": ("postgresql=18",),
    "tofu": ("opentofu=1.11.5",),
    # The least that a deploy's machine may have, and the last engines that are too old.
    "oldest-python": ("python=3.9",),
    "oldest-terraform": ("terraform=1.10.3",),
    "too-old-terraform": ("terraform=1.9.8",),
    "too-old-tofu": ("opentofu=1.9.1",),
    "kubernetes": ("kubernetes-server=1.34.3", "kubernetes-client=1.34.3", "etcd"),
    **{f"provider-{v}": (f"terraform-provider-kubernetes={v}",) for v in PROVIDER_VERSIONS},
    "provider-kubectl": (f"terraform-provider-kubectl={KUBECTL_PROVIDER_VERSION}",),
    "provider-helm": (f"terraform-provider-helm={HELM_PROVIDER_VERSION}",),
    "provider-local": (f"terraform-provider-local={LOCAL_PROVIDER_VERSION}",),
}


def tool_prefix(name: str) -> Path:
    """Where a tool is installed. The cache is `CONSTRUCTS_LIB_TOOLS`, or the user's own."""
    if name not in _PACKAGES:
        raise ValueError(f'There is no tool "{name}". Choose from: {", ".join(_PACKAGES)}.')
    packages = _PACKAGES[name]
    cache = Path(os.environ.get("CONSTRUCTS_LIB_TOOLS") or user_cache_path("constructs-lib"))
    prefix = cache.absolute() / packages[0].replace("=", "-")
    done = prefix / ".installed"
    if not done.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(cache / "install.lock"):
            if not done.exists():
                print(f"Fetching {', '.join(packages)} into {prefix}", file=sys.stderr, flush=True)
                asyncio.run(_install(packages, prefix))
                done.touch()
    return prefix


def program(tool: str, name: str | None = None) -> Path:
    """The path of one of a tool's programs; by default the one named like the tool."""
    return tool_prefix(tool) / "bin" / (name or tool)


async def _install(packages: tuple[str, ...], prefix: Path) -> None:
    from rattler import VirtualPackage, install, solve

    records = await solve(["conda-forge"], packages, virtual_packages=VirtualPackage.detect())
    await install(records, target_prefix=prefix, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    print(os.pathsep.join(str(tool_prefix(name) / "bin") for name in sys.argv[1:]))
