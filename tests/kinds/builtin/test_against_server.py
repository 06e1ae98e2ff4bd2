"""The built-in knowledge, checked against the API server that it describes."""

import itertools
import json
import sys

import pytest

from constructs_lib.kinds.builtin import builtin_traits
from constructs_lib.kinds.builtin.canonical import omitted_zeros, structs
from constructs_lib.kinds.pipeline import prepare
from constructs_lib.objects import read
from constructs_lib.objects.quantities import canonical_quantity
from constructs_lib.objects.values import copied, dig
from constructs_lib.testing.commands import CommandFailed
from constructs_lib.testing.tools import program
from scripts.go_types import read_table
from tests.support.bundles import AWKWARD

ZEROS = {"string": "", "integer": 0, "boolean": False, "array": [], "map": {}}


def dry_run(sandbox, manifests):
    """What the server would store of each object that it accepts, by name."""
    text = "".join(map(json.dumps, manifests))
    try:
        output = sandbox.kubectl("create", "--dry-run=server", "-ojson", "-f-", input=text)
    except CommandFailed as failure:
        output = failure.output
    stored, position = {}, 0
    while output.startswith("{", position):
        found, end = json.JSONDecoder().raw_decode(output, position)
        stored[found["metadata"]["name"]], position = found, end + 1
    return stored


@pytest.mark.live
@pytest.mark.skipif(sys.platform != "linux", reason="reads a Linux binary")
def test_the_table_of_zeros_is_current():
    assert omitted_zeros() == read_table(program("kubernetes", "kube-apiserver"))


def test_every_served_kind_has_its_scope_and_schema(bare_sandbox):
    rows = bare_sandbox.kubectl(
        "api-resources", "--verbs=create,patch", "--no-headers"
    ).splitlines()
    assert len(rows) == 57
    for *_, api_version, namespaced, kind in map(str.split, rows):
        traits = builtin_traits(api_version, kind)
        assert (kind, traits and traits.namespaced) == (kind, namespaced == "true")
        assert "metadata" in traits.shape.fields


def test_quantities(bare_sandbox):
    numbers = "0 1 1. .5 +2 007 0.1 1.5 1.50 12.345678 999 1000 1023 1024 1536 1048576 0.0000001"
    suffixes = ["", *"numkMGT", "Ki", "Mi", "Gi", "Ti", "e3", "E6", "e-3", "e2", "e-1", "e0"]
    values = [
        *map("".join, itertools.product(numbers.split(), suffixes)),
        0.5,
        2,
        1e-7,
        1500,
        "8Ei",
    ]
    volumes = [{"name": f"v{n}", "emptyDir": {"sizeLimit": v}} for n, v in enumerate(values)]
    limits = {f"hugepages-{n + 1}": value for n, value in enumerate(values)}
    spec = {"containers": [{"name": "a", "image": "a"}], "volumes": volumes}
    stored = dry_run(
        bare_sandbox,
        [
            {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "exact"}, "spec": spec},
            {
                "apiVersion": "v1",
                "kind": "ResourceQuota",
                "metadata": {"name": "rounded"},
                "spec": {"hard": limits},
            },
        ],
    )
    exact = [volume["emptyDir"]["sizeLimit"] for volume in stored["exact"]["spec"]["volumes"]]
    rounded = [stored["rounded"]["spec"]["hard"][key] for key in limits]
    ours = [(v, canonical_quantity(v), canonical_quantity(v, whole_millis=True)) for v in values]
    theirs = zip(values, exact, rounded, strict=True)
    assert [pair for pair in zip(ours, theirs, strict=True) if pair[0] != pair[1]] == []


def zeroed_variants():
    """For each field of each struct in the sample: a copy of its object with that field zeroed."""
    seen = set()
    for document in read(AWKWARD):
        # Their names cannot be chosen freely, or Terraform expects nothing of them.
        if document["kind"] in ("APIService", "CustomResourceDefinition", "Pod", "Secret"):
            continue
        base = prepare({**document, "metadata": {"name": "base"}})
        for path, struct, shape in structs(base.manifest, base.traits.shape):
            for name, field in shape.fields.items():
                is_new = (shape.name, name) not in seen and name not in ("status", *struct)
                if is_new and field.type in ZEROS and path[:1] != ("metadata",):
                    seen.add((shape.name, name))
                    variant = copied(base.manifest)
                    variant["metadata"]["name"] = f"v{len(seen)}"
                    dig(variant, *path)[name] = ZEROS[field.type]
                    yield variant, (*path, name)


def differences(sent, stored, path=()):
    """Where Terraform would find the server's answer inconsistent with what it sent."""
    if isinstance(sent, dict) and isinstance(stored, dict):
        return [d for key in sent for d in differences(sent[key], stored.get(key), (*path, key))]
    if isinstance(sent, list) and isinstance(stored, list) and len(sent) == len(stored):
        return [d for n, item in enumerate(sent) for d in differences(item, stored[n], (*path, n))]
    return [] if sent == stored else [(path, sent, stored)]


def test_the_zero_value_of_every_field(bare_sandbox):
    variants = list(zeroed_variants())
    from_original = dry_run(bare_sandbox, [variant for variant, _ in variants])
    accepted = [(v, path) for v, path in variants if v["metadata"]["name"] in from_original]
    assert len(accepted) == 174
    canonical = [prepare(variant) for variant, _ in accepted]
    sent = [each.traits.with_server_defaults(each.manifest) for each in canonical]
    from_canonical = dry_run(bare_sandbox, sent)

    wrong = []
    for (_, path), each, manifest in zip(accepted, canonical, sent, strict=True):
        name = manifest["metadata"]["name"]
        computed = list(each.traits.computed_paths(each.manifest))
        wrong += [
            ("rewritten", manifest["kind"], *found)
            for found in differences(manifest, from_canonical[name])
            if not any(found[0][: len(prefix)] == prefix for prefix in computed)
        ]
        before, after = (dig(stored[name], *path) for stored in (from_original, from_canonical))
        is_arbitrary = path[-1] in (
            "clusterIP",
            "clusterIPs",
            "nodePort",
            "ttlSecondsAfterFinished",
        )
        # The server echoes an empty list from a dry run, but would not store it.
        if before != after and not is_arbitrary and (before, after) != ([], None):
            wrong.append(("meaning lost", manifest["kind"], path, before, after))
    assert not wrong, "\n".join(map(str, wrong))
