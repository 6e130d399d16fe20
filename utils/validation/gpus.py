# SPDX-License-Identifier: GPL-2.0-only
"""Tables for GPU servers and transformers: against hardware, and against full packet runs."""

import argparse
from collections.abc import Callable
from pathlib import Path
from statistics import mean

import gpu_scenarios
from gpu_scenarios import Measurement
from runs import Run, Runner
from scenarios import Keys
from tables import print_header, print_row

Table = Callable[[Runner, argparse.Namespace], None]


def simulate(runner: Runner, measurements: list[Measurement], **hosts: object) -> list[float]:
    runs = [
        runner.start("gpus", each.name, each.scenario | {"hosts": each.scenario["hosts"] | hosts})
        for each in measurements
    ]
    return [run.result().completion_times[0] for run in runs]


def compare(runner: Runner, measurements: list[Measurement]) -> None:
    print_header("Run", "Fitted", "Hardware, s", "Ours, s", "Error")
    errors: dict[bool, list[float]] = {}
    for each, time in zip(measurements, simulate(runner, measurements), strict=True):
        error = time / each.seconds - 1
        errors.setdefault(each.is_fitted, []).append(abs(error))
        cells = [f"{each.seconds:.4g}", f"{time:.4g}", f"{error:+.1%}"]
        print_row([each.name, "yes" * each.is_fitted, *cells])
    for is_fitted, sizes in errors.items():
        kind = "Fitted" if is_fitted else "Not fitted"
        print(f"\n{kind}: off by {mean(sizes):.1%} on average, and {max(sizes):.1%} at most.")


def fit_efficiencies(runner: Runner, options: argparse.Namespace) -> None:
    """A run's time is all but linear in the inverses of the two efficiencies."""
    runs = [run for run in gpu_scenarios.list_megatron_runs(options.data) if run.is_fitted]
    start, step = 1.25, 0.1
    ratios = [
        [
            time / run.seconds
            for run, time in zip(runs, simulate(runner, runs, gpu=gpu), strict=True)
        ]
        for gpu in (
            {"efficiency": 1 / (start + first), "memory_efficiency": 1 / (start + second)}
            for first, second in ((0, 0), (step, 0), (0, step))
        )
    ]
    gaps = [1 - ratio for ratio in ratios[0]]
    a, b = (
        [(new - old) / step for old, new in zip(ratios[0], row, strict=True)] for row in ratios[1:]
    )

    def dot(left: list[float], right: list[float]) -> float:
        return sum(x * y for x, y in zip(left, right, strict=True))

    # Least squares, by the normal equations.
    determinant = dot(a, a) * dot(b, b) - dot(a, b) ** 2
    best = [
        1
        / (
            start
            + (dot(own, gaps) * dot(other, other) - dot(other, gaps) * dot(a, b)) / determinant
        )
        for own, other in ((a, b), (b, a))
    ]
    print(f"efficiency: {best[0]:.3f}\nmemory_efficiency: {best[1]:.3f}")


def compare_ethernet(runner: Runner, options: argparse.Namespace) -> None:
    rows = gpu_scenarios.read_rows(options.data, "nccl-ring-8hosts-4gpus-10gbe")
    scenario: Keys = {
        "topology": {"kind": "star", "hosts": 8, "rate": "10Gbps"},
        "hosts": {"gpus": 4, "nccl": True, "latency": "233us"},
        "network": {"payload": 1448, "overhead": 90},
        "fast_forward": True,
    }
    measurements = []
    for row in rows:
        model = {"gradient": row["size_bytes"], "compute": 0}
        jobs = {"jobs": [{"model": model, "workers": 32, "iterations": 1}]}
        size, seconds = int(row["size_bytes"]), float(row["time_us"]) / 1e6
        measurements.append(Measurement(f"{size} B", scenario | jobs, seconds, size <= 2**21))
    compare(runner, measurements)


def time_large_runs(runner: Runner, _: argparse.Namespace) -> None:
    print_header("Model", "Iteration, s", "Packets", "Simulated", "CPU, s")
    for name, scenario in gpu_scenarios.LARGE_RUNS.items():
        run = runner.start("gpus", name, scenario).result()
        packets = [f"{run.packets + run.packets_skipped:,}", f"{run.packets:,}"]
        print_row([name, f"{run.completion_times[0]:.2f}", *packets, f"{run.cpu_seconds:.1f}"])


def get_exposed_errors(runs: list[Run], truths: list[Run]) -> list[float]:
    pairs = zip(runs, truths, strict=True)
    return [sum(run.exposed.values()) / sum(truth.exposed.values()) - 1 for run, truth in pairs]


def compare_small_runs(runner: Runner, options: argparse.Namespace) -> None:
    """A seed gives all its runs the same paths. A nanosecond of latency gives them other marks."""
    print_header(
        "Model", "Exposed, s", "Mean error", "Worst", "Worst of full runs", "Pipeline", "Speed-up"
    )
    for name, scenario in gpu_scenarios.SMALL_RUNS.items():
        nudged = {"fast_forward": False, "hosts": scenario["hosts"] | {"latency": "701ns"}}
        started = [
            [
                runner.start(mode, f"{name}-{label}{seed}", scenario | keys | {"seed": seed})
                for seed in range(1, options.runs + 1)
            ]
            for mode, label, keys in (
                ("full", "", {"fast_forward": False}),
                ("full", "nudged", nudged),
                ("fast-forward", "", {}),
            )
        ]
        full, other, fast = ([run.result() for run in runs] for runs in started)
        errors = get_exposed_errors(fast, full)
        pipeline = [sum(run.exposed.get("pipeline", 0) for run in runs) for runs in (fast, full)]
        cpu = [sum(run.cpu_seconds for run in runs) for runs in (fast, full)]
        print_row(
            [
                name,
                f"{mean(sum(run.exposed.values()) for run in full):.4f}",
                f"{mean(errors):+.1%}",
                f"{max(errors, key=abs):+.1%}",
                f"{max(get_exposed_errors(other, full), key=abs):+.1%}",
                f"{pipeline[0] / pipeline[1] - 1:+.1%}" if pipeline[1] else "",
                f"{cpu[1] / cpu[0]:.0f}",
            ]
        )


def _compare_with(list_runs: Callable[[Path], list[Measurement]]) -> Table:
    return lambda runner, options: compare(runner, list_runs(options.data))


MEASURED_TABLES: dict[str, Table] = {
    "nccl": _compare_with(gpu_scenarios.list_collectives),
    "nccl-ethernet": compare_ethernet,
    "megatron": _compare_with(gpu_scenarios.list_megatron_runs),
    "megatron-fit": fit_efficiencies,
    "fsdp": _compare_with(gpu_scenarios.list_fsdp_runs),
    "fp8": _compare_with(gpu_scenarios.list_fp8_runs),
}
TABLES = MEASURED_TABLES | {"large-models": time_large_runs, "small-models": compare_small_runs}
