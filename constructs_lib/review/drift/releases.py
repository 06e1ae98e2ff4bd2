"""The objects that a stack's releases declare, from Helm's own records."""

import base64
import json
from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from constructs_lib.deploy.client import Client
from constructs_lib.deploy.description import Chart
from constructs_lib.deploy.helm.crds import CRD_MARK
from constructs_lib.deploy.objects import Ref
from constructs_lib.deploy.releases import RELEASE
from constructs_lib.objects.values import JsonObject, dig, leaves
from constructs_lib.review.drift.owners import not_owned
from constructs_lib.review.drift.stack import Compared, Stack
from constructs_lib.review.fields.secrecy import has_secret
from constructs_lib.review.readers.releases import ReleaseObjects

_HELMS_OWN = (
    ("metadata", "labels", "app.kubernetes.io/managed-by"),
    ("metadata", "annotations", "meta.helm.sh/release-name"),
    ("metadata", "annotations", "meta.helm.sh/release-namespace"),
)


def unpack_releases(stack: Stack, client: Client) -> Stack:
    """The stack with each release's objects in its place. One that is gone or not ours stays."""
    objects, skipped = [], list(stack.skipped)
    for each in stack.objects:
        (live,) = client.get([Ref.of(each.manifest)]) if each.identity[:2] == RELEASE else [None]
        if live is None or not_owned(stack, [(each, live)]):
            objects.append(each)
        elif live["marked"] is None:
            skipped.append(f"{each.address}: no revision of it is from a deploy that succeeded.")
        else:
            objects += [*_objects(each, live["marked"]), *_crds(each, stack.folder, client)]
            if (latest := live["latest"]["version"]) != (ours := live["marked"]["version"]):
                note = f"its revision {latest} is passed over: the last good deploy made {ours}."
                skipped.append(f"{each.address}: {note}")
    return replace(stack, objects=list({o.identity: o for o in objects}.values()), skipped=skipped)


def _chart(release: Compared) -> Chart:
    return (release.described and release.described.chart) or Chart("")


def _objects(release: Compared, revision: JsonObject) -> Iterator[Compared]:
    # Only Terraform knows which tokens are sensitive.
    given = (dig(revision["config"], *path) for path in _chart(release).token_paths)
    texts = (
        {t for each in given for _, t in leaves(each) if t and isinstance(t, str)}
        if revision.get("config")
        else set()
    )
    secrets = texts | {base64.b64encode(each.encode()).decode() for each in texts}
    for identity, body in ReleaseObjects.recorded(revision).bodies.items():
        if (
            identity[:2] == ("batch", "Job")
            and dig(body, "spec", "ttlSecondsAfterFinished") is not None
        ):
            continue
        yield replace(
            release,
            address=f"{release.address}[{json.dumps(str(identity))}]",
            manifest=body,
            described=None,
            sensitive=[
                path
                for path, value in leaves(body)
                if isinstance(value, str)
                and (has_secret(value, secrets) or (texts and "checksum" in str(path[-1])))
            ],
            ignored=[*release.ignored, *_HELMS_OWN],
        )


def _crds(release: Compared, folder: Path, client: Client) -> Iterator[Compared]:
    """Those under `crds/`, unless they are someone else's or from another version."""
    if file := _chart(release).crds_file:
        chart = json.loads((folder / file).read_bytes())
        for crd, live in zip(
            chart["crds"], client.get(list(map(Ref.of, chart["crds"]))), strict=True
        ):
            mark = dig(live, "metadata", "annotations", CRD_MARK) or ""
            if live is None or fnmatchcase(mark, f"* {chart['name']} {chart['version']}"):
                address = f"{release.address}[{json.dumps(str(Ref.of(crd)))}]"
                yield replace(
                    release,
                    address=address,
                    manifest=crd,
                    manager="Terraform",
                    described=None,
                    sensitive=[],
                )
