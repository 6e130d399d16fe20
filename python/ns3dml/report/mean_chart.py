# SPDX-License-Identifier: GPL-2.0-only
"""Means with their intervals: a row for each, or lines along an axis."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..core.samples import Estimate
from . import style
from .labels import figure_labels
from .settings import KeyAxis, label_keys
from .units import Unit

_MOST_COLUMNS = 2
_HOLLOW: dict[str, Any] = {
    "markerfacecolor": "white",
    "markersize": 4.5,
    "linestyle": "",
    "zorder": 3,
}


class Mark(NamedTuple):
    """`label` is that of its row or line. `value` is its place along an axis, if there is one."""

    label: str
    value: str
    estimate: Estimate
    #: Whether it leaves out runs or work, or is a lower bound.
    is_partial: bool
    #: The ends of a paper's figure.
    paper: tuple[float, ...] = ()
    is_highlighted: bool = False


def draw_means(
    panels: Mapping[str, Sequence[Mark]],
    quantity: str,
    unit: Unit,
    axis: KeyAxis | None = None,
    labels_title: str = "",
) -> Figure:
    """`panels` are by title, and all have the same labels."""
    marks = [mark for panel in panels.values() for mark in panel]
    labels = list(dict.fromkeys(mark.label for mark in marks))
    height = 2.3 if axis else 0.7 + 0.2 * max(len(labels), 4)
    figure, every_axes = style.new_panels(list(panels), _MOST_COLUMNS, height)
    if not axis and max(map(len, labels)) > 22:
        figure.set_figwidth(style.WIDE)
    values = [value / unit.size for mark in marks for value in (*mark.estimate, *mark.paper)]
    for axes, panel in zip(every_axes, panels.values(), strict=True):
        if axis:
            _draw_lines(axes, panel, labels, axis, unit)
        else:
            _draw_rows(axes, panel, unit)
            axes.set_ylabel(labels_title.replace(", ", ",\n"), fontsize=7)
        _set_value_axis(axes, "y" if axis else "x", values, unit.label(quantity))

    names = list(labels) if axis and len(labels) > 1 else []
    stressed = {mark.label for mark in marks if mark.is_highlighted}
    handles = [
        Line2D([], [], **style.get_look(index, name in stressed))
        for index, name in enumerate(names)
    ]
    if any(mark.is_partial and not math.isnan(mark.estimate.mean) for mark in marks):
        names.append("Runs or work incomplete")
        handles.append(Line2D([], [], color="black", marker="o", **_HOLLOW))
    if any(mark.paper for mark in marks):
        names.append("Paper")
        handles.append(Line2D([], [], color="black", marker="x", linestyle=""))
    style.add_legend(figure, handles, names, labels_title if axis else "")
    return figure


def _draw_rows(axes: Axes, marks: Sequence[Mark], unit: Unit) -> None:
    mean, low, high = np.array([mark.estimate for mark in marks]).T / unit.size
    y = np.arange(len(marks))
    axes.errorbar(mean, y, xerr=[mean - low, high - mean], fmt="o", color=style.BLUE, capsize=2)
    axes.lines[0].set(clip_on=False, markersize=4.5)
    for row, mark in enumerate(marks):
        if mark.paper:
            axes.plot(np.divide(mark.paper, unit.size), [row, row], "x:", color="black")
        if math.isnan(mark.estimate.mean):
            place = axes.get_yaxis_transform()
            axes.text(0.02, row, "no value", transform=place, va="center", size=7)
        elif mark.is_partial:
            axes.plot(mean[row], row, marker="o", color=style.BLUE, clip_on=False, **_HOLLOW)
    style.name_rows(axes, [mark.label for mark in marks], [mark.is_highlighted for mark in marks])
    axes.grid(axis="x")


def _draw_lines(
    axes: Axes, marks: Sequence[Mark], labels: list[str], axis: KeyAxis, unit: Unit
) -> None:
    _set_key_axis(axes, axis)
    to_page = axes.transScale + axes.transLimits
    middle = (len(labels) - 1) / 2
    for index, label in enumerate(labels):
        line = [mark for mark in marks if mark.label == label]
        line.sort(key=lambda mark: axis.positions[mark.value])
        # Side by side, so that no interval hides another.
        places = to_page.transform([(axis.positions[mark.value], 0) for mark in line])
        places[:, 0] += (index - middle) * min(0.012, 0.04 / max(middle, 1))
        x = to_page.inverted().transform(places)[:, 0]
        mean, low, high = np.array([mark.estimate for mark in line]).T / unit.size
        look = style.get_look(index, any(mark.is_highlighted for mark in line))
        axes.errorbar(x, mean, [mean - low, high - mean], capsize=2, **look)[0].set_clip_on(False)
        hollow = [mark.is_partial for mark in line]
        axes.plot(x[hollow], mean[hollow], **look | _HOLLOW)
        for place, mark in zip(x, line, strict=True):
            if mark.paper:
                ends = np.divide(mark.paper, unit.size)
                axes.plot([place, place], ends, "x:", color=look["color"], markersize=5)
    axes.grid()


def _set_key_axis(axes: Axes, axis: KeyAxis) -> None:
    """Its limits are set here, so that a setting without a value keeps its place."""
    values = np.sort(list(axis.positions.values()))
    axes.set_xlabel(Unit(1, axis.unit).label(label_keys([axis.key])))
    if not axis.is_numeric:
        axes.set_xticks(values, figure_labels(axis.positions, 14))
        axes.set_xlim(-0.3, len(values) - 0.7)
        return
    is_log = values[0] > 0 and values[-1] >= 16 * values[0] and np.ptp(np.diff(values)) > values[0]
    places = np.log(values) if is_log else values
    ends = places[[0, -1]] + np.ptp(places) * np.array([-0.05, 0.05])
    if is_log:
        axes.set_xscale("log")
        style.log_ticks(axes.xaxis, values[-1] / values[0])
    axes.set_xlim(*(np.exp(ends) if is_log else ends))
    if np.diff(places).min() >= np.ptp(places) / 9:
        axes.set_xticks(values, [f"{value:,.10g}" for value in values], minor=False)
        axes.set_xticks([], minor=True)


def _set_value_axis(axes: Axes, name: str, values: list[float], label: str) -> None:
    """It includes 0, so that a small difference does not look large."""
    axis = axes.xaxis if name == "x" else axes.yaxis
    low, high = np.nanmin([0, *values]), np.nanmax([0, *values])
    margin = (high - low) * 0.06 or 1
    axes.set(**{f"{name}lim": (low - margin if low < 0 or high == 0 else 0, high + margin)})
    axis.set_label_text(label)
    if high - low > 5000:
        axis.set_major_locator(ticker.MaxNLocator(4, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(ticker.EngFormatter(sep=""))
