"""A folder from which Terraform and OpenTofu install providers without a registry."""

import json
from pathlib import Path

from constructs_lib.testing.tools import (
    HELM_PROVIDER_VERSION,
    KUBECTL_PROVIDER_VERSION,
    LOCAL_PROVIDER_VERSION,
    tool_prefix,
)

_REGISTRIES = ("registry.terraform.io", "registry.opentofu.org")


def add_to_mirror(folder: Path, source: str, version: str, executable: Path) -> None:
    """Offer a provider, such as `aliyun/alicloud`, from a local file."""
    platform = _executable("provider-kubectl").parent.name
    for registry in _REGISTRIES:
        place = folder / "mirror" / registry / source / version / platform
        place.mkdir(parents=True, exist_ok=True)
        link = place / f"terraform-provider-{source.partition('/')[2]}_v{version}"
        link.unlink(missing_ok=True)
        link.symlink_to(executable)


def write_mirror(folder: Path, kubernetes_version: str) -> Path:
    """Offer every provider that the library uses, and return the file for `TF_CLI_CONFIG_FILE`."""
    kubernetes = _executable(f"provider-{kubernetes_version}")
    add_to_mirror(folder, "hashicorp/kubernetes", kubernetes_version, kubernetes)
    # conda-forge files it under hashicorp/.
    add_to_mirror(
        folder, "alekc/kubectl", KUBECTL_PROVIDER_VERSION, _executable("provider-kubectl")
    )
    add_to_mirror(folder, "hashicorp/helm", HELM_PROVIDER_VERSION, _executable("provider-helm"))
    add_to_mirror(folder, "hashicorp/local", LOCAL_PROVIDER_VERSION, _executable("provider-local"))
    path, mirror = folder / "terraformrc", json.dumps(str(folder / "mirror"))
    path.write_text(f"provider_installation {{\n filesystem_mirror {{ path = {mirror} }}\n}}\n")
    return path


def _executable(tool: str) -> Path:
    return next(tool_prefix(tool).glob("plugins/*/*/*/*/*/terraform-provider-*"))
