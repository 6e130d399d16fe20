# SPDX-License-Identifier: GPL-2.0-only
"""What a sweep's runs gave, with the user's measures."""

import math
from collections import Counter

from ...core.comparison import Comparison
from ...core.results import find_transport
from ...core.samples import COUNTED
from ..compare import describe_problems
from ..runner import Sweep
from .measures import Values, measure_runs
from .metric import TRAINED_METRICS
from .plan import Plan
from .trainings import Curve, train_runs

_MOST_WARNINGS = 10


class Outcome:
    """`runs` is runs.csv, with a column for each measure."""

    def __init__(self, plan: Plan, sweep: Sweep, comparison: Comparison, jobs: int) -> None:
        self.plan, self.grid, self.folder = plan, sweep.grid, comparison.directory
        self.runs = comparison.runs.copy()
        self.statuses: set[str] = set(self.runs["status"])
        self.problems = describe_problems(comparison)
        self.transports = {
            setting: find_transport(reply.resolved_yaml) for setting, reply in sweep.loaded.items()
        }
        self.warned = Counter(run.setting for run, texts in sweep.warnings.items() if texts)
        self.warnings = _count_warnings(sweep)

        counted = self.runs[self.runs["status"].isin(COUNTED)]
        folders = [self.folder / directory for directory in counted["directory"]]
        measured = measure_runs(plan, folders, jobs)
        #: By the run's position, if the sweep really trains.
        self.curves: dict[int, Curve] = {}
        if plan.training:
            curves = train_runs(plan.training, folders, self.folder, jobs)
            trained = zip(counted.index, curves, strict=True)
            self.curves = {row: [] if isinstance(it, str) else it for row, it in trained}
            for name in TRAINED_METRICS:
                measured[name] = [_get_last(curve, name) for curve in curves]
        for metric in plan.metrics:
            if metric.is_own:
                self._add_column(metric.name, list(counted.index), measured[metric.name])

    def _add_column(self, name: str, rows: list[int], values: Values) -> None:
        by_row = dict(zip(rows, values, strict=True))
        errors = {row: value for row, value in by_row.items() if isinstance(value, str)}
        by_row |= dict.fromkeys(errors, math.nan)
        self.runs[name] = [by_row.get(row, math.nan) for row in self.runs.index]
        if errors:
            first = min(errors)
            others = f" and {len(errors) - 1} more" if len(errors) > 1 else ""
            self.statuses.add("failed")
            self.problems.append(
                f"the measure '{name}' failed: {self.grid.runs[first]}{others}: {errors[first]}"
            )


def _get_last(curve: Curve | str, name: str) -> float | str:
    return curve if isinstance(curve, str) else curve[-1][name] if curve else math.nan


def _count_warnings(sweep: Sweep) -> list[str]:
    counts = Counter(text for run in sweep.grid.runs for text in sweep.warnings.get(run, []))
    lines = [f"warned in {n} of the runs: {text}" for text, n in counts.most_common(_MOST_WARNINGS)]
    if len(counts) > _MOST_WARNINGS:
        lines.append("there are more warnings; each run's are in its kept.json")
    return lines
