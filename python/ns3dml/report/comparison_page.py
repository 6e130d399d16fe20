# SPDX-License-Identifier: GPL-2.0-only
"""The page of a comparison."""

import shlex

import pandas as pd

from ..core.comparison import RUNS_FILE, Comparison
from ..core.samples import COUNTED, count_skipping
from .content import MOST_TABLE_ROWS, Column, Page, Section, Table, sentences
from .presentation import PLAIN, Presentation
from .setting_distributions import distribution_section
from .setting_means import chart_differences, chart_means
from .setting_recordings import recording_sections
from .summary_table import tabulate_summary
from .units import count_of, format_number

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


def build_comparison_page(comparison: Comparison, presentation: Presentation = PLAIN) -> Page:
    comparison = presentation.apply(comparison)
    runs = comparison.runs
    counted = runs[runs["status"].isin(COUNTED)]
    leading = [metric for metric in _LEADING if counted[metric].notna().any()][:1]
    others = [metric for metric in comparison.metrics if metric not in leading]
    varied = [metric for metric in others if counted[metric].nunique(dropna=False) > 1]
    sections = [
        _summary_section(comparison, leading),
        _mean_section(comparison, counted, leading + varied, presentation),
        distribution_section(comparison, counted, presentation),
        *recording_sections(comparison, counted, presentation),
        _other_section(comparison, counted, varied),
        _run_section(comparison),
    ]
    facts = {"Settings": f"{runs['setting'].nunique():,}", "Seeds": f"{len(comparison.seeds):,}"}
    facts["Runs"] = _count_statuses(runs)
    facts |= {f"Values of {key}": ", ".join(values) for key, values in comparison.values.items()}
    return Page(f"Comparison {comparison.name}", _alerts(runs, counted), facts, sections)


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


def _mean_section(
    comparison: Comparison, counted: pd.DataFrame, metrics: list[str], presentation: Presentation
) -> Section:
    section = Section("Means")
    for index, metric in enumerate(filter(_DRAWN.__contains__, metrics)):
        section.charts.append(chart_means(comparison, metric, _DRAWN[metric], presentation))
        if index == 0 and (
            differences := chart_differences(comparison, metric, _DRAWN[metric], presentation)
        ):
            section.charts.append(differences)
    if not section.charts:
        section.notes.append("No run that finished or was stopped has a value to draw.")
    elif count_skipping(counted):
        section.notes.append(
            "Fast-forward was at work. Counts of packets, marks, pauses and drops cover "
            "only what was simulated. Only intervals of JCTs include all its estimated error."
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
    table = tabulate_summary(comparison, leading[0], MOST_TABLE_ROWS)
    return Section("Summary", [note], tables=[table])


def _other_section(comparison: Comparison, counted: pd.DataFrame, varied: list[str]) -> Section:
    if counted.empty:
        return Section("Other metrics", ["No run finished or was stopped."])
    section = Section("Other metrics")
    known = (metric for metric in comparison.metrics if not counted[metric].hasnans)
    same = [metric for metric in known if counted[metric].nunique() == 1]
    if same:
        values = (f"{metric} {format_number(counted[metric].iloc[0])}" for metric in same)
        section.notes.append(f"The same in every run that counts: {', '.join(values)}.")
    section.tables += [tabulate_summary(comparison, metric, MOST_TABLE_ROWS) for metric in varied]
    return section


def _run_section(comparison: Comparison) -> Section:
    runs = comparison.runs
    order = runs["status"].map({"stopped": 1, "finished": 2}).fillna(0).sort_values(kind="stable")
    shown = runs.loc[order.index[:MOST_TABLE_ROWS]]
    section = Section("Runs")
    if folders := [folder for folder in shown["directory"] if folder]:
        section.notes.append(
            "For the timeline, placement and network of one run, give its folder to the command. "
            f"From the comparison's folder: dml report {shlex.quote(folders[0])}"
        )
    names = ["setting", "seed", "status", "directory"] + ["error"] * bool(runs["error"].any())
    columns = [Column(name.capitalize(), list(map(str, shown[name]))) for name in names]
    caption = sentences(
        len(shown) < len(runs) and f"Only {len(shown):,} of {len(runs):,} runs.",
        f"Those that did not finish come first. {RUNS_FILE} has every run and metric.",
    )
    section.tables.append(Table(caption, columns))
    return section
