"""What `kubernetes_manifest` would get wrong, where only a plan can tell."""

from collections.abc import Iterable, Iterator

from constructs_lib.errors import FieldPath, format_path, way_past
from constructs_lib.kinds.builtin.schemas import releases
from constructs_lib.kinds.builtin.traits import BuiltinTraits
from constructs_lib.kinds.builtin.versions import FACT, not_in_version
from constructs_lib.kubernetes.delivery.base import FinalObject
from constructs_lib.objects.tokens import contains_token, is_token
from constructs_lib.objects.values import JsonObject, leaves
from constructs_lib.terraform.blocks import block_at
from constructs_lib.terraform.literals import Expression, escape, hcl
from constructs_lib.terraform.paths import attribute_path
from constructs_lib.terraform.resources import precondition
from constructs_lib.terraform.warnings import is_lowered

# A path in an empty list is checked against the type alone, which a plan knows of every field.
_TYPE = "slice(tolist([self.object]), 0, 0)[*]"


def plan_conditions(final: FinalObject, computed: Iterable[str]) -> Iterator[JsonObject]:
    """Blocks that add to the object's resource."""
    yield from _no_printed_secret(final)
    yield from _no_dropped_field(final, computed)


def _no_printed_secret(final: FinalObject) -> Iterator[JsonObject]:
    """Synth sees a sensitive variable, but not what a function or a provider has marked."""
    tests = {
        format_path(path): f"!issensitive(jsonencode({hcl(value)}))"
        for path, value in leaves(final.body)
        if is_token(value)
    }
    if tests and not final.repetition() and not is_lowered(final.construct, "printed-secret"):
        # In a local value, because a condition that fails shows what it refers to.
        name = f"{final.address.partition('.')[2]}_sensitive"
        yield {"locals": {name: escape(_failing(tests))}}
        problem = "is sensitive, and the plan would print it. Move it to a Secret, or use"
        yield _condition(final, "precondition", f"local.{name}", problem, "printed-secret")


def _no_dropped_field(final: FinalObject, computed: Iterable[str]) -> Iterator[JsonObject]:
    starts = tuple(f"{path}{step}" for path in computed for step in ".[")
    tests = {}
    for path in _in_lists(final):
        spelled = attribute_path(*path)
        tests[spelled] = f"can({_TYPE}.{spelled})"
        if spelled.startswith(starts):
            # With free-form data it is a tuple, whose type is what others made of it. Only a list
            # takes any index.
            at = next(index for index, step in enumerate(path) if isinstance(step, int))
            tests[spelled] += f" || !can({_TYPE}.{attribute_path(*path[:at], 9999)})"
    if tests and not is_lowered(final.construct, "dropped-field"):
        problem = (
            "is not in the cluster's schema, so the provider would drop it. Correct it, or use"
        )
        yield _condition(final, "postcondition", _failing(tests).code, problem, "dropped-field")


def _in_lists(final: FinalObject) -> Iterable[FieldPath]:
    """One of each field in a list that the cluster's schema may lack."""
    paths: Iterable[FieldPath]
    if isinstance(final.traits, BuiltinTraits):
        paths = (each.path for _, each in not_in_version([final.body], {FACT: releases()[0]}))
    else:
        paths = (p for p, _ in leaves(final.body)) if final.canonical.schema is None else ()
    found: dict[FieldPath, FieldPath] = {}
    for path in (each for each in paths if not contains_token(each)):
        if isinstance(path[-1], int):
            path = path[:-1]
        if any(isinstance(step, int) for step in path):
            found.setdefault(tuple(step for step in path if isinstance(step, str)), path)
    return found.values()


def _failing(tests: dict[str, str]) -> Expression:
    """Code for the paths whose tests are false."""
    choices = (f'{test} ? "" : {hcl(path)}' for path, test in tests.items())
    return Expression(f"compact([{', '.join(choices)}])")


def _condition(final: FinalObject, when: str, failing: str, problem: str, code: str) -> JsonObject:
    subject = final.identity.kind if contains_token(final.identity) else final.identity
    start, end = hcl(f"{subject}: "), hcl(f": {problem} KubectlProvider. {way_past(code)}")
    message = Expression(f'join("", [{start}, join(", ", {failing}), {end}])')
    condition = precondition(f"length({failing}) == 0", message)
    return block_at(final.address, {"lifecycle": {when: [condition]}})
