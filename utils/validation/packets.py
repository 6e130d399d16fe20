# SPDX-License-Identifier: GPL-2.0-only
"""The tables that compare skipped packets with full runs."""

import argparse
from collections.abc import Callable
from concurrent.futures import Future
from itertools import combinations
from statistics import mean, median

from packet_scenarios import (
    CONTROLS,
    RAIL_COMPUTE_SECONDS,
    draw_cluster,
    make_flows,
    make_rails,
    make_ring,
)
from runs import Run, Runner
from scenarios import Keys
from tables import get_spread, print_header, print_row


def start_both(
    runner: Runner, name: str, scenario: Keys, runs: int = 1
) -> tuple[list[Future[Run]], Future[Run]]:
    full = [
        runner.start("full", f"{name}-run{seed}", {**scenario, "seed": seed})
        for seed in range(1, runs + 1)
    ]
    return full, runner.start("fast-forward", name, {**scenario, "fast_forward": True})


def compare_rings(runner: Runner, _options: argparse.Namespace) -> None:
    print_header("Hosts", "Error at 200 MB", "Speed-up", "CPU for 20 GB against 200 MB")
    for hosts in (8, 32, 256):
        (slow,), quick = start_both(runner, f"ring-{hosts}", make_ring(hosts, 200e6))
        full, fast = slow.result(), quick.result()
        larger = {**make_ring(hosts, 20e9), "fast_forward": True}
        large = runner.start("fast-forward", f"ring-{hosts}-large", larger).result()
        error = fast.completion_times[0] / full.completion_times[0] - 1
        gain, growth = (run.cpu_seconds / fast.cpu_seconds for run in (full, large))
        print_row([hosts, f"{error:+.3%}", f"{gain:,.0f}", f"{growth:.2f}"])


def compare_flows(runner: Runner, options: argparse.Namespace) -> None:
    # The others draw nothing at random.
    drawing = ("dcqcn", "mltcp", "nscc", "rccc", "ndp")
    started = {
        (control, count): start_both(
            runner,
            f"flows-{control}-{count}",
            make_flows(control, count),
            options.runs if control in drawing else 1,
        )
        for control in options.controls or [*CONTROLS, "powertcp", "nscc", "rccc", "ndp"]
        for count in (2, 5, 16)
    }
    print_header("Control", "Flows", "Speed-up", "Worst flow", "Spread of full runs")
    for (control, count), (slow, quick) in started.items():
        full, fast = [run.result() for run in slow], quick.result()
        by_flow = [list(times) for times in zip(*(run.flow_times for run in full), strict=True)]
        errors = [
            time / mean(times) - 1 for time, times in zip(fast.flow_times, by_flow, strict=True)
        ]
        gain = mean(run.cpu_seconds for run in full) / fast.cpu_seconds
        print_row(
            [
                control,
                count,
                f"{gain:.1f}",
                f"{max(errors, key=abs):+.2%}",
                f"{max(map(get_spread, by_flow)):.2%}",
            ]
        )


def compare_rails(runner: Runner, _options: argparse.Namespace) -> None:
    """With one NIC a host, which takes as long with an eighth of the packets."""
    started = {
        name: start_both(runner, f"rails-{name}", make_rails(name == "colliding", nics=1))
        for name in ("apart", "colliding")
    }
    print_header("Rings", "Speed-up", "Error of the communication")
    for name, ((slow,), quick) in started.items():
        full, fast = slow.result(), quick.result()
        pairs = zip(fast.completion_times, full.completion_times, strict=True)
        errors = [(time - truth) / (truth - RAIL_COMPUTE_SECONDS) for time, truth in pairs]
        print_row(
            [name, f"{full.cpu_seconds / fast.cpu_seconds:.1f}", f"{max(errors, key=abs):+.2%}"]
        )
    print()
    for name, ((slow,), _) in started.items():
        whole = {**make_rails(name == "colliding"), "fast_forward": True}
        run, full = (
            runner.start("fast-forward", f"rails-{name}-whole", whole).result(),
            slow.result(),
        )
        packets = run.packets + run.packets_skipped
        gain = full.cpu_seconds * packets / full.packets / run.cpu_seconds
        print(f"At full size, {name}: {packets:,} packets in {run.cpu_seconds:.2f} CPU s,", end=" ")
        print(f"{gain:,.0f} times as fast as the full run above, scaled by its packets.")


