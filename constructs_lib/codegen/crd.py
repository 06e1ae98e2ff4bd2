"""Read what the generator needs from a CustomResourceDefinition."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from constructs_lib.errors import ConfigError, FieldPath, Finding
from constructs_lib.objects.metadata import is_dns_label, is_dns_subdomain
from constructs_lib.objects.values import JsonObject, dig

_API_VERSION = "apiextensions.k8s.io/v1"
_KIND_NAME = re.compile(r"[A-Za-z](?:[-A-Za-z0-9]*[A-Za-z0-9])?")
_VERSION = re.compile(r"v(\d+)(?:(alpha|beta)(\d+))?")


@dataclass(frozen=True)
class Definition:
    """One kind, and the schema of each version that is served."""

    group: str
    kind: str
    plural: str
    namespaced: bool
    schemas: Mapping[str, JsonObject]
    """By version, in the order in which Kubernetes prefers them."""


def is_crd(document: Mapping[str, Any]) -> bool:
    """Whether a document defines a custom resource."""
    return document.get("kind") == "CustomResourceDefinition"


def read_definition(crd: Mapping[str, Any]) -> Definition:
    """The kind that `crd` defines. Raises `ConfigError` for one that no server would take."""
    if problems := list(_check(crd)):
        subject = f"CustomResourceDefinition {dig(crd, 'metadata', 'name') or ''}".strip()
        raise ConfigError(*problems).about(subject)
    spec = crd["spec"]
    served = [version for version in spec["versions"] if version.get("served")]
    return Definition(
        group=spec["group"],
        kind=spec["names"]["kind"],
        plural=spec["names"]["plural"],
        namespaced=spec["scope"] == "Namespaced",
        schemas={
            version["name"]: version["schema"]["openAPIV3Schema"]
            for version in sorted(served, key=lambda version: _preference(version["name"]))
        },
    )


def _preference(version: str) -> tuple[int, int, int, str]:
    match = _VERSION.fullmatch(version)
    if match is None:
        return 3, 0, 0, version
    major, stage, minor = match.groups()
    return (None, "beta", "alpha").index(stage), -int(major), -int(minor or 0), version


def _check(crd: Mapping[str, Any]) -> Iterator[Finding]:
    if crd.get("apiVersion") != _API_VERSION:
        message = f"must be {_API_VERSION}. Kubernetes 1.22 removed the older form."
        yield Finding(("apiVersion",), message)
        return
    names: list[tuple[FieldPath, Any, str]] = [
        (("spec", "group"), is_dns_subdomain, "a DNS name"),
        (("spec", "names", "kind"), _KIND_NAME.fullmatch, "letters and digits"),
        (("spec", "names", "plural"), is_dns_label, "lower-case letters and digits"),
        (("spec", "scope"), ("Namespaced", "Cluster").__contains__, "Namespaced or Cluster"),
    ]
    versions = dig(crd, "spec", "versions")
    served = [
        ("spec", "versions", index)
        for index, version in enumerate(versions if isinstance(versions, list) else ())
        if dig(version, "served")
    ]
    if not served:
        yield Finding(("spec", "versions"), "must list a version with served: true.")
    for at in served:
        names.append(((*at, "name"), is_dns_label, "a version such as v1"))
        if not isinstance(dig(crd, *at, "schema", "openAPIV3Schema"), dict):
            yield Finding((*at, "schema", "openAPIV3Schema"), "required field is missing.")
    for path, is_valid, expected in names:
        value = dig(crd, *path)
        if not isinstance(value, str) or not is_valid(value):
            yield Finding(path, f"must be {expected}.")
