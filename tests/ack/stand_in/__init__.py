"""A stand-in for the `aliyun/alicloud` provider, which cannot be installed in CI.

It serves the real provider's schema (1.289.0, trimmed to the types in use), enforces its declared
limits, and plans, reads and updates as its source does. Its cloud is a folder of JSON files, whose
defaults come from the API's documentation.
"""

import shlex
import sys
from pathlib import Path

from tests.ack.stand_in.cloud import Cloud


def install(sandbox):
    """Offer the stand-in to a sandbox's Terraform. Each cluster's API server is the sandbox."""
    terraform = sandbox.terraform
    cloud = Cloud(terraform.folder / "cloud", sandbox.kubeconfig)
    root = Path(__file__).parents[3]
    command = [sys.executable, "-m", "tests.ack.stand_in.plugin", cloud.folder, sandbox.kubeconfig]
    launcher = terraform.folder / "alicloud-stand-in"
    launcher.write_text(
        f"#!/bin/sh\ncd {shlex.quote(str(root))}\nexec {shlex.join(map(str, command))}\n"
    )
    launcher.chmod(0o755)
    terraform.add_provider("aliyun/alicloud", "1.289.0", launcher)
    terraform.extra_environment["TF_DISABLE_PLUGIN_TLS"] = "1"
    return cloud
