"""Everyday edits: what is deployed first, what someone else does, and what is deployed next."""

import json
from pathlib import Path

from constructs_lib.objects import read
from tests.support.bundles import comparable

SAMPLES = Path(__file__).parent / "samples/edits"
CRDS = [read(path)[0] for path in sorted(SAMPLES.glob("*.crd.yaml"))]
NAMES = sorted({p.name.partition(".")[0] for p in SAMPLES.iterdir() if ".crd." not in p.name})

_RESTART = {"kubectl.kubernetes.io/restartedAt": "2026-01-01T00:00:00Z"}
_BETWEEN = {
    "foreign-key": {"data": {"theirs": "1"}},
    "operator-fills-free-form": {"spec": {"values": {"pod": {"added": "x"}}}},
    "rollout-restart": {"spec": {"template": {"metadata": {"annotations": _RESTART}}}},
}


def sample(name, stage):
    staged = SAMPLES / f"{name}.{stage}.yaml"
    (document,) = read(staged if staged.exists() else SAMPLES / f"{name}.yaml")
    return document


def twin(document):
    return {**document, "metadata": {**document["metadata"], "namespace": "twins"}}


def prepare_cluster(sandbox):
    sandbox.install_crds(CRDS)
    for name in ("cases", "twins"):
        sandbox.kubectl("create", "namespace", name)


def do_what_others_do(sandbox, names, namespaces=("cases", "twins")):
    for name in set(names) & set(_BETWEEN):
        document = sample(name, "before")
        for namespace in namespaces:
            kind, own_name = document["kind"], document["metadata"]["name"]
            sandbox.edit(kind, own_name, _BETWEEN[name], namespace=namespace)


def live(sandbox, documents):
    """The live objects, as kubectl lists them."""
    listed = json.dumps({"apiVersion": "v1", "kind": "List", "items": list(documents)})
    printed = json.loads(sandbox.kubectl("get", "-ojson", "-f-", input=listed))
    return printed.get("items", [printed])


def uids(sandbox, documents):
    return [each["metadata"]["uid"] for each in live(sandbox, documents)]


def content(sandbox, documents):
    """The live objects without their namespace, the library's marks, and what is arbitrary."""
    objects = live(sandbox, documents)
    for each in objects:
        each["metadata"].pop("namespace", None)
    return comparable(json.dumps({"items": objects}))


def assert_same_as_twins(sandbox, documents):
    assert content(sandbox, documents) == content(sandbox, map(twin, documents))
