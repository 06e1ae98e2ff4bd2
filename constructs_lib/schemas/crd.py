"""A CustomResourceDefinition as the judge of its objects."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from constructs_lib.errors import Finding
from constructs_lib.objects.tokens import contains_token
from constructs_lib.objects.values import JsonObject, dig, select
from constructs_lib.schemas.cel import Undecided
from constructs_lib.schemas.node import Node
from constructs_lib.schemas.structural import Fault, faults, unknown_fields
from constructs_lib.schemas.validations import broken_rules

REFUSED = "crd-refused"
_MAY_BE_FILLED = " A mutating webhook or policy may fill that in."


class Crd:
    """It goes as the server does: unknown fields, defaults, the schema, and then the rules."""

    def __init__(self, manifest: Mapping[str, Any]) -> None:
        self.plural = str(dig(manifest, "spec", "names", "plural"))
        self._versions = {v.get("name"): v for _, v in select(manifest, "spec.versions.*")}
        self._roots: dict[str, Node] = {}

    @classmethod
    def of_schema(cls, manifest: JsonObject, schema: Any) -> "Crd":
        """One that has only the schema of an object's version."""
        version = {
            "name": _version(manifest),
            "served": True,
            "schema": {"openAPIV3Schema": schema},
        }
        return cls({"spec": {"versions": [version]}})

    def stored(self, manifest: JsonObject) -> JsonObject:
        """An object with its defaults, as admission sees it."""
        try:
            stored: JsonObject = self._root(manifest).defaulted(manifest)
        except (Undecided, AttributeError, TypeError):
            return manifest
        return stored

    def findings(
        self, manifest: JsonObject, *, is_partial: bool = False, may_be_mutated: bool = False
    ) -> Iterator[Finding]:
        """What the server would refuse in a new object, and what could not be judged.

        Args:
            is_partial: The object exists, and may have from others what it lacks here.
            may_be_mutated: Something may add fields before the server judges.
        """
        served = [name for name, each in self._versions.items() if each.get("served")]
        if _version(manifest) not in served:
            if served and not contains_token([served, manifest["apiVersion"]]):
                yield _refusal(Fault(("apiVersion",), f"the CRD serves only {', '.join(served)}."))
            return
        try:
            yield from list(self._findings(manifest, is_partial, may_be_mutated))
        except Undecided as reason:
            yield reason.finding((), "the CRD's schema")
        except (AttributeError, TypeError):
            yield Undecided("it is not valid OpenAPI").finding((), "the CRD's schema")

    def _findings(
        self, manifest: JsonObject, is_partial: bool, may_be_mutated: bool
    ) -> Iterator[Finding]:
        root = self._root(manifest)
        stored = root.defaulted(manifest)
        subresources = self._versions[_version(manifest)].get("subresources")
        if dig(subresources, "status") is not None:
            stored.pop("status", None)
        for each in unknown_fields(stored, root):
            yield replace(_refusal(each), code="unknown-field")
        found: list[Fault | Finding] = [*faults(stored, root), *_scale(stored, subresources)]
        # The server runs no rule on an object of the wrong shape.
        for fault in found or broken_rules(stored, root):
            if isinstance(fault, Finding):
                yield fault
            elif (
                fault.is_lack and is_partial and isinstance(dig(manifest, *fault.path), dict | None)
            ):
                yield Undecided("an adopted object may have more fields").finding(
                    fault.path, "a rule"
                )
            elif fault.is_lack and may_be_mutated:
                yield Finding.warning(
                    fault.path, fault.message.rstrip(".") + "." + _MAY_BE_FILLED, REFUSED
                )
            else:
                yield _refusal(fault)

    def _root(self, manifest: JsonObject) -> Node:
        if (version := _version(manifest)) not in self._roots:
            self._roots[version] = Node(
                dig(self._versions.get(version), "schema", "openAPIV3Schema")
            )
        return self._roots[version]


def _scale(stored: JsonObject, subresources: Any) -> Iterator[Fault]:
    if path := tuple((dig(subresources, "scale", "specReplicasPath") or "").split(".")[1:]):
        replicas = dig(stored, *path)
        if isinstance(replicas, int) and not 0 <= replicas < 2**31:
            yield Fault(path, f"counts replicas, so it must be from 0 to {2**31 - 1}.")


def _version(manifest: JsonObject) -> str:
    return str(manifest["apiVersion"]).rpartition("/")[2]


def _refusal(fault: Fault) -> Finding:
    return Finding(fault.path, fault.message, code=REFUSED, lowerable=True)
