"""The annotation that each write leaves, and that names the state which owns the object."""

from __future__ import annotations

import re
from typing import NamedTuple

from constructs_lib.deploy.objects import MARK_PREFIX
from constructs_lib.deploy.releases import API_VERSION
from constructs_lib.objects.values import JsonObject, dig

OWNER = "terraform_data.owner_of_objects"
"""Its `input` is the id of the state."""
UNNAMED = "unnamed"
"""Stands for the owner in a mark of format version 2, which has none."""
_KEY = re.compile(rf"{MARK_PREFIX}[0-9a-f]{{16}}")


class Mark(NamedTuple):
    """One of them."""

    key: str
    owner: str
    address: str


def marks_of(manifest: JsonObject) -> list[Mark]:
    """An object's marks. It has several if states with different field managers share it."""
    marks = []
    is_release = manifest.get("apiVersion") == API_VERSION
    resource_type = "helm_release" if is_release else "kubectl_manifest"
    for key, value in (dig(manifest, "metadata", "annotations") or {}).items():
        if _KEY.fullmatch(key):
            owner, _, name = str(value).rpartition("/")
            marks.append(Mark(key, owner or UNNAMED, f"{resource_type}.{name}"))
    return marks


def owner_prefix(stack_name: str) -> str:
    """What the ids of a stack's states start with."""
    return re.sub(r"[^A-Za-z0-9_.-]", "-", stack_name)


def stack_of(owner: str) -> str:
    """The `owner_prefix` in a state's id."""
    return owner.rpartition("-")[0]
