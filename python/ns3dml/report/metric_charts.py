# SPDX-License-Identifier: GPL-2.0-only
"""A metric's means and paired differences, by setting."""

from __future__ import annotations

import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from . import style
from .content import Chart, sentences
from .settings import NumericKey, choose_rows, label_keys, label_values
from .units import PLAIN, Unit, time_unit

_INCOMPLETE = "Runs or work incomplete"
_HOLLOW_NOTE = "A hollow symbol leaves out runs or work, or is a lower bound; the table says which."
_NO_INTERVAL_NOTE = "A single run gives no interval."


def metric_unit(metric: str, summary: pd.DataFrame) -> Unit:
    return time_unit(summary["mean"].abs().max()) if metric.endswith("_s") else PLAIN


def new_setting_rows(table: pd.DataFrame, keys: list[str]) -> tuple[Figure, Axes]:
    """Axes with a named row for each of the table's."""
    labels = label_values(table, keys)
    width = style.COLUMN if max(map(len, labels)) <= 22 else style.WIDE
    figure, axes = style.new_axes(width, 0.7 + 0.2 * max(len(table), 4))
    style.name_rows(axes, labels)
    axes.set_ylabel(label_keys(keys).replace(", ", ",\n"), fontsize=7)
    axes.grid(axis="x")
    return figure, axes


def _hollow_sample() -> Line2D:
    return Line2D([], [], color="black", marker="o", markerfacecolor="white", linestyle="")


