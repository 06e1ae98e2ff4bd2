"""Synth's verdict against the API server's dry run, over seeded mutations of valid objects."""

import os
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from constructs_lib.admission.judges import Judges
from constructs_lib.admission.seen import SKIPPED, Seen
from constructs_lib.deploy.api import Reply
from constructs_lib.deploy.client import connected
from constructs_lib.deploy.kubectl import Kubectl
from constructs_lib.deploy.objects import Ref
from constructs_lib.errors import ConfigError, FieldPath, Finding
from constructs_lib.kinds.builtin.layers import defined_kind
from constructs_lib.kinds.document_set import DocumentSet
from constructs_lib.objects.values import JsonObject, copied, dig, select
from constructs_lib.testing.cluster import Cluster
from constructs_lib.testing.tools import program

_TEXTS = (
    *("", "a", "A b", "*", "*.a.b", "/", "//", "/a/../b", "a" * 300, "é", "0", "-1", "1.5", "10%"),
    *("1s", "0s", "3 days", "1h30m", "5Gi", "1.2.3.4", "01.2.3.4", "::1", "10.0.0.0/8", "a@b.c"),
    *("https://a.b:8/c?d=e", "http://a b", "2024-02-30", "2024-02-03T04:05:06Z", "YQ==", "1.2.3"),
)
_NUMBERS = (-1, 0, 1, 2, 7, 100, 101, 65_536, 2**31, 0.5, 3.0)


@dataclass
class Tally:
    """How the two verdicts met."""

    refused: int = 0
    accepted: int = 0
    missed: list[tuple[JsonObject, str]] = field(default_factory=list)
    wrongly_refused: list[tuple[JsonObject, str]] = field(default_factory=list)


def compare(
    cluster: Cluster, judging: Sequence[JsonObject], objects: Sequence[JsonObject]
) -> Tally:
    """Ask both about each object. The cluster must have what is judging."""
    judges = Judges((Seen(each, exists=True) for each in judging), "1.34")
    crds = {defined_kind(each): each for each in judging if each["kind"].endswith("Definition")}
    path = os.pathsep.join([str(program("kubernetes").parent), os.environ["PATH"]])
    tally, before, os.environ["PATH"] = Tally(), os.environ["PATH"], path
    try:
        with connected(Kubectl(str(cluster.kubeconfig), context="sandbox")) as api:

            def dry_run(manifest: JsonObject) -> Reply:
                ref = Ref.of(manifest)
                if not api.path(ref):
                    return Reply(404, {})
                return api.send_apply(ref, manifest, "test", forces=False, dryRun="All")

            replies = api.each(dry_run, objects)
    finally:
        os.environ["PATH"] = before
    for manifest, reply in zip(objects, replies, strict=True):
        errors = _errors(judges, DocumentSet((), crds=crds), manifest)
        tally.accepted += reply.is_ok
        tally.refused += not reply.is_ok
        if reply.is_ok and errors:
            tally.wrongly_refused.append((manifest, str(errors[0])))
        elif not reply.is_ok and not errors:
            tally.missed.append((manifest, str(reply.body.get("message"))))
    return tally


def _errors(judges: Judges, document_set: DocumentSet, manifest: JsonObject) -> list[Finding]:
    try:
        canonical = document_set.prepare(manifest)
    except ConfigError as error:
        return list(error.findings)
    found = judges.verdict(canonical.with_nulls(), canonical.traits)
    return [each for each in found if each.severity == "error" and each.code != SKIPPED]


def mutations(
    examples: Sequence[JsonObject], crds: Sequence[JsonObject], count: int, seed: int
) -> Iterator[JsonObject]:
    """Each has one or two edits: a field changed, dropped, doubled, or added from the schema."""
    chance = random.Random(seed)
    schemas = {
        (f"{crd['spec']['group']}/{version['name']}", defined_kind(crd)[1]): version["schema"]
        for crd in crds
        for _, version in select(crd, "spec.versions.*")
    }
    for _ in range(count):
        manifest = copied(chance.choice(examples))
        schema = schemas[manifest["apiVersion"], manifest["kind"]]["openAPIV3Schema"]
        for _ in range(chance.choice((1, 1, 2))):
            places = list(
                _places(manifest.get("spec"), dig(schema, "properties", "spec"), ("spec",))
            )
            if places:
                _mutate(manifest, *chance.choice(places), chance)
        yield manifest


def _places(value: Any, schema: Any, at: FieldPath) -> Iterator[tuple[FieldPath, JsonObject]]:
    if value is not None and isinstance(schema, dict):
        yield at, schema
        for key, item in value.items() if isinstance(value, dict) else ():
            inner = dig(schema, "properties", key) or schema.get("additionalProperties")
            yield from _places(item, inner, (*at, key))
        for index, item in enumerate(value) if isinstance(value, list) else ():
            yield from _places(item, schema.get("items"), (*at, index))


def _mutate(manifest: JsonObject, at: FieldPath, schema: JsonObject, chance: random.Random) -> None:
    holder, value, draw = dig(manifest, *at[:-1]), dig(manifest, *at), chance.random()
    if draw < 0.15:
        del holder[at[-1]]
    elif draw < 0.22:
        holder[at[-1]] = chance.choice(("a", 1, True, [], {}, {"unheard": 1}))
    elif isinstance(value, list) and value and draw < 0.6:
        value.append(copied(chance.choice(value)))
    elif isinstance(value, dict) and schema.get("properties"):
        name, inner = chance.choice(sorted(schema["properties"].items()))
        value[name] = _made_up(inner, chance)
    else:
        holder[at[-1]] = _made_up(schema, chance)


def _made_up(schema: JsonObject, chance: random.Random) -> Any:
    if schema.get("enum") and chance.random() < 0.9:
        return chance.choice([each for each in schema["enum"] if each is not None])
    match schema.get("type"):
        case "object":
            fields = schema.get("properties", {}).items()
            odds = {
                name: 0.95 if name in schema.get("required", ()) else 1.5 / len(fields)
                for name, _ in fields
            }
            return {n: _made_up(each, chance) for n, each in fields if chance.random() < odds[n]}
        case "array":
            return [_made_up(schema["items"], chance) for _ in range(chance.choice((0, 1, 1, 2)))]
        case "boolean":
            return chance.random() < 0.5
        case "integer" | "number":
            return chance.choice(_NUMBERS)
    return chance.choice(_TEXTS if "type" in schema else (*_TEXTS, *_NUMBERS))
