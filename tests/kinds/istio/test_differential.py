"""Our verdict on an object against that of a real API server with Istio's CRDs."""

import json
import ssl
from contextlib import closing
from http.client import HTTPSConnection
from random import Random

from constructs_lib import ConfigError
from constructs_lib.kinds import istio, parse
from constructs_lib.objects import read
from tests.support.istio import SPECS, mesh_object
from tests.support.mutations import around_each_rule, at_random, places

SEED = 1
RANDOM_MUTANTS_PER_KIND = 250


def server_refusal(connection, token, manifest):
    plural = getattr(istio, manifest["kind"]).traits.plural
    connection.request(
        "POST",
        f"/apis/{manifest['apiVersion']}/namespaces/default/{plural}"
        "?dryRun=All&fieldValidation=Strict",
        json.dumps(manifest),
        {"Authorization": f"Bearer {token}", "Content-Type": "application/json"},
    )
    response = connection.getresponse()
    answer = json.load(response)
    assert response.status in (201, 400, 422), answer
    return None if response.status == 201 else answer["message"]


def our_refusal(manifest):
    try:
        parse(manifest, lower="*")
    except ConfigError as error:
        return str(error)
    return None


def mutants(kind, schema, samples):
    own = mesh_object(kind, SPECS[kind])
    seeds = [own, *(mesh_object(kind, each["spec"]) for each in samples if each["kind"] == kind)]
    yield own
    yield from around_each_rule(own, schema)
    random, all_places = Random(SEED), list(places(schema))
    for _ in range(RANDOM_MUTANTS_PER_KIND):
        yield at_random(random.choice(seeds), schema, all_places, random)


def test_we_refuse_what_the_server_refuses_and_nothing_else(sandbox, upstream):
    samples = read(f"{upstream}/istio/samples") + read(f"{upstream}/istio/cases/*-valid.yaml")
    samples = json.loads(json.dumps([each for each in samples if "spec" in each]))
    sandbox.install_crds(read(upstream / "crds/istio.yaml"))
    trust = ssl.create_default_context(cadata=sandbox.server.certificates.authority.certificate)
    trust.verify_flags &= ~ssl.VERIFY_X509_STRICT
    address = sandbox.server.url.removeprefix("https://")
    accepted, refused, wrongly_refused, missed, untried_rules = 0, 0, [], [], []

    with closing(HTTPSConnection(address, context=trust, timeout=60)) as connection:
        for crd in read(upstream / "crds/istio.yaml"):
            kind = crd["spec"]["names"]["kind"]
            schema = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
            refusals = ""
            for mutant in {json.dumps(m): m for m in mutants(kind, schema, samples)}.values():
                theirs = server_refusal(connection, sandbox.server.token, mutant)
                ours = our_refusal(mutant)
                refusals += theirs or ""
                accepted, refused = accepted + (not theirs), refused + bool(theirs)
                if ours and not theirs:
                    wrongly_refused.append(f"{ours} in {json.dumps(mutant['spec'])[:400]}")
                elif theirs and not ours:
                    missed.append(theirs[:400])
            untried_rules += [
                f"{kind} {path}: {rule['message']}"
                for path, part in places(schema)
                for rule in part.get("x-kubernetes-validations", ())
                if rule["message"] not in refusals
            ]

    print(f"\naccepted {accepted}, refused {refused}, of which we missed {len(missed)}")
    assert not wrongly_refused + missed + untried_rules, "\n".join(
        ["Wrongly refused:", *wrongly_refused, "Missed:", *missed, "Never broken:", *untried_rules]
    )
    assert min(accepted, refused) > 2000
