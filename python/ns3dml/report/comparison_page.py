# SPDX-License-Identifier: GPL-2.0-only
"""The page of a comparison."""

from __future__ import annotations

import math
import shlex
from collections.abc import Mapping
from typing import Any

import pandas as pd

from ..sweep.comparison import COUNTED, RUNS_FILE, Comparison
from ..sweep.intervals import format_estimate
from ..sweep.metrics import METRICS
from ..sweep.text import mark_bound
from .content import Page, Section, Table, sentences
from .inputs import damaged
from .metric_charts import draw_differences, draw_means, metric_unit
from .setting_distributions import distribution_section
from .settings import find_numeric_key
from .units import MISSING, Unit, count_of, format_number

_MOST_TABLE_ROWS = 1000
_LEADING = ["mean_jct_s", "mean_fct_s"]
_DRAWN = {
    "mean_jct_s": "Mean job completion time",
    "p99_jct_s": "P99 job completion time",
    "mean_wait_s": "Mean wait before the start",
    "makespan_s": "Makespan",
    "jobs_finished": "Jobs finished",
    "total_utility": "Total utility",
    "deadlines_missed": "Deadlines missed",
    "mean_fct_s": "Mean flow completion time",
    "mean_slowdown": "Mean flow slowdown",
    "p99_slowdown": "P99 flow slowdown",
    "drops": "Drops",
    "ecn_marks": "ECN marks",
    "pfc_pauses": "PFC pauses",
}


def build_comparison_page(comparison: Comparison) -> Page:
    runs = comparison.runs
    for metric in METRICS:
        if metric not in runs or not pd.api.types.is_numeric_dtype(runs[metric]):
            raise damaged(comparison.directory / RUNS_FILE, f"'{metric}' does not hold numbers")
    counted = runs[runs["status"].isin(COUNTED)]
    leading = [metric for metric in _LEADING if counted[metric].notna().any()][:1]
    others = [metric for metric in comparison.metrics if metric not in leading]
    varied = [metric for metric in others if counted[metric].nunique(dropna=False) > 1]
    sections = [
        _summary_section(comparison, leading),
        _mean_section(comparison, counted, leading + varied),
        distribution_section(comparison, counted),
        _other_section(comparison, counted, varied),
        _run_section(comparison),
    ]
    facts = {"Settings": f"{runs['setting'].nunique():,}", "Seeds": f"{len(comparison.seeds):,}"}
    facts["Runs"] = _count_statuses(runs)
    facts |= {f"Values of {key}": ", ".join(values) for key, values in comparison.values.items()}
    return Page(f"Comparison {comparison.name}", _alerts(runs, counted), facts, sections)


def _is_constant(values: pd.Series[float]) -> bool:
    return values.nunique() == 1 and not values.hasnans


def _count_statuses(runs: pd.DataFrame) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in runs["status"].value_counts().items())


def _alerts(runs: pd.DataFrame, counted: pd.DataFrame) -> list[str]:
    alerts = []
    if len(counted) < len(runs):
        alerts.append(
            f"Every mean and figure leaves out {len(runs) - len(counted):,} of "
            f"{count_of(len(runs), 'run')}: {_count_statuses(runs.drop(counted.index))}. "
            "The table of runs lists them first."
        )
    if partial := ((counted["jobs_unfinished"] > 0) | (counted["jobs_rejected"] > 0)).sum():
        alerts.append(
            f"In {count_of(partial, 'run')}, jobs were rejected or left unfinished. Completion "
            "times leave out the rejected. With unfinished jobs they are lower bounds, marked ≥. "
            "Settings are not ranked by lower bounds, nor if they reject different numbers of jobs."
        )
    return alerts


def _mean_section(comparison: Comparison, counted: pd.DataFrame, metrics: list[str]) -> Section:
    section = Section("Means")
    keys = comparison.keys
    axis = find_numeric_key(comparison.values)
    for metric in filter(_DRAWN.__contains__, metrics):
        summary = comparison.summary(metric)
        is_first = not section.charts
        section.charts.append(draw_means(metric, _DRAWN[metric], summary, keys, axis))
        if is_first and summary["pairs"][summary["setting"] != summary["baseline"]].any():
            section.charts.append(draw_differences(metric, _DRAWN[metric], summary, keys))
    if not section.charts:
        section.notes.append("No run that finished or was stopped has a value to draw.")
    elif counted["iterations_skipped"].any():
        section.notes.append(
            "Fast-forward skipped iterations. Counts of packets, marks, pauses and drops cover "
            "only what was simulated, and the intervals do not include its error."
        )
    return section


