"""The live objects behind a plan's changes."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from constructs_lib.deploy.objects import Failure, Ref
from constructs_lib.errors import ConfigError, did_you_mean
from constructs_lib.objects.tokens import contains_token
from constructs_lib.objects.values import JsonObject
from constructs_lib.review.api import Api, Reply
from constructs_lib.review.cluster import Cluster
from constructs_lib.review.plan.changes import Change, Plan
from constructs_lib.review.plan.releases import release_of, with_release_objects
from constructs_lib.review.readers.objects_file import DEFAULT_CLUSTER, StackObjects


@dataclass(frozen=True)
class Access:
    """A command's `--kubeconfig`, `--context` and `--provider`."""

    kubeconfig: Path
    context: str | None
    provider: str | None

    @staticmethod
    def of(kubeconfig: Path | None, context: str | None, provider: str | None) -> "Access | None":
        """None if no cluster is to be asked."""
        if kubeconfig is None and (context or provider):
            raise ConfigError("--context and --provider need --kubeconfig.")
        return Access(kubeconfig, context, provider) if kubeconfig else None


@dataclass(frozen=True)
class Asked:
    """What a cluster has of one change's object, under the name that it has after the change."""

    api: Api
    ref: Ref
    reply: Reply

    @property
    def live(self) -> JsonObject | None:
        """The object, if it exists and may be read."""
        return self.reply.body if self.reply.is_ok else None


@contextmanager
def asking(
    plan: Plan, access: Access | None, stack: StackObjects | None
) -> Iterator[tuple[Plan, dict[str, Asked] | None]]:
    """The plan with its releases' objects, and by address what it touches and can be looked up."""
    if access is None:
        yield with_release_objects(plan, {}), None
        return
    with ExitStack() as connections:
        asked: dict[str, Asked] = {}
        apis: dict[str, Api] = {}
        for name in _chosen(plan, access):
            cluster = Cluster(
                access.kubeconfig,
                access.context,
                plan.contexts.get(name),
                stack.fleet_member if stack else None,
            )
            apis[name] = connections.enter_context(cluster.api())
            for change in _touched(plan, name):
                if ref := release_of(change):
                    asked[change.address] = Asked(apis[name], ref, _release(cluster, ref))
        plan = with_release_objects(plan, {address: each.live for address, each in asked.items()})
        for name, api in apis.items():
            refs = {c.address: ref for c in _touched(plan, name) if c.reader and (ref := _ref(c))}
            replies = api.read(list(refs.values()))
            for (address, ref), reply in zip(refs.items(), replies, strict=True):
                if not reply.is_ok and reply.code not in (403, 404):
                    raise Failure(f"the cluster cannot be read: {reply.body.get('reason')}")
                asked[address] = Asked(api, ref, reply)
        yield plan, asked


def _touched(plan: Plan, cluster: str) -> list[Change]:
    # A plan does not say which provider a deleted object had.
    names = (cluster, None) if len(plan.contexts) < 2 else (cluster,)
    return [each for each in plan.changes if each.touches and each.cluster in names]


def _release(cluster: Cluster, ref: Ref) -> Reply:
    try:
        (live,) = cluster.get([ref])
    except Failure as failure:
        if "forbidden" not in str(failure):
            raise
        return Reply(403, {})
    return Reply(200, live) if live else Reply(404, {})


def _chosen(plan: Plan, access: Access) -> list[str]:
    known = sorted(plan.contexts) or [DEFAULT_CLUSTER]
    if access.provider and access.provider not in known:
        hint = did_you_mean(access.provider, known) or f" It has: {', '.join(known)}."
        raise ConfigError(f'--provider: the plan has no provider "{access.provider}".{hint}')
    if access.provider:
        return [access.provider]
    in_use = (
        sorted(
            {
                each.cluster
                for each in plan.changes
                if (each.reader or release_of(each)) and each.cluster
            }
        )
        or known
    )
    contexts = {plan.contexts.get(name) for name in in_use}
    if len(in_use) > 1 and (access.context or None in contexts or contains_token(list(contexts))):
        names = ", ".join(in_use)
        raise ConfigError(f"the plan has several providers. Pick one with --provider: {names}.")
    return in_use


def _ref(change: Change) -> Ref | None:
    old, new = change.reader.declarations(change) if change.reader else ({}, {})
    declared = new or old or change.old_object()
    if not isinstance(declared.get("metadata"), dict) or "name" not in declared["metadata"]:
        return None
    ref = Ref.of(declared)
    ref = ref._replace(
        namespace=(change.after or change.before).get("override_namespace") or ref.namespace
    )
    return None if contains_token(ref) else ref
