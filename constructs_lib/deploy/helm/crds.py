"""What a release needs before Helm runs: the CRDs under `crds/`, which Helm never upgrades."""

from __future__ import annotations

import fcntl
import json
import re
import time
from collections.abc import Callable
from pathlib import Path

from constructs_lib.deploy import managers
from constructs_lib.deploy.api import Forbidden
from constructs_lib.deploy.client import Client
from constructs_lib.deploy.description import Awaited, Criteria
from constructs_lib.deploy.marks import marks_of
from constructs_lib.deploy.objects import MARK_PREFIX, Ref, say
from constructs_lib.deploy.releases import owner_annotations
from constructs_lib.deploy.waiting import wait_until_ready
from constructs_lib.objects.values import JsonObject, dig

CRD_MARK = MARK_PREFIX + "chart"
"""The annotation that has the state's id, and the chart's name and version."""
_HELM = re.compile(r"helm|terraform-provider-helm.*|kube-apiserver")


def write_crds(
    client: Client, file: str, owner: str, is_ours: Callable[[str], bool], *, adopts: str
) -> None:
    """Make or upgrade a chart's CRDs, unless they are someone else's. None is ever deleted.

    Args:
        is_ours: Whether a state's CRDs are now this one's.
        adopts: `release` takes those that Helm made too, and `objects` any that no state has.
    """
    chart = json.loads(Path(file).read_bytes())
    mark = f"{owner} {chart['name']} {chart['version']}"
    # The tasks of two releases may run at once, with two versions of one CRD.
    with Path("constructs-lib.pyz").open("rb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            found = client.get([Ref.of(each) for each in chart["crds"]])
        except Forbidden as failure:
            say(f"The CRDs of the chart {chart['name']} are left alone: {failure}")
            return
        wanted = []
        for crd, live in zip(chart["crds"], found):
            if live and (reason := _why_not(live, chart, is_ours, adopts)):
                say(f"{Ref.of(crd)}: is left alone, because {reason}.")
            else:
                annotations = {**(crd["metadata"].get("annotations") or {}), CRD_MARK: mark}
                wanted.append({**crd, "metadata": {**crd["metadata"], "annotations": annotations}})
        for crd in wanted:
            client.apply(crd, "Terraform", forces=True)
    established = Criteria(timeout=120, conditions={"Established": "True"})
    wait_until_ready(client, [Awaited(Ref.of(each), established) for each in wanted])
    _until_served(client, wanted)


def make_namespace(client: Client, release: Ref, *, as_its_own: bool) -> None:
    """Make a release's namespace if it is missing.

    Args:
        as_its_own: The chart has it too, and Helm fails on one that it makes twice.
    """
    if client.get([Ref("v1", "Namespace", "", release.namespace)]) == [None]:
        metadata: JsonObject = {"name": release.namespace, "labels": {"name": release.namespace}}
        if as_its_own:
            metadata["labels"] = {"app.kubernetes.io/managed-by": "Helm"}
            metadata["annotations"] = owner_annotations(release)
        client.apply({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}, "Terraform")


def _why_not(
    live: JsonObject, chart: JsonObject, is_ours: Callable[[str], bool], adopts: str
) -> str | None:
    if marks := marks_of(live):
        return f"the state {marks[0].owner} has it as an object of its own"
    if mark := dig(live, "metadata", "annotations", CRD_MARK):
        owner, name, version = mark.split(" ", 2)
        if not is_ours(owner) and not adopts:
            return f"the state {owner} installed it"
        if name != chart["name"]:
            return f"the chart {name} installed it"
        # Its objects may have fields that the older schema would drop.
        is_newer = _numbers(version) > _numbers(chart["version"])
        return f"it is from the chart's later version {version}" if is_newer else None
    writers = sorted(managers.writers_of(live))
    if adopts == "objects" or (adopts and all(map(_HELM.fullmatch, writers))):
        return None
    return f"someone else installed it (written by {', '.join(writers) or 'nobody on record'})"


def _numbers(version: str) -> list[int]:
    return [int(each) for each in re.findall("[0-9]+", re.split("[-+]", version)[0])]


def _until_served(client: Client, crds: list[JsonObject]) -> None:
    """A CRD that is established takes another moment to be served, and Helm asks only once."""
    kinds = [
        Ref(f"{spec['group']}/v1", spec["names"]["kind"], "", "")
        for spec in (each["spec"] for each in crds)
        if any(version.get("served") for version in spec["versions"])
    ]
    for pause in (0.5, 1, 2, 4):
        client.forget_discovery()
        if all(map(client.served, kinds)):
            return
        time.sleep(pause)
