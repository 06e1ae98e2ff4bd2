"""One definition for many clusters: a stack for each, deployed in waves."""

from constructs_lib.fleet.fleet import Fleet
from constructs_lib.fleet.members import Member

__all__ = ["Fleet", "Member"]
