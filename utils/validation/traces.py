# SPDX-License-Identifier: GPL-2.0-only
"""The tables of fast-forward on traces, where jobs live through many situations."""

import argparse
from collections.abc import Callable
from statistics import mean

from packets import compare_drawn
from runs import Runner
from tables import get_spread, print_header, print_row
from trace_scenarios import draw_equals, draw_trace, make_philly


def compare_traces(runner: Runner, _options: argparse.Namespace) -> None:
    compare_drawn(runner, "trace", draw_trace)


def compare_equals(runner: Runner, _options: argparse.Namespace) -> None:
    compare_drawn(runner, "equals", draw_equals)


def time_philly(runner: Runner, options: argparse.Namespace) -> None:
    scenarios = {
        "fluid": make_philly(options.data, "fluid"),
        "rdma": make_philly(options.data, "rdma", min_gpus=8, limit=1000),
    }
    started = {
        name: runner.start("fast-forward", f"philly-{name}", {**scenario, "fast_forward": True})
        for name, scenario in scenarios.items()
    }
    print_header("Transport", "Jobs", "CPU seconds", "Mean JCT, s", "Mean of its estimated error")
    for name, future in started.items():
        run = future.result()
        jct = mean(run.completion_times)
        error = f"{mean(run.estimated_errors) / jct:.1%}"
        print_row([name, len(run.completion_times), f"{run.cpu_seconds:.0f}", f"{jct:,.0f}", error])


def compare_philly_cuts(runner: Runner, options: argparse.Namespace) -> None:
    """Short jobs that arrive fast enough to fill the cluster. Runs differ only in that speed."""
    cuts = {
        "fluid": ({"min_gpus": 2, "limit": 400, "max_iterations": 1500}, 2000),
        "rdma": ({"min_gpus": 16, "limit": 40, "max_iterations": 50}, 100_000),
    }
    print_header("Transport", "Speed-up", "Error of the mean JCT", "Spread of full runs")
    for name, (cut, load) in cuts.items():
        scenarios = [
            make_philly(options.data, name, **cut, load_factor=load * (1 + run / 10_000))
            for run in range(options.runs)
        ]
        started = [
            [
                runner.start(mode, f"cut-{name}-{run}", {**one, "fast_forward": mode != "full"})
                for run, one in enumerate(scenarios)
            ]
            for mode in ("full", "fast-forward")
        ]
        full, fast = ([run.result() for run in runs] for runs in started)
        truths, times = ([mean(run.completion_times) for run in runs] for runs in (full, fast))
        gain = sum(run.cpu_seconds for run in full) / sum(run.cpu_seconds for run in fast)
        error = mean(times) / mean(truths) - 1
        print_row([name, f"{gain:.1f}", f"{error:+.2%}", f"{get_spread(truths):.2%}"])


TABLES: dict[str, Callable[[Runner, argparse.Namespace], None]] = {
    "traces": compare_traces,
    "equals": compare_equals,
    "philly": time_philly,
    "philly-cuts": compare_philly_cuts,
}