def _summary_section(comparison: Comparison, leading: list[str]) -> Section:
    if not leading:
        return Section("Summary", ["No run that counts finished a job or a flow."])
    note = (
        "Means over n seeds ± their 95% confidence intervals, by Student's t. A difference is "
        "paired by seed. Its baseline has the first value of the first key, and the same values "
        "of the others."
    )
    table = _tabulate(leading[0], comparison.summary(leading[0]), comparison.keys)
    return Section("Summary", [note], tables=[table])


def _other_section(comparison: Comparison, counted: pd.DataFrame, varied: list[str]) -> Section:
    if counted.empty:
        return Section("Other metrics", ["No run finished or was stopped."])
    section = Section("Other metrics")
    same = [metric for metric in comparison.metrics if _is_constant(counted[metric])]
    if same:
        values = (f"{metric} {format_number(counted[metric].iloc[0])}" for metric in same)
        section.notes.append(f"The same in every run that counts: {', '.join(values)}.")
    for metric in varied:
        section.tables.append(_tabulate(metric, comparison.summary(metric), comparison.keys))
    return section


def _format_in(mean: float, high: float, unit: Unit, sign: str = "-") -> str:
    text = format_estimate(mean / unit.size, high / unit.size, f" {unit.name}".rstrip(), sign)
    return MISSING if math.isnan(mean) else text


def _difference_cells(row: Mapping[Any, Any], unit: Unit) -> list[str]:
    if row["setting"] == row["baseline"]:
        return ["", "baseline", ""]
    difference = _format_in(row["difference"], row["difference_high"], unit, "+")
    change = MISSING if math.isnan(row["change"]) else f"{row['change']:+.1%}"
    return [str(row["pairs"]), difference, change]


def _tabulate(metric: str, summary: pd.DataFrame, keys: list[str]) -> Table:
    unit = metric_unit(metric, summary)
    names = keys or ["setting"]
    header = [*names, "n", "Mean", "Pairs", "Difference", "Change", "Caveat"]
    rows = [
        [
            *(row[name] for name in names),
            str(row["n"]),
            mark_bound(_format_in(row["mean"], row["high"], unit), row["is_lower_bound"]),
            *_difference_cells(row, unit),
            row["caveat"],
        ]
        for row in summary.head(_MOST_TABLE_ROWS).to_dict("records")
    ]
    if not summary["caveat"].any():
        header, rows = header[:-1], [row[:-1] for row in rows]
    caption = sentences(
        f"{_DRAWN[metric]} ({metric})" if metric in _DRAWN else metric,
        len(rows) < len(summary) and f"for the first {len(rows):,} of {len(summary):,} settings",
    )
    return Table(caption, header, rows, len(names))


def _run_section(comparison: Comparison) -> Section:
    runs = comparison.runs
    order = runs["status"].map({"stopped": 1, "finished": 2}).fillna(0).sort_values(kind="stable")
    shown = runs.loc[order.index[:_MOST_TABLE_ROWS]]
    section = Section("Runs")
    if folders := [folder for folder in shown["directory"] if folder]:
        section.notes.append(
            "For the timeline, placement and network of one run, give its folder to the command. "
            f"From the comparison's folder: dml report {shlex.quote(folders[0])}"
        )
    columns = ["setting", "seed", "status", "directory"] + ["error"] * bool(runs["error"].any())
    header = [column.capitalize() for column in columns]
    caption = sentences(
        len(shown) < len(runs) and f"Only {len(shown):,} of {len(runs):,} runs.",
        f"Those that did not finish come first. {RUNS_FILE} has every run and metric.",
    )
    rows = [[str(cell) for cell in row] for row in shown[columns].itertuples(index=False)]
    section.tables.append(Table(caption, header, rows, len(header)))
    return section
