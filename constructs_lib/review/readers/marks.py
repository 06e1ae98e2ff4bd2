"""What the library adds to objects and stacks, for those who write it and those who read it."""

import hashlib

from constructs_lib.deploy.objects import MARK_PREFIX
from constructs_lib.objects import Identity
from constructs_lib.objects.metadata import LAST_APPLIED

ADOPTION_MARK = {LAST_APPLIED: "{}"}
"""The annotation that it adds to an object that `kubectl_manifest` adopts."""
INITIAL_VALUES = f"{MARK_PREFIX}initial-values"
"""The annotation with the paths and values of what a body leaves to others, if those are plain."""
BODIES = "terraform_data.fields_of_objects"
"""Holds, by address, each object whose `yaml_body` does not tell a plan all of its fields."""


def restart_mark(alias: str, config: Identity) -> str:
    """The key of the annotation by which `restart_on` ties pods to a ConfigMap or a Secret."""
    name = hashlib.sha256(f"{alias} {config}".encode()).hexdigest()[:12]
    return f"{MARK_PREFIX}{config.kind.lower()}-{name}"
