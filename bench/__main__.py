"""Run every case in turn, several times over, and print medians and the goals as Markdown."""

import argparse
import os
import sys
from statistics import median

from bench import plans
from bench.measure import Case, Cost, measure

BARE, ONE, PREBUILT_ONE = Case("bare", 1), Case("library", 1), Case("prebuilt", 1)
THOUSAND, BUNDLE = Case("library", 1000), Case("bundle", 15)
PEERS = Case("prebuilt", 1000), Case("cdk8s", 1000)
KUBECTL = Case("kubectl", 1000)
LARGE, FLEET = Case("library", 10_000), Case("library", 100, 100)

# What is compared, by which measure, and the range that the ratio must be in.
GOALS: list[tuple[str, Case, Case, str, str, float]] = [
    ("1 object: prebuilt over library", PREBUILT_ONE, ONE, "cpu", "at least", 5),
    ("1 object: library over bare cdktf", ONE, BARE, "cpu", "at most", 1.5),
    ("1 object: library's memory over prebuilt's", ONE, PREBUILT_ONE, "megabytes", "at most", 0.5),
    ("1,000 objects: prebuilt over library", PEERS[0], THOUSAND, "cpu", "at least", 2.5),
    ("1,000 objects: cdktf-cdk8s over library", PEERS[1], THOUSAND, "cpu", "at least", 2.5),
    (
        "1,000 objects: KubectlProvider over KubernetesProvider",
        KUBECTL,
        THOUSAND,
        "cpu",
        "at most",
        1,
    ),
    ("10,000 objects over 1,000", LARGE, THOUSAND, "cpu", "at most", 11),
    ("100 stacks of 100 over 1,000", FLEET, THOUSAND, "cpu", "at most", 11),
    ("Istio's CRDs as a bundle over bare cdktf", BUNDLE, BARE, "cpu", "at most", 2.5),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5, help="how often each case runs")
    parser.add_argument("--only", choices=("synth", "plans"), help="run one half alone")
    options = parser.parse_args()
    if options.only != "plans":
        report_synth(options.runs)
    if options.only != "synth":
        plans.report(options.runs)


def report_synth(runs: int) -> None:
    cases = sorted({case for goal in GOALS for case in goal[1:3]}, key=lambda c: (c[1:], c.app))
    if not os.environ.get("UPSTREAM_DIR"):
        print("UPSTREAM_DIR is not set, so the bundle is left out.", file=sys.stderr)
        cases.remove(BUNDLE)
    for app in ("library", "prebuilt", "cdk8s"):
        measure(Case(app, 1))  # Fills jsii's package cache and writes bytecode.
    samples: dict[Case, list[Cost]] = {case: [] for case in cases}
    for run in range(runs):
        print(f"Run {run + 1} of {runs}", file=sys.stderr)
        for case in cases:
            samples[case].append(measure(case))
    costs = {case: Cost(*map(median, zip(*all, strict=True))) for case, all in samples.items()}

    print("| App | Objects | Stacks | CPU s | Wall s | Peak MB |\n|---|--:|--:|--:|--:|--:|")
    for case, cost in costs.items():
        size = f"{case.objects:,} | {case.stacks}"
        print(f"| {case.app} | {size} | {cost.cpu:.2f} | {cost.wall:.2f} | {cost.megabytes:.0f} |")
    print("\n| Ratio | Goal | Measured | By wall time |\n|---|---|--:|--:|")
    for title, over, under, unit, bound, limit in GOALS:
        if over in costs:
            ratio = getattr(costs[over], unit) / getattr(costs[under], unit)
            met = ratio >= limit if bound == "at least" else ratio <= limit
            wall = f"{costs[over].wall / costs[under].wall:.2f}" if unit == "cpu" else ""
            print(
                f"| {title} | {bound} {limit} | {ratio:.2f}{'' if met else ' (missed)'} | {wall} |"
            )


main()
