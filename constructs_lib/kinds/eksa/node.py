"""The cursor of EKS Anywhere's rules."""

from collections.abc import Iterator

from constructs_lib.errors import Finding, did_you_mean
from constructs_lib.objects.cursor import Cursor


class Node(Cursor):
    """A cursor that makes findings with EKS Anywhere's codes."""

    def error(self, message: str, code: str) -> Finding:
        """Something that the API server or a webhook refuses."""
        return Finding(self.path, message, code=f"eksa-{code}")

    def warning(self, message: str, code: str) -> Finding:
        """Something that the API accepts and the controller then stalls on."""
        return Finding.warning(self.path, message, f"eksa-{code}")

    def require(self, *keys: str, hint: str = "") -> Iterator[Finding]:
        """An error for each of these fields that is absent or empty."""
        for key in keys:
            if self[key].empty:
                yield self[key].error(
                    f"is required and cannot be empty. {hint}".strip(), "required"
                )

    def one_of(self, *choices: str, optional: bool = False) -> Iterator[Finding]:
        """An error unless the value is one of `choices`."""
        if not self.unknown and self.text not in choices and not (optional and self.empty):
            *others, last = choices
            listed = f"{', '.join(others)} or {last}" if others else last
            yield self.error(f"must be {listed}.{did_you_mean(self.text, choices)}", "choice")

    def exactly_one(self, first: str, second: str, code: str) -> Iterator[Finding]:
        """An error when both fields are there, or neither."""
        one, other = self[first], self[second]
        if (one.absent and other.absent) or (one.present and other.present):
            yield self.error(f"needs exactly one of {first} and {second}.", code)
