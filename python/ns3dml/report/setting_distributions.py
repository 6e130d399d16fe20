# SPDX-License-Identifier: GPL-2.0-only
"""Completion times by setting, with the seeds pooled."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ..core.comparison import Comparison
from ..core.durations import flow_times, job_times
from ..core.results import Results
from . import style
from .content import Chart, Section, sentences
from .distribution import Curve, draw_distributions, label_finished
from .presentation import Presentation
from .series import Floats
from .settings import choose_rows, label_keys, label_values
from .units import count_of, time_unit

_MOST_CURVES = 6
_BOX = {"whislo": 0.05, "q1": 0.25, "med": 0.5, "q3": 0.75, "whishi": 0.95}


def distribution_section(
    comparison: Comparison, counted: pd.DataFrame, presentation: Presentation
) -> Section:
    section = Section("Completion times")
    for noun in ["job", "flow"]:
        if (counted[f"{noun}s_finished"] > 0).any():
            section.charts.append(_draw_pooled(comparison, counted, noun, presentation))
    if not section.charts:
        section.notes.append("No run that counts finished a job or a flow.")
    return section


def _list_times(results: Results, noun: str) -> Floats:
    """Two rows: the completion times, and the same with the time so far of what is unfinished."""
    end = results.summary["simulated_s"]
    if noun == "job":
        jobs = results.jobs
        return np.array([jobs["jct_s"], job_times(jobs, end).reindex(jobs.index)])
    so_far = flow_times(results.flows, end)
    return np.array([results.flows["fct_s"][so_far.index], so_far])


def _draw_pooled(
    comparison: Comparison, counted: pd.DataFrame, noun: str, presentation: Presentation
) -> Chart:
    settings = comparison.runs.drop_duplicates("setting")
    chosen, note = choose_rows(len(settings))
    settings = settings.iloc[chosen]
    labels = label_values(settings, comparison.keys)
    curves: dict[int, Curve] = {}
    has_curves = len(settings) <= _MOST_CURVES
    unfinished = 0
    for row, setting in enumerate(settings["setting"]):
        runs = counted.index[counted["setting"] == setting]
        parts = [_list_times(comparison.results(run), noun) for run in runs]
        times, so_far = np.concatenate([np.empty((2, 0)), *parts], axis=1)
        finished = int(np.count_nonzero(~np.isnan(times)))
        unfinished += len(times) - finished
        if finished and has_curves:
            curves[row] = Curve.of_finished(labels[row], times)
        elif finished:
            labels[row] = label_finished(labels[row], finished, len(times))
            curves[row] = Curve.of(labels[row], so_far[~np.isnan(so_far)])
    highlighted = presentation.find_highlighted(settings, comparison.keys)
    for row, curve in curves.items():
        curve.is_highlighted = highlighted[row]

    quantity = f"{noun.capitalize()} completion time"
    title = label_keys(comparison.keys)
    if has_curves:
        figure = draw_distributions(list(curves.values()), quantity, f"{noun}s", title=title)
    else:
        figure = _draw_boxes(labels, title, curves, quantity)
    effect = "curves end below 1" if has_curves else "boxes are lower bounds, with the times so far"
    empty = len(settings) - len(curves)
    caption = sentences(
        f"Completion times of the {noun}s of each setting, with its seeds pooled.",
        not has_curves and "Boxes show the quartiles, and whiskers the 5th and 95th percentiles.",
        unfinished > 0 and f"{count_of(unfinished, noun)} did not finish, so {effect}.",
        len(counted) < len(comparison.runs) and "Only runs that finished or were stopped count.",
        empty > 0 and f"Nothing is drawn for {count_of(empty, 'setting')} with no finished {noun}.",
        note,
    )
    return Chart(f"{noun}-completion", figure, caption)


def _draw_boxes(labels: list[str], title: str, curves: dict[int, Curve], quantity: str) -> Figure:
    width = style.COLUMN if max(map(len, labels)) <= 22 else style.WIDE
    figure, axes = style.new_axes(width, 0.7 + 0.2 * len(labels))
    levels = list(_BOX.values())
    times = np.array([c.values[np.searchsorted(c.shares, levels)] for c in curves.values()])
    times = times.reshape(-1, len(levels))
    low, high = times.min(initial=np.inf), times.max(initial=0)
    unit = time_unit(high)
    for row, (first, lower, median, upper, last) in zip(curves, times / unit.size, strict=True):
        axes.plot([first, last], [row, row], color="black", linewidth=0.6)
        axes.barh(row, upper - lower, 0.6, lower, color=style.BLUE, zorder=2)
        axes.plot(median, row, "k|", markersize=9)
    style.name_rows(
        axes, labels, [row in curves and curves[row].is_highlighted for row in range(len(labels))]
    )
    axes.set_ylabel(title.replace(", ", ",\n"), fontsize=7)
    axes.grid(axis="x")
    if style.wants_log(low, high):
        axes.set_xscale("log")
        axes.set_xlim(low / unit.size / 1.5, high / unit.size * 1.5)
        style.log_ticks(axes.xaxis, high / low)
    else:
        axes.set_xlim(0, high / unit.size * 1.05 or 1)
    axes.set_xlabel(unit.label(quantity))
    return figure
