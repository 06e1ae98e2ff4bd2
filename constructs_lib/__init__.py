"""CDK for Terraform constructs for hybrid Kubernetes: ACK Edge, ASM, EKS Anywhere and bundles."""

import gc

from constructs_lib.errors import ConfigError, FieldPath, Finding

# A synth keeps nearly all that it allocates, so by default the collector of cycles spends a tenth
# of the time on the same objects. A threshold of 0 means that collecting is off.
if 0 < gc.get_threshold()[0] < 500_000:
    gc.set_threshold(500_000)

__all__ = ["ConfigError", "FieldPath", "Finding"]
