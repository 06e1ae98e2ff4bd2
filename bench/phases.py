"""Where the CPU goes in a synth of 1,000 typed objects: `python -m bench.phases`."""

import tempfile

import psutil

_COUNT = 1000


class Stopwatch:
    """Prints the CPU seconds of Python and of Node since the last lap."""

    def __init__(self) -> None:
        self._last = (0.0, 0.0)
        print("| Phase | Python | Node |\n|---|--:|--:|")

    def lap(self, phase: str) -> None:
        """Print one row."""
        own = psutil.Process()
        node = sum(sum(child.cpu_times()[:2]) for child in own.children(recursive=True))
        now = (sum(own.cpu_times()[:2]), node)
        print(f"| {phase} | {now[0] - self._last[0]:.2f} | {now[1] - self._last[1]:.2f} |")
        self._last = now


def main(outdir: str) -> None:
    stopwatch = Stopwatch()
    from cdktf import App, TerraformStack

    from bench.apps import virtual_service
    from constructs_lib.kinds.istio import VirtualService
    from constructs_lib.kinds.pipeline import prepare
    from constructs_lib.kubernetes import Kubeconfig, KubernetesProvider, Manifest

    app = App(outdir=outdir)
    stack = TerraformStack(app, "stack")
    KubernetesProvider(stack, "k8s", access=Kubeconfig("~/.kube/config"))
    stopwatch.lap("Start-up")
    canonical = [prepare(VirtualService(**virtual_service(index))) for index in range(_COUNT)]
    stopwatch.lap("Types, rules and canonical form")
    for index, each in enumerate(canonical):
        Manifest(stack, f"route-{index}", each)
    stopwatch.lap("Constructs")
    app.synth()
    stopwatch.lap("Checks across objects, and cdktf's synth")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder)
