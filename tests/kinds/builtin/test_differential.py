"""Our verdict on a mutated built-in object against the API server's dry run.

`MUTATION_SEED=7 pytest -s tests/builtin/test_differential.py` prints the agreement on others.
"""

import json
import os
import ssl
from collections import Counter
from contextlib import closing
from http.client import HTTPSConnection
from random import Random

from constructs_lib import ConfigError
from constructs_lib.kinds.builtin.canonical import structs
from constructs_lib.kinds.builtin.schemas import shape_of
from constructs_lib.kinds.pipeline import prepare
from constructs_lib.objects import read
from constructs_lib.objects.values import copied, leaves
from tests.support.bundles import APP

MUTANTS = 3000
TEXTS = [
    *("", "a", "http", "cart", "Sometimes", "Not_A_Name", "a.b", "a--b", "a" * 16, "a" * 64, "80"),
    *("/a", "../a", "50%", "Always", "Never", "Exists", "None", "10.0.0.1", "*.example.com"),
    *(
        "*/5 * * * *",
        "0 24 * * *",
        "0 0 * JAN-dec sun",
        "* * * *",
        "@daily",
        "@every 1h",
        "0 0 * * 7",
    ),
]
VALUES = {
    "string": TEXTS,
    "integer": [-1, 0, 1, 2, 400, 8080, 70000],
    "boolean": [True, False],
    "quantity": ["0", "-1", "50m", "2", "1Gi", "much"],
    "int-or-string": [-1, 0, 1, 70000, "0%", "25%", "http", "80", "Not_A_Name"],
    "struct": [{}],
    "array": [[]],
    "map": [{}, {"a": "1"}, {"a b": "1"}],
}


def mutant(random, document):
    """One field is changed, added or removed, or one element is repeated."""
    document = copied(document)
    shape = shape_of(document["apiVersion"], document["kind"])
    parts = [(s, of) for at, s, of in structs(document, shape) if at != ("metadata",)]
    struct, of = random.choice(parts)
    names = sorted(set(of.fields if random.random() < 0.25 else struct) - {"status"})
    if struct is document:
        names = [name for name in names if name not in ("apiVersion", "kind", "metadata")]
    name = random.choice(names or ["unknown"])
    field, value = of.fields.get(name), struct.get(name)
    if field is None or field.type == "any" or (value is not None and random.random() < 0.2):
        struct.pop(name, None)
    elif value and field.type in ("array", "map") and field.element.type != "struct":
        key = random.choice(list(value)) if field.type == "map" else 0
        value[key] = random.choice([*VALUES[field.element.type], *field.element.values])
    elif value and field.type == "array" and random.random() < 0.5:
        value.append(copied(value[0]))
    else:
        struct[name] = copied(
            random.choice([*VALUES[field.type], *(field.type == "string") * field.values * 3])
        )
    return document


def server_refusal(connection, token, manifest):
    version, kind = manifest["apiVersion"], manifest["kind"].lower()
    plural = {"s": f"{kind}es", "y": f"{kind[:-1]}ies"}.get(kind[-1], f"{kind}s")
    connection.request(
        "PATCH",
        f"/{'apis' if '/' in version else 'api'}/{version}/namespaces/default/{plural}/"
        f"{manifest['metadata']['name']}?dryRun=All&fieldManager=test",
        json.dumps(manifest),
        {"Authorization": f"Bearer {token}", "Content-Type": "application/apply-patch+yaml"},
    )
    response = connection.getresponse()
    answer = json.load(response)
    assert response.status != 404, answer
    return None if response.status == 201 else answer["message"]


def our_verdict(manifest):
    try:
        warnings = prepare(manifest).warnings
    except ConfigError as error:
        return "refused", str(error)
    is_warned = any(each.code in ("missing-field", "incomplete-object") for each in warnings)
    return "warned" if is_warned else "passed", ""


def test_we_refuse_nothing_that_the_server_accepts_and_most_of_the_rest(bare_sandbox):
    random, seeds = (
        Random(int(os.environ.get("MUTATION_SEED", "1"))),
        json.loads(json.dumps(read(APP))),
    )
    weights = [len(list(leaves(seed))) for seed in seeds]
    mutants = (mutant(random, seed) for seed in random.choices(seeds, weights, k=MUTANTS))
    server = bare_sandbox.server
    trust = ssl.create_default_context(cadata=server.certificates.authority.certificate)
    trust.verify_flags &= ~ssl.VERIFY_X509_STRICT
    counts, wrongly_refused, missed = Counter(), [], []

    with closing(HTTPSConnection(server.url.removeprefix("https://"), context=trust)) as connection:
        assert [server_refusal(connection, server.token, s) for s in seeds] == [None] * len(seeds)
        for each in {json.dumps(m): m for m in mutants}.values():
            theirs, (ours, why) = server_refusal(connection, server.token, each), our_verdict(each)
            counts["server refuses" if theirs else "server accepts", ours] += 1
            wrongly_refused += [why] if why and not theirs else []
            missed += [theirs[:200]] if theirs and ours == "passed" else []

    print(*sorted(missed), *wrongly_refused, *sorted(counts.items()), sep="\n")
    assert wrongly_refused == []
    assert counts["server refuses", "refused"] > 4 * len(missed) > 0
