"""The program that Terraform's provisioners run. Its one argument names a task.

Everything else arrives in the environment, so that none of it is on a command line. One variable
holds 128 KiB at most, so the input is compressed JSON in numbered parts.
"""

from __future__ import annotations

import base64
import gzip
import itertools
import json
import os
import sys
from collections.abc import Callable
from pathlib import Path

from constructs_lib.deploy.gate import Claim, Gate
from constructs_lib.deploy.helm.dry_run import try_release
from constructs_lib.deploy.initial_values import give_first_values
from constructs_lib.deploy.kubectl import Kubectl
from constructs_lib.deploy.objects import Failure, Json, Ref, say
from constructs_lib.deploy.ownership import RESUME, Owner
from constructs_lib.deploy.recheck import recheck
from constructs_lib.deploy.state import pull_state
from constructs_lib.deploy.unfinished import Unfinished
from constructs_lib.deploy.waiting import wait_until_ready

PREFIX = "CONSTRUCTS_LIB"


def main() -> None:
    """Run the task, and exit with 1 if it stops the deploy."""
    # Taken out, so that what this starts inherits neither their size nor their secrets.
    names = [name for name in os.environ if name.startswith(f"{PREFIX}_") and name != RESUME]
    settings = {name.removeprefix(f"{PREFIX}_"): os.environ.pop(name) for name in names}
    try:
        _TASKS[sys.argv[1]](settings)
    except Failure as failure:
        say(str(failure))
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(1)


def _gate(settings: dict[str, str]) -> None:
    given, kubectl = _input(settings), _kubectl(settings)
    wait_until_ready(kubectl, given.get("prerequisites", ()))
    if "OWNER" in settings:
        owner = Owner(settings["OWNER"], pull_state)
        Gate(kubectl, owner, _unfinished(settings), os.environ.get(RESUME, "")).admit(
            [Claim.parse(each) for each in given.get("claims", ())],
            [Ref.parse(each) for each in given.get("released", ())],
        )


def _wait(settings: dict[str, str]) -> None:
    given, kubectl = _input(settings), _kubectl(settings)
    # The provider makes an object without these when it replaces it, or finds it deleted.
    entries = given.get("first_values", ())
    for each, live in zip(entries, kubectl.get([Ref.parse(each["ref"]) for each in entries])):
        if live:
            give_first_values(kubectl, live, each["manager"], each["left"])
    wait_until_ready(kubectl, given.get("waits", ()))


def _recheck(settings: dict[str, str]) -> None:
    owner = Owner(settings["OWNER"], pull_state)
    if owner.recorded is None:
        say("`terraform state pull` gave no state here, so what is to be deleted was not checked.")
    stack = json.loads(Path(settings["OBJECTS_FILE"]).read_bytes())
    kubectl = _kubectl(settings) if settings.get("KUBECONFIG_PATH") else None
    addresses = recheck(owner, settings["ALIAS"], stack, kubectl, os.environ.get(RESUME, ""))
    _unfinished(settings).begin(addresses)


def _input(settings: dict[str, str]) -> Json:
    names = (f"INPUT_{index}" for index in itertools.count())
    packed = "".join(settings[name] for name in itertools.takewhile(settings.__contains__, names))
    given: Json = json.loads(gzip.decompress(base64.b64decode(packed)))
    return given


def _kubectl(settings: dict[str, str]) -> Kubectl:
    path, context = settings.get("KUBECONFIG_PATH", ""), settings.get("CONTEXT", "")
    if path:
        # For the kubernetes provider, too, these two variables win over its own settings.
        path = os.environ.get("KUBE_CONFIG_PATH") or path
        context = os.environ.get("KUBE_CTX") or context
    return Kubectl(path=path, text=settings.get("KUBECONFIG_TEXT", ""), context=context)


def _unfinished(settings: dict[str, str]) -> Unfinished:
    return Unfinished(settings["UNFINISHED_FILE"], settings["OWNER"])


_TASKS: dict[str, Callable[[dict[str, str]], object]] = {
    "gate": _gate,
    "wait": _wait,
    "trial": lambda settings: try_release(_kubectl(settings), _input(settings)),
    "recheck": _recheck,
    "finish": lambda settings: _unfinished(settings).end(),
    "find-kubectl": _kubectl,
}
