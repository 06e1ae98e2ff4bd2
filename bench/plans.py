"""What each provider costs on a real API server: the first apply, a plan, and the state."""

import json
import os
import sys
from collections.abc import Callable
from dataclasses import replace
from statistics import median
from typing import NamedTuple

from bench.apps import virtual_service
from constructs_lib.kubernetes import KubectlProvider, KubernetesProvider, Manifest
from constructs_lib.testing import Sandbox, Synthesized, synth

_SIZES = (100, 300, 1000)
_BARE = "kubectl_manifest alone"
_Provider = type[KubernetesProvider] | type[KubectlProvider] | None


class Costs(NamedTuple):
    """CPU seconds of the client and all that it starts, not of the server. And megabytes."""

    first_apply: float
    plan: float
    state: float


def report(runs: int) -> None:
    """Measure, and print the figures as Markdown. A plan is the median of `runs`."""
    with Sandbox() as sandbox:
        costs = {
            ("KubernetesProvider", 100): _terraform(sandbox, KubernetesProvider, 100, runs),
            **{
                (name, n): _terraform(sandbox, provider, n, runs)
                for n in _SIZES
                for name, provider in (("KubectlProvider", KubectlProvider), (_BARE, None))
            },
            **{("kubectl", n): _kubectl(sandbox, n, runs) for n in _SIZES},
        }
    print("\n| Client | Objects | Plan, CPU s | First apply, CPU s | State, MB |")
    print("|---|--:|--:|--:|--:|")
    for (client, count), cost in costs.items():
        state = f"{cost.state:.2f}" if cost.state else ""
        print(f"| {client} | {count:,} | {cost.plan:.2f} | {cost.first_apply:.2f} | {state} |")
    small, large = (costs["KubectlProvider", count].plan for count in _SIZES[::2])
    other = costs["KubernetesProvider", 100].plan
    print(f"\nKubernetesProvider's plan over KubectlProvider's: {other / small:.1f}")
    print(f"KubectlProvider's plan of 1,000 over its plan of 100: {large / small:.1f}")
    for count in _SIZES:
        ours, bare = costs["KubectlProvider", count], costs[_BARE, count]
        apply, plan = ours.first_apply / bare.first_apply, ours.plan / bare.plan
        ratios = f"first apply {apply:.2f}, plan {plan:.2f}"
        print(f"KubectlProvider over {_BARE}, {count:,} objects: {ratios}")


def _terraform(sandbox: Sandbox, provider: _Provider, count: int, runs: int) -> Costs:
    _start_afresh(sandbox, f"{provider.__name__ if provider else _BARE}, {count} objects")
    sandbox.provider = provider or KubectlProvider
    # Go's own default, which the sandbox raises.
    sandbox.terraform.extra_environment["GOGC"] = "100"
    stack = sandbox.stack()
    for index in range(count):
        Manifest(stack, f"route-{index}", virtual_service(index))
    output, run = synth(stack), sandbox.terraform.run
    if provider is None:
        output = _bare(output, count)
    run(output, "version")  # Initializes the folder.
    first_apply = _cpu(lambda: run(output, "apply", "-auto-approve"))
    plan = median(_cpu(lambda: run(output, "plan", "-detailed-exitcode")) for _ in range(runs))
    return Costs(
        first_apply, plan, (sandbox.terraform.folder / "test.tfstate").stat().st_size / 1e6
    )


def _bare(output: Synthesized, count: int) -> Synthesized:
    """The same provider and objects, and nothing that the library adds."""
    arguments = {"server_side_apply": True, "wait_for_rollout": False}
    resources = {
        f"route-{index}": {"yaml_body": json.dumps(virtual_service(index)), **arguments}
        for index in range(count)
    }
    kept = {name: output.json[name] for name in ("terraform", "provider")}
    return replace(output, json={**kept, "resource": {"kubectl_manifest": resources}})


def _kubectl(sandbox: Sandbox, count: int, runs: int) -> Costs:
    _start_afresh(sandbox, f"kubectl, {count} objects")
    items = [virtual_service(index) for index in range(count)]
    listed = json.dumps({"apiVersion": "v1", "kind": "List", "items": items})

    def cost(command: str) -> float:
        return _cpu(lambda: sandbox.kubectl(command, "--server-side", "-f-", input=listed))

    return Costs(cost("apply"), median(cost("diff") for _ in range(runs)), 0)


def _start_afresh(sandbox: Sandbox, title: str) -> None:
    print(title, file=sys.stderr)
    sandbox.reset()
    sandbox.kubectl("create", "namespace", "shop")


def _cpu(work: Callable[[], object]) -> float:
    before = os.times()
    work()
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4])
