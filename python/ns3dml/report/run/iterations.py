# SPDX-License-Identifier: GPL-2.0-only
"""How long iterations took, and how much of that was communication."""

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from .. import style
from ..content import Chart, Section, sentences
from ..distribution import Curve, draw_distributions
from ..labels import figure_labels
from ..units import PERCENT, count_of, time_unit
from .iteration_scan import TRACK_INTERVALS, IterationScan
from .tables import Run

_MOST_BARS = 40
_SKIPPED_DASHES = (0, (1, 1.5))


def iteration_section(run: Run, scan: IterationScan) -> Section:
    if run.jobs.empty:
        return Section("Iterations", ["The scenario has no jobs."])
    totals = scan.totals[scan.totals["count"] > 0]
    if totals.empty:
        return Section("Iterations", ["No job completed an iteration."])
    times = draw_tracks(run, scan) if scan.has_tracks else draw_time_distribution(run, scan)
    parts = draw_parts(run, totals) if len(totals) <= _MOST_BARS else draw_exposed_shares(totals)
    return Section("Iterations", charts=[times, parts])


def draw_tracks(run: Run, scan: IterationScan) -> Chart:
    figure, axes = style.new_axes(style.WIDE, 2.3)
    across = style.set_time_axis(axes, run.begin, run.end)
    low, high = scan.tracks["shortest"].min(), scan.tracks["longest"].max()
    unit = time_unit(high)
    pieces = scan.tracks.reset_index()
    pieces[["start", "end"]] /= across.size
    pieces[["duration_s", "shortest", "longest"]] /= unit.size
    jobs = pieces["job"].unique()
    handles: list[Artist] = []
    for index, job in enumerate(jobs):
        look = Line2D([], [], color=style.COLOURS[index], marker=style.MARKERS[index])
        _draw_track(axes, pieces[pieces["job"] == job], look)
        handles.append(look)
    labels = figure_labels(run.jobs["name"].iloc[jobs])
    has_skips = bool(pieces["skipped"].any())
    if has_skips:
        handles.append(Line2D([], [], color="black", linestyle=_SKIPPED_DASHES))
        labels.append("Fast-forwarded")
    if style.wants_log(low, high):
        axes.set_yscale("log")
        style.log_ticks(axes.yaxis, high / low)
    else:
        axes.set_ylim(0, high / unit.size * 1.1 or 1)
    axes.set_ylabel(unit.label("Iteration time"))
    axes.grid()
    style.add_legend(figure, handles, labels)
    caption = sentences(
        "Each iteration is a level line from its start to its end; a symbol marks a job's first.",
        bool((pieces["rows"] > 1).any())
        and f"Those that start in the same 1/{TRACK_INTERVALS:,} of a job's life are drawn as "
        "their mean, in a band from the shortest to the longest.",
        has_skips and "A stretch that fast-forward skipped is dotted, at its mean iteration time.",
    )
    return Chart("iteration-times", figure, caption)


def _draw_track(axes: Axes, pieces: pd.DataFrame, look: Line2D) -> None:
    colour = look.get_color()
    pieces = pieces.assign(mean=pieces["duration_s"] / pieces["count"]).sort_values("start")
    for is_skipped, part in pieces.groupby("skipped"):
        times = part[["start", "end"]].to_numpy().ravel()
        levels = part["mean"].to_numpy().repeat(2)
        # The line breaks where the job did something else.
        gaps = times[2::2] - times[1:-1:2]
        breaks = 2 + 2 * np.flatnonzero(gaps > (times[-1] - times[0]) * 1e-4)
        axes.plot(
            np.insert(times, breaks, np.nan),
            np.insert(levels, breaks, np.nan),
            color=colour,
            linestyle=_SKIPPED_DASHES if is_skipped else "-",
            linewidth=1,
        )
    merged = pieces[pieces["longest"] > pieces["shortest"]]
    if not merged.empty:
        # As lines, which stay visible however short the interval is.
        middles = (merged["start"] + merged["end"]) / 2
        axes.vlines(middles, merged["shortest"], merged["longest"], colour, alpha=0.3, lw=0.5)
    first = pieces.iloc[0]
    axes.plot(first["start"], first["mean"], marker=look.get_marker(), color=colour, clip_on=False)


def draw_time_distribution(run: Run, scan: IterationScan) -> Chart:
    times, counts = scan.histogram()
    figure = draw_distributions([Curve.of("", times, counts)], "Iteration time", "iterations")
    caption = sentences(
        f"The times of {count_of(counts.sum(), 'iteration')}, over all jobs.",
        bool(run.jobs["iterations_skipped"].any())
        and "Those that fast-forward skipped count at their stretch's mean, which hides their "
        "spread.",
    )
    return Chart("iteration-times", figure, caption)


def draw_parts(run: Run, totals: pd.DataFrame) -> Chart:
    whole = totals["duration_s"] / totals["count"]
    unit = time_unit(whole.max())
    compute = totals["compute_s"] / totals["count"] / unit.size
    exposed = whole / unit.size - compute
    figure, axes = style.new_axes(style.COLUMN, 0.7 + 0.16 * max(len(totals), 3))
    rows = range(len(totals))
    axes.barh(rows, compute, 0.7, color=style.BLUE, label="Compute")
    axes.barh(rows, exposed, 0.7, left=compute, color=style.ORANGE, label="Exposed communication")
    style.name_rows(axes, figure_labels(run.jobs["name"][totals.index], 20))
    axes.set_xlim(0, whole.max() / unit.size * 1.05 or 1)
    axes.set_xlabel(unit.label("Mean iteration time"))
    axes.set_ylabel("Job")
    axes.grid(axis="x")
    style.add_legend(figure, *axes.get_legend_handles_labels())
    caption = (
        "The mean iteration of each job that completed one: the compute of its slowest worker "
        "(the mean in an asynchronous job), and the rest, which it spent waiting for communication."
    )
    return Chart("iteration-parts", figure, caption)


def draw_exposed_shares(totals: pd.DataFrame) -> Chart:
    shares = (1 - totals["compute_s"] / totals["duration_s"]).fillna(0).clip(lower=0)
    quantity = "Exposed communication in an iteration"
    figure = draw_distributions([Curve.of("", shares.to_numpy())], quantity, "jobs", PERCENT)
    caption = (
        "The share of a job's iteration time that was not compute, over the "
        f"{len(totals):,} jobs that completed an iteration."
    )
    return Chart("iteration-parts", figure, caption)
