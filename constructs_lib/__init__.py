"""CDK for Terraform constructs for hybrid Kubernetes: ACK Edge, ASM, EKS Anywhere and bundles."""

from constructs_lib.errors import ConfigError, FieldPath, Finding

__all__ = ["ConfigError", "FieldPath", "Finding"]
