"""A stack for each cluster, in waves."""

import json
import re
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence

from constructs_lib.errors import ConfigError, Finding, did_you_mean, raise_errors
from constructs_lib.fleet.members import Member, access_to
from constructs_lib.kubernetes import KubectlProvider
from constructs_lib.kubernetes.intent import check_switches
from constructs_lib.kubernetes.settings import StackSettings
from constructs_lib.objects.values import dig, listed
from constructs_lib.terraform.engine import Construct, framework
from constructs_lib.terraform.model import StackModel, errors_at

_NAME = re.compile(r"[A-Za-z0-9][\w-]*", re.ASCII)
_SHARED_STATE = "backend: has the same state as {}. Put stack.node.id into its key."
_SHARED_CLUSTER = "is the same cluster as {}. Keep one."


class Fleet:
    """A stack named `<id>-<name>` for each cluster, each with a `KubectlProvider`.

    `cdktf deploy '<id>-*'` deploys a wave's stacks side by side, and starts the next wave when all
    of them are done. Taking a cluster out of the code leaves its objects running.

    Args:
        scope: The app.
        waves: For each wave, its clusters by name.
        backend: Gives the stack that it is called with a backend, with a state of its own.
            Default: each has a file in the project's folder.
        wait: Whether a stack is done only when its workloads are ready. An app's own `wait=` wins.
        skip: Clusters to leave out for now, such as those that are offline.

    Attributes:
        stacks: By the cluster's name, in the order of the waves.
        waves: The names in each.
    """

    def __init__(
        self,
        scope: Construct,
        id: str,
        *,
        waves: Sequence[Mapping[str, Member]],
        backend: Callable[[framework.TerraformStack], object] | None = None,
        wait: bool = True,
        skip: str | Collection[str] = (),
    ) -> None:
        skipped = listed(skip)
        with errors_at(scope, id):
            check_switches(wait=wait)
            if not isinstance(scope, framework.App):
                raise ConfigError("makes stacks, so its scope must be the app.")
            raise_errors(_check(waves, skipped))
        self.waves = [[name for name in wave if name not in skipped] for wave in waves]
        self.stacks: dict[str, framework.TerraformStack] = {}
        owners: dict[Hashable, str] = {}
        earlier: list[framework.TerraformStack] = []
        for wave, names in zip(waves, self.waves, strict=True):
            for name in names:
                self.stacks[name] = stack = framework.TerraformStack(scope, f"{id}-{name}")
                # Not add_dependency, which walks every path to rule out a cycle.
                stack.dependencies = earlier
                StackModel.of(stack).add(StackSettings(waits_for_workloads=wait, fleet_member=name))
                with errors_at(stack):
                    access = access_to(wave[name], stack)
                    if backend:
                        _claim(owners, _state(stack, backend), name, _SHARED_STATE)
                connection = KubectlProvider(stack, "k8s", access=access).cluster_connection
                with errors_at(stack):
                    _claim(owners, connection.cluster_key(), name, _SHARED_CLUSTER)
            earlier = [self.stacks[name] for name in names] or earlier


def _claim(owners: dict[Hashable, str], what: Hashable, name: str, refusal: str) -> None:
    if (owner := owners.setdefault(what, name)) != name:
        raise ConfigError(refusal.format(owner))


def _check(waves: object, skipped: list[str]) -> Iterator[Finding]:
    if not isinstance(waves, list | tuple) or not all(isinstance(w, Mapping) for w in waves):
        yield Finding(("waves",), 'must be a list of dicts: [{"lab": lab}, {"north": north}].')
        return
    seen: dict[str, int] = {}
    for index, wave in enumerate(waves):
        for name in wave:
            if not isinstance(name, str) or not _NAME.fullmatch(name):
                yield Finding(
                    ("waves", index, str(name)), "a name is letters, digits, '-' and '_'."
                )
            elif seen.setdefault(name, index) != index:
                yield Finding(("waves", index, name), f"is in waves[{seen[name]}] too. Keep one.")
    for name in (name for name in skipped if name not in seen):
        yield Finding(("skip",), f'there is no cluster "{name}".{did_you_mean(name, seen)}')


def _state(
    stack: framework.TerraformStack, backend: Callable[[framework.TerraformStack], object]
) -> Hashable:
    """A value that two stacks share only if they have one state."""
    backend(stack)
    made = next((e for e in stack.node.children if isinstance(e, framework.TerraformBackend)), None)
    if made is None:
        raise ConfigError("backend: must declare a backend in the stack that it is given.")
    return "state", json.dumps(dig(made.to_terraform(), "terraform"), sort_keys=True, default=repr)
