"""Thin Terraform building blocks, on cdktf or cdktn."""

from constructs_lib.terraform.paths import attribute_path
from constructs_lib.terraform.timeouts import Timeouts
from constructs_lib.terraform.warnings import Warnings

__all__ = ["Timeouts", "Warnings", "attribute_path"]
