"""Move an object to another apiVersion without deleting it.

The provider replaces an object whose apiVersion changes. So each version gets an address of its
own: the old address is forgotten, and the object is imported at the new one.
"""

from collections.abc import Sequence
from itertools import pairwise

from constructs_lib.errors import Finding
from constructs_lib.objects.identity import group_of
from constructs_lib.objects.values import listed
from constructs_lib.terraform.literals import hcl

ADDRESSES_FIRST_DEPLOYED = "terraform_data.address_first_deployed"
"""Has an instance for each address, which `moved` blocks carry along. See `kubernetes.renames`."""


def was_deployed_elsewhere(address: str) -> str:
    """Code that is true if the state had this resource under one of its former addresses."""
    own = hcl(f"{address} ")
    return f'!startswith(try({ADDRESSES_FIRST_DEPLOYED}["{address}"].input, {own}), {own})'


class VersionHistory:
    """The apiVersions that one construct has been deployed with. False when there is only one."""

    def __init__(self, current: str, previous: str | Sequence[str]) -> None:
        versions = [*listed(previous), current]
        for earlier, later in pairwise(versions):
            if earlier == later or group_of(earlier) != group_of(current):
                message = (
                    f'"{earlier}" must be another version of the same group as "{later}". List '
                    "whole apiVersions, oldest first, without the current one."
                )
                raise Finding(("previous_api_versions",), message).as_error()
        # Each suffix extends the one before, so going back to a version is a new address too.
        self._suffixes = [""]
        for version in versions[1:]:
            self._suffixes.append(f"{self._suffixes[-1]}_{version.rpartition('/')[2]}")

    def __bool__(self) -> bool:
        return len(self._suffixes) > 1

    def logical_id(self, original: str) -> str:
        """The logical id under the current apiVersion."""
        return original + self._suffixes[-1]

    def former_addresses(self, address: str) -> list[str]:
        """The addresses under the earlier apiVersions."""
        original = address.removesuffix(self._suffixes[-1])
        return [original + suffix for suffix in self._suffixes[:-1]]
