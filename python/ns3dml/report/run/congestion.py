# SPDX-License-Identifier: GPL-2.0-only
"""Queues, marks, pauses and drops over time."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from .. import style
from ..content import Chart, Section, sentences
from ..labels import figure_labels
from ..series import Floats
from ..units import Unit, format_time, size_unit
from .iteration_scan import IterationScan
from .queues import QueueSeries, read_longest_queues
from .tables import Run

_COUNTS = {"ecn_marks": "ECN marks", "pfc_pauses": "PFC pauses", "drops": "Drops"}
_SKIP_COLOUR = "#e4e4e4"
_SKIP_NOTE = "In the grey stretches, fast-forward skipped some job, whose packets are missing."


def congestion_section(run: Run, scan: IterationScan) -> Section:
    section = Section("Queues, marks and pauses")
    if run.is_fluid:
        section.notes.append("The fluid transport has no packets, and so none of these.")
        return section
    if not run.results.has("congestion"):
        section.notes.append("The folder has no congestion.csv. Run the scenario again to get it.")
    elif (intervals := run.read("congestion")).empty:
        section.notes.append(
            "congestion.csv has no rows, as under the fluid transport or on a user's own network."
        )
    else:
        run.require_totals(intervals, "congestion")
        section.charts.append(draw_congestion(run, intervals, scan))
    if not run.results.has("queue"):
        section.notes.append("For single ports, run with --set record.queue=true.")
    elif queues := read_longest_queues(run.directory):
        section.charts.append(draw_queues(queues, scan))
    else:
        section.notes.append("No queue formed at the recorded ports while they were recorded.")
    return section


def _draw_panel(axes: Axes, values: Floats, edges: Floats, colour: str) -> None:
    # The outline keeps a peak visible that is only one interval wide.
    style.fill_steps(axes, values, edges).set(color=colour, linewidth=0.3)
    axes.set_ylim(0, values.max() * 1.08 or 1)
    axes.grid(axis="y")


def _shade_skips(figure: Figure, panels: list[Axes], scan: IterationScan, unit: Unit) -> bool:
    flips = np.flatnonzero(np.diff(np.r_[False, scan.is_skipping, False]))
    left, right = panels[-1].get_xlim()
    stretches = [
        (start, end - start)
        for start, end in scan.skip_edges[flips].reshape(-1, 2) / unit.size
        if start < right and end > left
    ]
    if stretches:
        for axes in panels:
            axes.broken_barh(stretches, (0, axes.get_ylim()[1]), fc=_SKIP_COLOUR, zorder=0)
        style.add_legend(
            figure, [Patch(color=_SKIP_COLOUR)], ["Packets of fast-forwarded jobs are missing"]
        )
    return bool(stretches)


def draw_congestion(run: Run, intervals: pd.DataFrame, scan: IterationScan) -> Chart:
    figure, panels, unit = style.new_time_panels(1 + len(_COUNTS), run.begin, run.end)
    edges = np.r_[intervals["start_s"], intervals["end_s"].iloc[-1]]
    step = format_time(edges[1] - edges[0])
    peaks = intervals["peak_queue_bytes"].to_numpy()
    size = size_unit(peaks.max())
    series = {size.label("Longest\nqueue"): peaks / size.size}
    series |= {f"{name}\nper {step}": intervals[key].to_numpy() for key, name in _COUNTS.items()}
    colours = [style.BLUE, style.ORANGE, style.PURPLE, style.RED]
    for axes, (label, values), colour in zip(panels, series.items(), colours, strict=True):
        _draw_panel(axes, values, edges / unit.size, colour)
        axes.set_ylabel(label)
        if not values.any():
            axes.set_yticks([0])
            axes.text(0.5, 0.5, "None", transform=axes.transAxes, ha="center", color="#555555")
        elif axes is not panels[0]:
            style.count_ticks(axes.yaxis)
    figure.align_ylabels()
    caption = sentences(
        f"The whole fabric, in intervals of {step}: the longest queue that a packet joined at any "
        "switch port, and the sums of marks, pauses and drops. The last interval may be shorter.",
        _shade_skips(figure, panels, scan, unit) and _SKIP_NOTE,
    )
    return Chart("congestion", figure, caption)


def draw_queues(queues: list[QueueSeries], scan: IterationScan) -> Chart:
    edges = queues[0].edges
    figure, panels, unit = style.new_time_panels(len(queues), edges[0], edges[-1])
    longest = max(queue.peaks.max() for queue in queues)
    size = size_unit(longest)
    for axes, queue in zip(panels, queues, strict=True):
        _draw_panel(axes, queue.peaks / size.size, edges / unit.size, style.BLUE)
        axes.set_ylim(0, longest / size.size * 1.35 or 1)
        port = " → ".join(figure_labels([queue.source, queue.target]))
        label = f"{port} (link {queue.link}), class {queue.priority}"
        axes.text(0.005, 0.98, label, transform=axes.transAxes, va="top", fontsize=7)
        axes.set_ylabel(size.label("Queue"))
    caption = sentences(
        "The recorded queues with the highest peaks, from the recording's first change to its "
        f"last. Each value is the most in an interval of {format_time(edges[1] - edges[0])}.",
        _shade_skips(figure, panels, scan, unit) and _SKIP_NOTE,
    )
    return Chart("port-queues", figure, caption)
