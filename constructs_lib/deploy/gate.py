"""Ask the cluster about objects just before they are written, and stop if any is not ours.

The provider would take over an object that exists, and create one that is to be adopted.
"""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from constructs_lib.deploy import managers
from constructs_lib.deploy.helm.crds import make_namespace, write_crds
from constructs_lib.deploy.helm.releases import is_release, obstacle
from constructs_lib.deploy.initial_values import give_first_values, take_back
from constructs_lib.deploy.kubectl import Kubectl
from constructs_lib.deploy.objects import MARK_PREFIX, Failure, Json, Ref, say
from constructs_lib.deploy.ownership import RESUME, Owner, marks_of, resumed_owner
from constructs_lib.deploy.subsets import retire_subsets
from constructs_lib.deploy.unfinished import Unfinished

_PAUSES_FOR_A_NEW_KIND = (0.5, 1, 2, 4)


@dataclass
class Claim:
    """An object that is about to be written."""

    ref: Ref
    addresses: list[str]
    """Those that its resource has had, and last the one that it has."""
    manager: str = "Terraform"
    adopted: bool = False
    protected: bool = False
    migrates: bool = False
    """It is taken over if `KubernetesProvider` wrote it."""
    from_stack: str = ""
    """It is taken over from this stack."""
    is_bare: bool = False
    """It has nothing but a name, and so no field manager."""
    is_named_late: bool = False
    """A plan may not know its name, and so cannot replace it when that changes."""
    namespace_is_assumed: bool = False
    may_be_unserved: bool = False
    """Something that it waits for may bring its kind."""
    left: list[Json] = field(default_factory=list)
    """The fields that are left to others. They have values where `body` is given."""
    body: Json | None = None
    """The whole object, to be created here, since the provider's body lacks those fields."""
    subsets: Json | None = None
    crds: str = ""
    """The file that has a release's CRDs."""
    takes_ownership: bool = False
    makes_namespace: bool = False
    """A release has its own namespace among its objects, and is to create it."""

    @classmethod
    def parse(cls, entry: Json) -> Claim:
        """From the program's input."""
        fields: dict[str, Any] = {name: value for name, value in entry.items() if name != "digest"}
        return cls(**{**fields, "ref": Ref.parse(entry["ref"])})


