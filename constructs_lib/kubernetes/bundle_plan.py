"""The former home of `bundles.members`."""

from constructs_lib.kubernetes.bundles.members import Member, ObjectOptions, Part
from constructs_lib.kubernetes.bundles.members import Selection as Choices

__all__ = ["Choices", "Member", "ObjectOptions", "Part"]
