"""Thin Terraform building blocks, on cdktf or cdktn."""

import atexit

from constructs_lib.terraform.exit import skip_needless_collections
from constructs_lib.terraform.guard import forget_resources
from constructs_lib.terraform.paths import attribute_path
from constructs_lib.terraform.timeouts import Timeouts
from constructs_lib.terraform.warnings import Warnings

atexit.register(skip_needless_collections)

__all__ = ["Timeouts", "Warnings", "attribute_path", "forget_resources"]
