#!/usr/bin/env python3
# SPDX-License-Identifier: GPL-2.0-only
"""Prints the manual's tables of evidence: against full packet runs, hardware and peers."""

import argparse
import csv
from pathlib import Path
from statistics import mean, median

import gpus
import htsim
import packets
import traces
from runs import Run, Runner
from scenarios import Keys, draw_scenarios
from tables import get_spread, print_header, print_row


def get_errors(run: Run, truths: list[float]) -> list[float]:
    return [time / truth - 1 for time, truth in zip(run.completion_times, truths, strict=True)]


def compare_accuracy(runner: Runner, options: argparse.Namespace) -> None:
    forward = {"fast_forward": {"tolerance": options.tolerance}}
    started = {
        name: (
            [
                runner.start("full", f"{name}-run{seed}", {**scenario, "seed": seed})
                for seed in range(1, options.runs + 1)
            ],
            runner.start("fast-forward", name, {**scenario, **forward}),
            runner.start("fluid", name, {**scenario, "network": {"transport": "fluid"}}),
        )
        for name, scenario in draw_scenarios(options.seeds).items()
    }
    print_header(
        "Scenario",
        "Spread of full runs",
        "Fast-forward, mean",
        "Worst job",
        "Its estimate",
        "Simulated",
        "Fluid, mean",
        "Worst job",
    )
    met = 0
    covered: list[bool] = []
    for name, (full_runs, fast_run, fluid_run) in started.items():
        full = [run.result().completion_times for run in full_runs]
        fast, fluid = fast_run.result(), fluid_run.result()
        by_job = [list(times) for times in zip(*full, strict=True)]
        truths = [mean(times) for times in by_job]
        errors = get_errors(fast, truths)
        estimates = [e / truth for e, truth in zip(fast.estimated_errors, truths, strict=True)]
        mean_error = mean(fast.completion_times) / mean(truths) - 1
        spread = get_spread([mean(times) for times in full])
        met += abs(mean_error) <= max(0.02, spread) and all(
            abs(error) <= max(0.05, get_spread(times))
            for error, times in zip(errors, by_job, strict=True)
        )
        covered += [abs(e) <= estimate for e, estimate in zip(errors, estimates, strict=True)]
        worst, estimate = max(zip(errors, estimates, strict=True), key=lambda job: abs(job[0]))
        print_row(
            [
                name,
                f"{spread:.2%}",
                f"{mean_error:+.2%}",
                f"{worst:+.2%}",
                f"{estimate:.2%}",
                f"{fast.simulated / (fast.simulated + fast.skipped):.1%}",
                f"{mean(fluid.completion_times) / mean(truths) - 1:+.1%}",
                f"{max(get_errors(fluid, truths), key=abs):+.1%}",
            ]
        )
    print(
        f"\n{met} of {len(started)} are within 2% in the mean and 5% for each job, or the spread."
    )
    print(f"The estimate covers the error of {sum(covered)} of {len(covered)} jobs.")


def lengthen(scenario: Keys, iterations: int) -> Keys:
    return {**scenario, "jobs": [{**job, "iterations": iterations} for job in scenario["jobs"]]}


def compare_speed(runner: Runner, options: argparse.Namespace) -> None:
    short, medium, long = 500, 10_000, 100_000
    forward = {"fast_forward": {"tolerance": options.tolerance}}
    contended = draw_scenarios(options.seeds)
    alone = {
        f"{name}-first-job-alone": {**scenario, "jobs": scenario["jobs"][:1]}
        for name, scenario in contended.items()
        if name.startswith(("two-rings", "servers", "jitter"))
    }
    started = {
        name: [
            runner.start("full", f"{name}-x{short}", lengthen(scenario, short)),
            runner.start("fast-forward", f"{name}-x{medium}", lengthen(scenario, medium) | forward),
            runner.start("fast-forward", f"{name}-x{long}", lengthen(scenario, long) | forward),
        ]
        for name, scenario in (alone | contended).items()
    }
    print_header("Scenario", "Simulated of 100,000 a job", "CPU against 10,000", "Speed-up")
    gains = []
    for name, runs in started.items():
        full, shorter, longer = (run.result() for run in runs)
        gains.append(full.cpu_seconds * long / short / longer.cpu_seconds)
        print_row(
            [
                name,
                f"{longer.simulated / len(longer.completion_times):,.0f}",
                f"{longer.cpu_seconds / shorter.cpu_seconds:.2f}",
                f"{gains[-1]:,.0f}",
            ]
        )
    print(f"\nUnder contention, the median speed-up is {median(gains[len(alone) :]):,.0f}.")


