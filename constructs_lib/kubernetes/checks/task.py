"""One `terraform_data` that runs the program when it is created."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from constructs_lib.kubernetes.access import Connection
from constructs_lib.kubernetes.checks.program import beside_the_stack, provisioner
from constructs_lib.kubernetes.delivery.base import FinalObject, Rendered
from constructs_lib.objects.tokens import is_plain
from constructs_lib.objects.values import JsonObject
from constructs_lib.terraform.blocks import nested_at
from constructs_lib.terraform.literals import Expression, escape, hcl

INPUT_PREFIX = "input_of_"
"""Starts the name of the local value that has a task's input."""


def when_made_anew(objects: Sequence[Rendered]) -> Expression:
    """Empty text, which a plan does not know if it creates one of the objects.

    `replace_triggered_by` overlooks an object that someone deleted, and that is made again.
    """
    uids = ", ".join(
        f"{each.address}[*].{each.final.delivery.identifying_attribute}"
        for each in objects
        if each.claim
    )
    return Expression(f"substr(jsonencode([{uids}]), 0, 0)")


class OwnTask:
    """A member of the model by which a product says that its blocks run the program too."""


@dataclass(kw_only=True)
class Task:
    """It runs again when its input changes, and after it has failed."""

    address: str
    name: str
    input: JsonObject
    connection: Connection | None
    environment: Mapping[str, str]
    settings: Mapping[str, str | Expression] = field(default_factory=dict)
    triggers: Sequence[str | Expression] = ()
    """More values whose change has it run again."""
    follows: Sequence[str] = ()
    """The resources whose change does, also one that only repairs drift."""
    for_review: JsonObject = field(default_factory=dict)
    """What the command needs of the input, by the objects' addresses. A plan has this."""
    leader: FinalObject | None = None
    """The first of its objects, after which it is named."""

    @classmethod
    def named_after(
        cls,
        leader: FinalObject,
        name: str,
        input: JsonObject,
        *,
        settings: Mapping[str, str | Expression],
        triggers: Sequence[Expression],
        for_review: JsonObject,
        follows: Sequence[str] = (),
        prefix: str = "",
    ) -> Self:
        """A task that is named after an object."""
        return cls(
            address=f"terraform_data.{leader.address.partition('.')[2]}_{prefix}{name}",
            name=name,
            input=input,
            connection=leader.connection,
            environment=leader.environment,
            settings=settings,
            triggers=triggers,
            follows=follows,
            for_review=for_review,
            leader=leader,
        )

    @cached_property
    def files(self) -> dict[str, bytes]:
        """The input, if it is about a whole stack and has no token.

        A plan parses each text of a local value several times, which costs 3% of it.
        """
        if self.leader or not is_plain(self.input):
            return {}
        given = {name: value for name, value in self.input.items() if value is not None}
        return {f"constructs-lib.{self.address.partition('.')[2]}.json": json.dumps(given).encode()}

    def blocks(self) -> Iterator[JsonObject]:
        """The resource, and its input."""
        repetition = self.leader.repetition() if self.leader else {}
        if repetition and not self.settings:
            # Only inside the resource can it have `each` and `count`.
            code = hcl(self.input)
        else:
            local = INPUT_PREFIX + self.address.partition(".")[2]
            value: JsonObject | Expression = self.input
            if self.files:
                (name,) = self.files
                value = Expression(f"jsondecode(file({hcl(beside_the_stack(name))}))")
            yield {"locals": {local: escape(value)}}
            code = f"local.{local}"
        run = provisioner(
            self.name,
            self.settings,
            connection=self.connection,
            environment=self.environment,
            input=code,
        )
        watched = code
        if self.input.get("claims"):
            # Dropping `migrate=True` or `moved_from=` once they have done their work plans nothing.
            claims = f'[for c in {code}.claims : [c.ref, c.digest, lookup(c, "left", null)]]'
            watched = f"merge({code}, {{claims = {claims}}})"
        # Sensitive, because a digest would let a reader of the plan test guesses at a secret.
        digest = Expression(f"sensitive(sha256(jsonencode({watched})))")
        arguments = {
            "triggers_replace": [digest, *self.triggers],
            "input": self.for_review or None,
            "lifecycle": {
                "ignore_changes": ["input"],
                "replace_triggered_by": list(self.follows) or None,
            },
            "provisioner": [run],
        }
        yield nested_at(self.address, escape(arguments) | repetition)
