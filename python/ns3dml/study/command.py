# SPDX-License-Identifier: GPL-2.0-only
"""`dml compare`."""

import argparse
import sys
from pathlib import Path

from ..core.comparison import RUNS_FILE, Comparison
from ..core.metrics import METRICS
from ..core.options import Parser
from ..core.scenario import Scenario
from ..errors import Error, describe_unknown
from ..report.summary_table import tabulate_summary
from .compare import describe_problems, get_default_output, get_name
from .grid import split_values, vary_keys
from .runner import Sweep

EXIT_FAILED_RUN = 1
EXIT_STUCK = 3


def _make_parser() -> argparse.ArgumentParser:
    purpose = "Runs a scenario over a grid of settings and seeds, and compares the means."
    parser = Parser("compare", purpose)
    add = parser.add_argument
    add("scenario", metavar="SCENARIO.yaml")
    add("--vary", action="append", default=[], metavar="KEY=A,B", help="a key and its values")
    add("--seeds", default="5", metavar="N", help="seeds 1 to N (default 5), or a list: 3,7")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="for every run")
    add("-o", "--output", type=Path, metavar="DIR", help="default: results/SCENARIO-compare")
    add("--metric", action="append", default=[], metavar="M", help=", ".join(METRICS))
    add("--jobs", type=int, metavar="N", help="runs at a time (default: one on each core)")
    add("--dask", metavar="ADDRESS", help="run on the workers of this Dask scheduler")
    return parser


def _parse_vary(words: list[str]) -> dict[str, list[str]]:
    vary = {}
    for word in words:
        key, equals, values = (part.strip() for part in word.partition("="))
        if not key or not equals:
            raise Error(f"--vary takes a key and its values, as in network.cc=dcqcn,hpcc: '{word}'")
        if key in vary:
            raise Error(f"'{key}' is varied twice; give all its values in one --vary")
        vary[key] = split_values(values)
    return vary


def parse_seeds(text: str) -> int | list[int]:
    try:
        return [int(s) for s in text.removesuffix(",").split(",")] if "," in text else int(text)
    except ValueError:
        raise Error(f"--seeds takes a number, or a list such as 3,7, not '{text}'") from None


def _choose_metrics(comparison: Comparison) -> list[str]:
    has_jobs = comparison.runs[["jobs_finished", "jobs_rejected", "jobs_unfinished"]].any(axis=None)
    only_flows = not has_jobs and "flows_finished" in comparison.metrics
    return ["mean_fct_s" if only_flows else "mean_jct_s"]


def warn(message: str) -> None:
    print(f"dml: warning: {message}", file=sys.stderr)


def choose_exit_status(statuses: set[str]) -> int:
    return EXIT_FAILED_RUN if "failed" in statuses else EXIT_STUCK if "stuck" in statuses else 0


def main(arguments: list[str]) -> int:
    options = _make_parser().parse_args(arguments)
    for metric in options.metric:
        if metric not in METRICS:
            raise Error(describe_unknown("metric", metric, METRICS))
    scenario = Scenario.load(options.scenario)
    name = get_name(scenario)
    grid = vary_keys(name, _parse_vary(options.vary), parse_seeds(options.seeds), options.set)
    output = options.output or get_default_output(name)

    sweep = Sweep(scenario, grid, output, warn)
    comparison = sweep.run(options.jobs, options.dask)

    for metric in dict.fromkeys(options.metric or _choose_metrics(comparison)):
        print(tabulate_summary(comparison, metric).align(), end="\n\n")
    if len(grid.seeds) > 1:
        print(
            "Means over n seeds ± their 95% confidence intervals. Differences are paired by seed."
        )
    print(f"Runs: {len(grid.runs)}, of which {sweep.reused} reused, in {output / RUNS_FILE}")
    sys.stdout.flush()
    for problem in describe_problems(comparison):
        print(f"dml: {problem}", file=sys.stderr)
    return choose_exit_status(set(comparison.runs["status"]))