def compare_hardware(runner: Runner, options: argparse.Namespace) -> None:
    """NCCL's ring on 8 hosts of 4 GPUs and 10 GbE. Each run is ten all-reduces in a row."""
    with (options.data / "measured/nccl-ring-8hosts-4gpus-10gbe.csv").open(newline="") as table:
        measured = [
            (int(row["size_bytes"]), float(row["time_us"])) for row in csv.DictReader(table)
        ]
    repeats = 10
    modes = [("rdma", False), ("rdma", True), ("fluid", False), ("fluid", True)]
    print_header("Bytes", "Hardware, ms", "Packets", "Fast-forward", "Fluid", "Fluid, fast-forward")
    for least in (1e6, 8e6, 64e6, 256e6):
        size, microseconds = min(row for row in measured if row[0] >= least)
        job = {"model": {"gradient": size, "compute": 0}, "workers": 32, "iterations": repeats}
        runs = [
            runner.start(
                "hardware",
                f"{size}-{transport}{'-forward' * is_forward}",
                {
                    "fast_forward": is_forward,
                    "topology": {"kind": "star", "hosts": 8, "rate": "10Gbps"},
                    "hosts": {"gpus": 4},
                    "network": {"transport": transport, "payload": 1448, "overhead": 90},
                    "jobs": [job],
                },
            )
            for transport, is_forward in modes
        ]
        times = [1e6 * run.result().completion_times[0] / repeats for run in runs]
        errors = [f"{time / microseconds - 1:+.1%}" for time in times]
        print_row([f"{size:,}", f"{microseconds / 1e3:.2f}", *errors])


def main() -> None:
    tables = {"accuracy": compare_accuracy, "speed": compare_speed, "hardware": compare_hardware}
    tables |= packets.TABLES
    tables |= traces.TABLES
    tables |= gpus.TABLES
    tables |= htsim.TABLES
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("-o", "--output", type=Path, default=Path("results/validation"))
    parser.add_argument("--seeds", type=int, nargs="+", default=[5, 6], help="of the scenarios")
    parser.add_argument("--runs", type=int, default=5, help="full runs of each scenario")
    parser.add_argument("--tolerance", type=float, default=0.01)
    parser.add_argument("--data", type=Path, help="the folder that holds measured/ and traces/")
    parser.add_argument("--suites", type=Path, help="uet-htsim's htsim/sim/datacenter")
    parser.add_argument("--programs", type=Path, help="the folder that holds htsim_uec")
    parser.add_argument("--controls", nargs="+", help="the congestion controls to run")
    parser.add_argument(
        "--keep-full",
        action="store_true",
        help="reuse the full runs in the output folder; only if the packet level has not changed",
    )
    options = parser.parse_args()
    if (
        options.table in ("hardware", "philly", "philly-cuts", *gpus.MEASURED_TABLES)
        and options.data is None
    ):
        parser.error(f"the table {options.table} needs --data")
    if options.table in htsim.TABLES and not (options.suites and options.programs):
        parser.error(f"the table {options.table} needs --suites and --programs")
    tables[options.table](Runner(options.output, ["full"] if options.keep_full else []), options)


if __name__ == "__main__":
    main()
