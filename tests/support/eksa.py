"""A valid workload config for each provider, and a short way to vary one."""

import copy
import json
from functools import cache

from constructs_lib.objects import read
from tests.support.paths import ROOT, SAMPLES

GROUP = "anywhere.eks.amazonaws.com"
CLUSTERS = f"clusters.{GROUP}"
PROVIDERS = ("vsphere", "metal", "snow", "nutanix", "cloudstack", "docker")
EXAMPLES = ROOT / "examples" / "clusters"
MANAGEMENT = EXAMPLES / "mgmt.yaml"
W01 = EXAMPLES / "w01.yaml"
GROUPS = "workerNodeGroupConfigurations"

_SHORT = {"cp": "controlPlaneConfiguration", "workers": GROUPS, "net": "clusterNetwork"}


@cache
def _text(name):
    folder = EXAMPLES if name in ("mgmt", "w01") else SAMPLES / "eksa"
    return json.dumps(read(folder / f"{name}.yaml"))


def sample(name, changes=None):
    """A config as dicts, with `changes` made as in `changed`."""
    return changed(json.loads(_text(name)), changes or {})


def changed(config, changes):
    """A copy with values set, or removed by None.

    A key is a dotted path under `spec`. `Machine:` in front picks the first object with that in
    its kind, in place of the Cluster; `/` starts at the top; `@x` is EKS Anywhere's annotation x.
    """
    config = json.loads(json.dumps(config))
    for key, value in changes.items():
        kind, _, path = key.rpartition(":")
        target = pick(config, kind or "Cluster")
        if path.startswith("@"):
            steps = ["metadata", "annotations", f"{GROUP}/{path[1:]}"]
        else:
            steps = (path[1:] if path.startswith("/") else f"spec.{path}").split(".")
        *parents, last = (int(step) if step.isdigit() else _SHORT.get(step, step) for step in steps)
        for step in parents:
            target = target[step] if isinstance(step, int) else target.setdefault(step, {})
        if value is None:
            del target[last]
        elif isinstance(last, int):
            target[last : last + 1] = [copy.copy(value)]
        else:
            target[last] = copy.deepcopy(value) if isinstance(value, dict | list) else value
    return config


def pick(config, kind):
    return next(each for each in config if kind in each["kind"])


def group(name, machines="w01-workers", **fields):
    reference = {"kind": "VSphereMachineConfig", "name": machines}
    return {"name": name, "machineGroupRef": reference, **fields}


def sibling(name, host):
    """Another cluster on w01's datacenter and machine configs."""
    return sample("w01", {"/metadata.name": name, "cp.endpoint.host": host})


def live_groups(sandbox, cluster):
    return {each["name"]: each for each in sandbox.get(CLUSTERS, cluster)["spec"][GROUPS]}
