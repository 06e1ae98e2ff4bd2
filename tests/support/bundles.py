"""Compare what Terraform stored with what kubectl stores."""

import json

from constructs_lib.deploy.objects import MARK_PREFIX
from constructs_lib.objects import Identity
from constructs_lib.objects.values import select
from tests.support.paths import ROOT, SAMPLES

AWKWARD = SAMPLES / "awkward.yaml"
BANNERS = ROOT / "examples" / "addons" / "banners.yaml"

# What differs between any two creations of the same object.
_ARBITRARY = (
    *(f"metadata.{name}" for name in ("uid", "resourceVersion", "creationTimestamp")),
    *("metadata.managedFields", "metadata.generation", "status"),
    *("spec.clusterIP", "spec.clusterIPs", "spec.healthCheckNodePort", "spec.ports.*.nodePort"),
)


def comparable(listing):
    """The objects that kubectl printed, by name, without the library's marks or what varies."""
    printed = json.loads(listing)
    objects = {}
    for item in printed.get("items", [printed]):
        item = json.loads(json.dumps(item).replace(item["metadata"]["uid"], "uid"))
        for pattern in _ARBITRARY:
            for path, _ in list(select(item, pattern)):
                parent = item
                for step in path[:-1]:
                    parent = parent[step]
                if parent[path[-1]] != "None":
                    del parent[path[-1]]
        annotations = item["metadata"].pop("annotations", {})
        if own := {k: v for k, v in annotations.items() if not k.startswith(MARK_PREFIX)}:
            item["metadata"]["annotations"] = own
        objects[str(Identity.of(item))] = item
    return objects


def stored_by_kubectl(sandbox, *paths, namespace=None):
    """What `kubectl apply --server-side` makes of files. The sandbox is emptied afterwards."""
    sandbox.kubectl("apply", "--server-side", *_arguments(paths, namespace))
    stored = live_objects(sandbox, *paths, namespace=namespace)
    sandbox.reset()
    return stored


def live_objects(sandbox, *paths, namespace=None):
    """The live counterparts of the objects in files."""
    return comparable(sandbox.kubectl("get", "-ojson", *_arguments(paths, namespace)))


def _arguments(paths, namespace):
    return [*(f"--filename={path}" for path in paths), *(["-n", namespace] if namespace else [])]


APP = SAMPLES / "app.yaml"


EXISTING = ROOT / "examples/cluster/existing.yaml"