def compare_random(runner: Runner, _options: argparse.Namespace) -> None:
    compare_drawn(runner, "random", draw_cluster)


def compare_drawn(runner: Runner, name: str, draw: Callable[[int], Keys]) -> None:
    """The method was settled on seeds from 1000."""
    started = [start_both(runner, f"{name}-{seed}", draw(seed)) for seed in range(1, 201)]
    errors, gains, covered = [], [], 0
    for (slow,), quick in started:
        full, fast = slow.result(), quick.result()
        gains.append(full.cpu_seconds / fast.cpu_seconds)
        for time, truth, estimate in zip(
            fast.completion_times, full.completion_times, fast.estimated_errors, strict=True
        ):
            errors.append(time / truth - 1)
            covered += abs(time - truth) <= estimate
    sizes = sorted(map(abs, errors))
    print_header("Jobs", "Mean error", "Median size", "90th percentile", "Worst", "Covered")
    print_row(
        [
            len(errors),
            f"{mean(errors):+.2%}",
            *(f"{size:.2%}" for size in (median(sizes), sizes[len(sizes) * 9 // 10], sizes[-1])),
            covered,
        ]
    )
    print(f"\nThe median speed-up is {median(gains):.1f}.")


def compare_rankings(runner: Runner, options: argparse.Namespace) -> None:
    """Full runs tell two settings apart if the ranges of their mean JCTs do not overlap."""
    choices: dict[str, list[Keys]] = {
        "network": [{"cc": control} for control in CONTROLS],
        "scheduler": [
            {"placement": "random", "priority": priority}
            for priority in ("none", "least-remaining", "varys", "pias")
        ],
    }
    told = swapped = 0
    for seed in range(301, 309):
        for key, values in choices.items():
            # Hosts are drawn by the seed, so the runs differ in a microsecond of one arrival.
            scenarios = [
                [nudge({**draw_cluster(seed), key: value}, run) for run in range(options.runs)]
                for value in values
            ]
            started = [
                (
                    [
                        runner.start("full", f"rank-{seed}-{key}{i}-{run}", one)
                        for run, one in enumerate(alike)
                    ],
                    runner.start(
                        "fast-forward", f"rank-{seed}-{key}{i}", {**alike[0], "fast_forward": True}
                    ),
                )
                for i, alike in enumerate(scenarios)
            ]
            means = [
                (
                    sorted(mean(run.result().completion_times) for run in slow),
                    mean(quick.result().completion_times),
                )
                for slow, quick in started
            ]
            for (low, first), (high, second) in combinations(sorted(means), 2):
                if low[-1] < high[0]:
                    told += 1
                    if first >= second:
                        swapped += 1
                        print(f"Seed {seed}, {key}: swapped {mean(high) / mean(low) - 1:.2%} apart")
    print(f"Full runs tell {told} pairs apart, and fast-forward swaps {swapped} of them.")


def nudge(scenario: Keys, microseconds: int) -> Keys:
    first, *others = scenario["jobs"]
    arrival = float(first["arrival"].removesuffix("ms")) + microseconds / 1000
    return {**scenario, "jobs": [{**first, "arrival": f"{arrival:.3f}ms"}, *others]}


TABLES: dict[str, Callable[[Runner, argparse.Namespace], None]] = {
    "rings": compare_rings,
    "flows": compare_flows,
    "rails": compare_rails,
    "random": compare_random,
    "rankings": compare_rankings,
}