class Gate:
    """One run of it.

    Args:
        resume: The value of `RESUME`.
    """

    def __init__(self, kubectl: Kubectl, owner: Owner, unfinished: Unfinished, resume: str) -> None:
        self._kubectl, self._owner = kubectl, owner
        self._unfinished, self._resume = unfinished, resume

    def admit(self, claims: Sequence[Claim], released: Sequence[Ref] = ()) -> None:
        """Raise, having written nothing, unless every object may be written. Then prepare them."""
        found = self._read(claims)
        pairs = list(zip(claims, found))
        strangers = [(c, live) for c, live in pairs if live and not may_write(c, live, self._owner)]
        owners = {owner for claim, live in strangers for owner in resumable(claim, live)}
        resumed = resumed_owner(self._resume, owners)
        refused = [(c, live) for c, live in strangers if resumed not in resumable(c, live)]
        problems = [self._refusal(claim, live) for claim, live in refused]
        problems += [problem for claim, live in pairs for problem in self._problems(claim, live)]
        if problems:
            advice = self._advice(sorted(owners - {resumed})) if refused else []
            raise Failure("\n".join([*problems, *advice, "None of these objects was written."]))
        if resumed:
            say(f"Taking back the objects of {resumed}: {len(strangers)}.")
        self._unfinished.begin()
        self._unmark([ref for ref in released if not is_release(ref)])
        self._prepare([pair for pair in pairs if not is_release(pair[0].ref)])
        for claim in claims:
            self._prepare_release(claim, resumed)

    def _read(self, claims: Sequence[Claim]) -> list[Json | None]:
        refs = [each.ref for each in claims]
        found = self._kubectl.get(refs)
        # A CRD that is established takes another moment to be served.
        for pause in _PAUSES_FOR_A_NEW_KIND:
            if not any(map(self._is_unserved, claims)):
                break
            time.sleep(pause)
            self._kubectl.forget_discovery()
            found = self._kubectl.get(refs)
        return found

    def _is_unserved(self, claim: Claim) -> bool:
        return not claim.may_be_unserved and self._kubectl.lacks_kind(claim.ref)

    def _refusal(self, claim: Claim, live: Json) -> str:
        way_out = "Pass adopt=True to take it over, or rename it."
        if not marks_of(live) and _is_from_kubernetes_provider(claim, live):
            way_out += (
                " If this stack deployed it through KubernetesProvider, pass migrate=True to "
                "KubectlProvider instead."
            )
        return f"{claim.ref}: exists already, and {self._owner.describe(live)}. {way_out}"

    def _advice(self, owners: list[str]) -> list[str]:
        advice = [
            f"If {owner} is this stack's own state, which was lost, take back its objects with one "
            f"deploy under {RESUME}={owner}."
            for owner in owners
        ]
        if len(owners) == 1:
            advice.append(f"{RESUME}=1 does the same, while there is no second owner.")
        if self._owner.recorded is None:
            advice.append("`terraform state pull` gave no state here, so only marks were compared.")
        return advice

    def _problems(self, claim: Claim, live: Json | None) -> Iterator[str]:
        ref = claim.ref
        if self._is_unserved(claim):
            yield (
                f"{ref}: the cluster does not serve this kind. Add its CRD to "
                "the stack, or name what installs it in depends_on."
            )
        elif claim.adopted and not live and not self._was_deployed(claim):
            yield f"{ref}: is to be adopted, but does not exist. Remove adopt=True to create it."
        elif live and is_release(ref) and (problem := obstacle(live)):
            yield problem
        served = claim.namespace_is_assumed and self._kubectl.served(ref)
        if served and not served.namespaced:
            # A namespace is part of the address, so one that the kind lacks must not be deployed.
            option = f'options={{"{ref.kind}": ObjectOptions(namespaced=False)}}'
            yield f"{ref}: its kind has no namespace. Pass {option}."
        for former in self._formerly_named(claim) if claim.protected else ():
            yield f"{ref}: would replace {former}, which is protected. Deploy protect=False first."

    def _was_deployed(self, claim: Claim) -> bool:
        before = self._owner.addresses.union(self._unfinished.addresses())
        return not before.isdisjoint(claim.addresses)

    def _formerly_named(self, claim: Claim) -> list[Ref]:
        recorded = self._owner.recorded if claim.is_named_late else None
        own = (each for each in recorded or () if each.address in claim.addresses and each.body)
        return [each.ref for each in own if each.ref.key != claim.ref.key]

    def _unmark(self, released: Sequence[Ref]) -> None:
        """Or declaring a released object again would take it back without `adopt=True`."""

        def without_own_marks(live: Json) -> list[Json]:
            keys = (each.key for each in marks_of(live) if each.owner == self._owner.id)
            paths = (f"/metadata/annotations/{key.replace('/', '~1')}" for key in keys)
            return [{"op": "remove", "path": path} for path in paths]

        try:
            for live in filter(None, self._kubectl.get(released)):
                self._kubectl.edit(live, "Terraform", without_own_marks)
        except Failure as failure:
            say(f"A released object keeps this state's mark: {failure}")

    def _prepare(self, pairs: list[tuple[Claim, Json | None]]) -> None:
        kubectl = self._kubectl
        for claim, _ in pairs:
            for former in self._formerly_named(claim):
                (old,) = kubectl.get([former])
                if old and self._owner.owns(old, claim.addresses):
                    say(f"{former}: deleting it, since its name is now {claim.ref.name}.")
                    kubectl.delete(former)
        missing = [claim for claim, live in pairs if claim.body and not live]
        for manager in dict.fromkeys(each.manager for each in missing):
            kubectl.apply([self._marked(c) for c in missing if c.manager == manager], manager)
        created = dict(zip(map(id, missing), kubectl.get([each.ref for each in missing])))
        for claim, live in pairs:
            if existing := live or created.get(id(claim)):
                self._prepare_one(claim, existing)

    def _prepare_one(self, claim: Claim, live: Json) -> None:
        kubectl, manager = self._kubectl, claim.manager
        if claim.migrates and not marks_of(live) and not claim.adopted:
            # While a typed resource's manager owns a key too, removing the key has no effect.
            live = kubectl.edit(
                live,
                manager,
                lambda now: managers.handed_over(now, managers.TYPED_RESOURCES, manager),
            )
        live = take_back(kubectl, live, manager, claim.left)
        if claim.body:
            give_first_values(kubectl, live, manager, claim.left)
        if claim.subsets:
            retire_subsets(kubectl, live, manager, claim.subsets)

    def _prepare_release(self, claim: Claim, resumed: str | None) -> None:
        def is_ours(owner: str) -> bool:
            return (
                owner in (self._owner.id, resumed) or owner.rpartition("-")[0] == claim.from_stack
            )

        if claim.makes_namespace:
            make_namespace(self._kubectl, claim.ref, as_its_own=True)
        if claim.crds:
            adopts = "objects" if claim.takes_ownership else "release" if claim.adopted else ""
            write_crds(self._kubectl, claim.crds, self._owner.id, is_ours, adopts=adopts)

    def _marked(self, claim: Claim) -> Json:
        """The provider's first write, as the same manager, replaces this mark with its own."""
        body = claim.body or {}
        name = claim.addresses[-1].partition(".")[2]
        annotations = body["metadata"].get("annotations") or {}
        mark = {MARK_PREFIX + "0" * 16: f"{self._owner.id}/{name}"}
        return {**body, "metadata": {**body["metadata"], "annotations": {**annotations, **mark}}}


def may_write(claim: Claim, live: Json, owner: Owner) -> bool:
    """Whether an object that exists is the owner's, or the code says to take it."""
    if claim.adopted or owner.owns(live, claim.addresses):
        return True
    if marks := marks_of(live):
        is_that_stacks = (each.owner.rpartition("-")[0] in ("", claim.from_stack) for each in marks)
        return bool(claim.from_stack) and any(is_that_stacks)
    return claim.migrates and _is_from_kubernetes_provider(claim, live)


def resumable(claim: Claim, live: Json) -> list[str]:
    """The owners that may have lost the state that had an object at this address."""
    return [mark.owner for mark in marks_of(live) if mark.address in claim.addresses]


def _is_from_kubernetes_provider(claim: Claim, live: Json) -> bool:
    writers = {each.get("manager") for each in managers.entries_of(live)}
    return claim.is_bare or not writers.isdisjoint((claim.manager, managers.TYPED_RESOURCES))