def _finish_value_axis(axes: Axes, name: str, label: str) -> None:
    """It includes 0, so that a small difference does not look large."""
    axis = axes.xaxis if name == "x" else axes.yaxis
    low, high = axis.get_data_interval()
    low, high = min(0, low), max(0, high)
    margin = (high - low) * 0.06 or 1
    axes.set(**{f"{name}lim": (low - margin if low < 0 or high == 0 else 0, high + margin)})
    axis.set_label_text(label)
    if high - low > 5000:
        axis.set_major_locator(ticker.MaxNLocator(4, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(ticker.EngFormatter(sep=""))


def _draw_estimates(rows: pd.DataFrame, keys: list[str], label: str, unit: Unit) -> Figure:
    figure, axes = new_setting_rows(rows, keys)
    mean, low, high = (rows[column].to_numpy() / unit.size for column in ["mean", "low", "high"])
    y = np.arange(len(rows))
    is_incomplete = (rows["caveat"] != "").to_numpy() & ~np.isnan(mean)
    axes.errorbar(mean, y, xerr=[mean - low, high - mean], fmt="o", color=style.BLUE, capsize=2)
    axes.lines[0].set(clip_on=False, markersize=4.5)
    if is_incomplete.any():
        hollow = mean[is_incomplete], y[is_incomplete]
        axes.plot(*hollow, "o", color=style.BLUE, mfc="white", ms=4.5, zorder=3, clip_on=False)
        style.add_legend(figure, [axes.lines[-1]], [_INCOMPLETE])
    for row in y[np.isnan(mean)]:
        axes.text(0.02, row, "no value", transform=axes.get_yaxis_transform(), va="center", size=7)
    _finish_value_axis(axes, "x", unit.label(label))
    return figure


def _draw_lines(
    summary: pd.DataFrame, others: list[str], axis: NumericKey, label: str, unit: Unit
) -> Figure:
    figure, axes = style.new_axes()
    points = summary.assign(x=summary[axis.key].map(axis.positions))
    points[["mean", "low", "high"]] /= unit.size
    points["line"] = label_values(points, others)
    _set_key_axis(axes, axis)
    to_page = axes.transScale + axes.transLimits
    middle = (points["line"].nunique() - 1) / 2
    legend: list[tuple[Artist, str]] = []
    for index, (name, part) in enumerate(points.groupby("line", sort=False)):
        part = part.sort_values("x")
        # Side by side, so that no interval hides another.
        places = to_page.transform(np.column_stack([part["x"], np.zeros(len(part))]))
        places[:, 0] += (index - middle) * min(0.012, 0.04 / max(middle, 1))
        part["x"] = to_page.inverted().transform(places)[:, 0]
        colour, marker = style.COLOURS[index], style.MARKERS[index]
        errors = [part["mean"] - part["low"], part["high"] - part["mean"]]
        look = marker + style.DASHES[index % len(style.DASHES)]
        line = axes.errorbar(part["x"], part["mean"], errors, fmt=look, color=colour, capsize=2)[0]
        line.set_clip_on(False)
        hollow = part[part["caveat"] != ""]
        axes.plot(hollow["x"], hollow["mean"], marker, c=colour, mfc="w", ms=4.5, zorder=3)
        if others:
            legend.append((line, str(name)))
    if (points["caveat"].ne("") & points["mean"].notna()).any():
        legend.append((_hollow_sample(), _INCOMPLETE))
    if legend:
        handles, names = zip(*legend, strict=True)
        style.add_legend(figure, handles, names, title=label_keys(others))
    _finish_value_axis(axes, "y", unit.label(label))
    axes.grid()
    return figure


def _set_key_axis(axes: Axes, axis: NumericKey) -> None:
    values = np.sort(list(axis.positions.values()))
    is_log = values[0] > 0 and values[-1] >= 16 * values[0] and np.ptp(np.diff(values)) > values[0]
    places = np.log(values) if is_log else values
    # Set here, so that a setting without a value keeps its place.
    ends = places[[0, -1]] + np.ptp(places) * np.array([-0.05, 0.05])
    if is_log:
        axes.set_xscale("log")
        style.log_ticks(axes.xaxis, values[-1] / values[0])
    axes.set_xlim(*(np.exp(ends) if is_log else ends))
    if np.diff(places).min() >= np.ptp(places) / 9:
        axes.set_xticks(values, [f"{value:,.10g}" for value in values], minor=False)
        axes.set_xticks([], minor=True)
    axes.set_xlabel(Unit(1, axis.unit).label(label_keys([axis.key])))


def draw_means(
    metric: str, label: str, summary: pd.DataFrame, keys: list[str], axis: NumericKey | None
) -> Chart:
    unit = metric_unit(metric, summary)
    if axis and len(summary) <= len(axis.positions) * len(style.COLOURS):
        figure = _draw_lines(summary, [key for key in keys if key != axis.key], axis, label, unit)
        note = sentences(
            len(summary) > len(axis.positions) and "The lines are set slightly apart sideways.",
            bool(summary["mean"].isna().any()) and "A setting without a value leaves a gap.",
        )
    else:
        rows, note = choose_rows(len(summary))
        figure = _draw_estimates(summary.iloc[rows], keys, label, unit)
    caption = sentences(
        f"{label}: means over the seeds, with 95% confidence intervals.",
        bool((summary["n"] == 1).any()) and _NO_INTERVAL_NOTE,
        bool((summary["caveat"].ne("") & summary["mean"].notna()).any()) and _HOLLOW_NOTE,
        note,
    )
    return Chart(metric.removesuffix("_s").replace("_", "-"), figure, caption)


def draw_differences(metric: str, label: str, summary: pd.DataFrame, keys: list[str]) -> Chart:
    others = summary[summary["setting"] != summary["baseline"]]
    chosen, note = choose_rows(len(others))
    others = others.iloc[chosen]
    # A difference also lacks what its baseline lacks.
    caveats = others["caveat"] + others["baseline"].map(summary.set_index("setting")["caveat"])
    rows = others.assign(
        mean=others["difference"],
        low=others["difference_low"],
        high=others["difference_high"],
        caveat=caveats,
    )
    baseline = summary[summary["setting"] == summary["baseline"]].head(1)
    against = label_values(baseline, keys[:1])[0]
    quantity = f"{label},\nless that with {against}"
    figure = _draw_estimates(rows, keys, quantity, metric_unit(metric, rows))
    axes = figure.axes[0]
    axes.axvline(0, color="black", linewidth=0.8)
    left, right = axes.get_xlim()
    axes.set_xlim(min(left, -0.06 * right), right)
    caption = sentences(
        f"{label}: each setting less the one with {keys[0]}={baseline[keys[0]].iloc[0]}, paired by "
        "seed, with 95% confidence intervals. One that crosses 0 does not show a difference.",
        bool((rows["pairs"] == 1).any()) and _NO_INTERVAL_NOTE,
        bool((caveats.ne("") & rows["mean"].notna()).any()) and _HOLLOW_NOTE,
        note,
    )
    return Chart("paired-differences", figure, caption)
