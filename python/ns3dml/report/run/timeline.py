# SPDX-License-Identifier: GPL-2.0-only
"""When jobs waited and ran."""

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from .. import style
from ..content import Chart, Section, sentences
from ..labels import figure_labels
from ..series import Floats, even_sample, mean_active, sample_note
from ..units import count_of, format_time
from .spans import PREEMPTED, RESTARTING, RUNNING, WAITING
from .tables import Run

_MOST_NAMED = 40
_MOST_ROWS = 400
_INTERVALS = 1000
_STATE_COLOURS = {WAITING: style.ORANGE, RUNNING: style.BLUE, PREEMPTED: style.RED}
_STATE_COLOURS[RESTARTING] = style.COLOURS[-1]
_EVENT_MARKERS = {"Resized": "D", "Migrated": "o", "Rejected": "X", "Unfinished": ">"}
_EVENT_NAMES = {"resize": "Resized", "migrate": "Migrated", "reject": "Rejected"}


def timeline_section(run: Run, spans: pd.DataFrame) -> Section:
    if run.jobs.empty:
        return Section("Timeline", ["The scenario has no jobs."])
    if spans.empty or run.end == 0:
        return Section("Timeline", ["The run ended before any job had time to wait or run."])
    return Section("Timeline", charts=[draw_timeline(run, spans), draw_job_counts(run, spans)])


def draw_timeline(run: Run, spans: pd.DataFrame) -> Chart:
    arrived = run.jobs[run.jobs["arrival_s"] <= run.end].sort_values("arrival_s", kind="stable")
    ranks = even_sample(len(arrived), _MOST_ROWS)
    shown = arrived.iloc[ranks]
    is_named = len(shown) <= _MOST_NAMED
    pitch = (len(arrived) - 1) / (len(shown) - 1) if len(shown) > 1 else 1
    rows = pd.DataFrame({"y": np.arange(len(shown)) * pitch, "origin": 0.0}, shown.index)
    spans = spans[spans["job"].isin(shown.index)]

    # Short jobs in a long run would be dots on a diagonal.
    lives = spans.groupby("job")["end"].max() - shown["arrival_s"]
    is_relative = not is_named and bool(0 < lives.max() < (run.end - run.begin) / 20)
    figure, axes = style.new_axes(style.WIDE, 0.7 + 0.16 * max(len(shown), 3) if is_named else 4)
    if is_relative:
        rows["origin"] = shown["arrival_s"]
        unit = style.set_time_axis(axes, 0, lives.max(), "Time since the job's arrival")
    else:
        unit = style.set_time_axis(axes, run.begin, run.end)

    height = 0.7 if is_named else pitch
    legend = _draw_bars(axes, spans.join(rows, on="job"), unit.size, height)
    events = _find_events(run, shown).join(rows, on="job", how="inner")
    legend |= _draw_events(axes, events, unit.size, 4.5 if is_named else 2.5)
    if is_named:
        style.name_rows(axes, figure_labels(shown["name"]))
        axes.set_ylabel("Job")
    else:
        axes.set_ylim(len(arrived) - 1 + pitch, -pitch)
        sampled = f" (a sample of {len(shown)})" if len(shown) < len(arrived) else ""
        axes.set_ylabel(f"Job, in order of arrival{sampled}")
        style.count_ticks(axes.yaxis)
    axes.grid(axis="x")
    style.add_legend(figure, list(legend.values()), list(legend))

    late = len(run.jobs) - len(arrived)
    caption = sentences(
        "When each job waited and ran, in order of arrival.",
        sample_note(len(shown), len(arrived), "jobs"),
        is_relative and "Each row starts at its own job's arrival.",
        RESTARTING in legend
        and "Restarting lasts from getting hosts anew until the next completed iteration begins.",
        late > 0 and f"Not shown: {count_of(late, 'job')} that had not arrived by the end.",
    )
    return Chart("timeline", figure, caption)


def _draw_bars(axes: Axes, spans: pd.DataFrame, scale: float, height: float) -> dict[str, Artist]:
    legend: dict[str, Artist] = {}
    for state, colour in _STATE_COLOURS.items():
        part = spans[(spans["state"] == state) & (spans["end"] > spans["start"])]
        if part.empty:
            continue
        left, right = ((part[edge] - part["origin"]) / scale for edge in ["start", "end"])
        low, high = part["y"] - height / 2, part["y"] + height / 2
        corners = np.column_stack([left, low, right, low, right, high, left, high])
        bars = PolyCollection(
            list(corners.reshape(-1, 4, 2)), facecolors=colour, linewidths=0, label=state
        )
        # Snapped to pixels, a short span could vanish.
        bars.set_snap(False)
        bars.set_rasterized(len(part) > 5000)
        legend[state] = axes.add_collection(bars, autolim=False)
    return legend


def _find_events(run: Run, shown: pd.DataFrame) -> pd.DataFrame:
    decided = run.decisions[run.decisions["decision"].isin(list(_EVENT_NAMES))]
    events = decided[["job", "time_s"]].assign(event=decided["decision"].map(_EVENT_NAMES))
    unfinished = shown.index[shown["status"] == "unfinished"]
    ends = pd.DataFrame({"job": unfinished, "time_s": run.end, "event": "Unfinished"})
    return pd.concat([events, ends])


def _draw_events(axes: Axes, events: pd.DataFrame, scale: float, size: float) -> dict[str, Artist]:
    legend: dict[str, Artist] = {}
    for event, marker in _EVENT_MARKERS.items():
        part = events[events["event"] == event]
        if not part.empty:
            (legend[event],) = axes.plot(
                (part["time_s"] - part["origin"]) / scale,
                part["y"],
                marker,
                color="black",
                markerfacecolor="white" if event in ("Resized", "Migrated") else "black",
                markersize=size,
                markeredgewidth=0.5,
                clip_on=False,
                label=event,
            )
    return legend


def draw_job_counts(run: Run, spans: pd.DataFrame) -> Chart:
    # Apart, since a long queue would dwarf the running jobs.
    panels = {
        "Jobs with\nhosts": [RUNNING, RESTARTING],
        "Jobs without\nhosts": [WAITING, PREEMPTED],
    }
    figure, stack, unit = style.new_time_panels(len(panels), run.begin, run.end)
    edges = np.linspace(run.begin, run.end, _INTERVALS + 1)
    legend: dict[str, Artist] = {}
    for axes, (label, states) in zip(stack, panels.items(), strict=True):
        below: Floats = np.zeros(_INTERVALS)
        for state in states:
            part = spans[spans["state"] == state]
            counts = mean_active(part["start"].to_numpy(), part["end"].to_numpy(), edges)[0]
            if counts.any():
                area = style.fill_steps(axes, counts, edges / unit.size, below)
                area.set(facecolor=_STATE_COLOURS[state], label=state)
                legend[state] = area
                below = below + counts
        axes.set_ylim(0, max(1, below.max()) * 1.05)
        axes.set_ylabel(label)
        style.count_ticks(axes.yaxis)
        axes.grid(axis="y")
    figure.align_ylabels()
    style.add_legend(figure, list(legend.values()), list(legend))
    caption = (
        "How many jobs were in each state, stacked. All jobs count, as means over "
        f"{_INTERVALS:,} intervals of {format_time(edges[1] - edges[0])}."
    )
    return Chart("job-counts", figure, caption)
