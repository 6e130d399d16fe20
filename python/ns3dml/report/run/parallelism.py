# SPDX-License-Identifier: GPL-2.0-only
"""What a job's kinds of parallelism cost, who sends to whom, and how a pipeline fills."""

from __future__ import annotations

import numpy as np
import pandas as pd
from matplotlib.patches import Patch

from .. import style
from ..content import MOST_TABLE_ROWS, Chart, Column, Section, Table, sentences
from ..labels import figure_label
from ..units import PERCENT, format_number, format_size, format_time, size_unit
from .pipeline import Schedule, read_schedules
from .tables import Run

_MOST_CELLS = 256
_MOST_NUMBERED = 40


def parallelism_section(run: Run) -> Section | None:
    """Version 0.1.0 did not write its tables."""
    if not (run.results.has("communication") and run.results.has("traffic")) or run.jobs.empty:
        return None
    section = Section("Communication")
    if not (traffic := run.read("traffic")).empty:
        section.charts.append(draw_traffic_matrix(traffic))
    communication = run.read("communication")
    if (run.directory / "timeline.json").is_file():
        schedules = read_schedules(run.directory / "timeline.json")
        section.charts += [draw_schedule(each, place) for place, each in enumerate(schedules)]
    elif (communication["kind"] == "pipeline").any():
        section.notes.append("For the pipeline's schedule, run with --set record.timeline=true.")
    if not (trained := run.jobs.dropna(subset="mfu").head(MOST_TABLE_ROWS)).empty:
        section.tables.append(_throughput_table(trained))
    if (communication["kind"] != "data").any():
        section.tables.append(_kind_table(run, communication.head(MOST_TABLE_ROWS)))
    return section if section.charts or section.tables else None


def _throughput_table(jobs: pd.DataFrame) -> Table:
    return Table(
        "The transformers' throughput while they trained. MFU leaves out recomputation.",
        [
            Column("Job", list(jobs["name"])),
            Column("Tokens a second", list(jobs["tokens_per_s"].round().map(format_number)), True),
            Column("MFU", list(jobs["mfu"].map(PERCENT.format)), True),
        ],
    )


def _kind_table(run: Run, rows: pd.DataFrame) -> Table:
    iterations = run.jobs["iterations"].to_numpy()[run.job_rows(rows["job"], "communication")]
    return Table(
        "Each kind of parallelism in a mean iteration. The bytes are those of all GPUs, and the "
        "times those of a mean GPU. Exposed time is what compute did not hide.",
        [
            Column("Job", list(rows["job"])),
            Column("Kind", list(rows["kind"])),
            Column("Sent", list((rows["bytes"] / iterations).map(format_size)), True),
            Column("Time", list((rows["time_s"] / iterations).map(format_time)), True),
            Column("Exposed", list((rows["exposed_s"] / iterations).map(format_time)), True),
        ],
    )


def draw_traffic_matrix(traffic: pd.DataFrame) -> Chart:
    ends = traffic[["src", "dst"]].to_numpy()
    first, count = ends.min(), int(ends.max() - ends.min()) + 1
    width = -(-count // _MOST_CELLS)
    cells = -(-count // width)
    matrix = np.zeros((cells, cells))
    np.add.at(matrix, tuple(((ends - first) // width).astype(int).T), traffic["bytes"].to_numpy())
    unit = size_unit(matrix.max())
    figure, axes = style.new_axes(4.2, 3.4)
    low, high = first - 0.5, first + cells * width - 0.5
    image = axes.imshow(
        np.ma.masked_equal(matrix / unit.size, 0),
        cmap=style.LOAD_COLOURS,
        vmin=0,
        extent=(low, high, high, low),
        interpolation="nearest",
    )
    figure.colorbar(image, label=unit.label("Sent"))
    axes.set(xlabel="Destination host", ylabel="Source host")
    style.count_ticks(axes.xaxis)
    style.count_ticks(axes.yaxis)
    caption = sentences(
        "What the jobs sent from host to host in their completed iterations. White is nothing.",
        width > 1 and f"A cell adds up {width} hosts each way.",
    )
    return Chart("traffic-matrix", figure, caption)


def draw_schedule(schedule: Schedule, place: int) -> Chart:
    passes = schedule.passes
    ranks = sorted({each.rank for each in passes})
    figure, axes = style.new_axes(style.WIDE, 0.8 + min(0.22 * len(ranks), 4))
    unit = style.set_time_axis(axes, 0, schedule.duration, "Time into the iteration")
    colours = {"forward": style.BLUE, "backward": style.ORANGE, "update": style.GREY}
    is_numbered = len(passes) <= _MOST_NUMBERED * len(ranks)
    for row, rank in enumerate(ranks):
        own = [each for each in passes if each.rank == rank]
        axes.broken_barh(
            [(each.start / unit.size, (each.end - each.start) / unit.size) for each in own],
            (row - 0.4, 0.8),
            facecolors=[colours[each.kind] for each in own],
            edgecolor="white",
            linewidth=0.4 if is_numbered else 0,
        )
        for each in own if is_numbered else []:
            middle = (each.start + each.end) / 2 / unit.size
            axes.text(middle, row, each.micro_batch, ha="center", va="center", fontsize=5)
    axes.set_ylim(len(ranks) - 0.4, -0.6)
    axes.set(ylabel="Stage")
    axes.set_title(figure_label(schedule.job), fontsize=8)
    style.count_ticks(axes.yaxis)
    handles = [Patch(color=colour) for colour in colours.values()]
    style.add_legend(figure, handles, [kind.capitalize() for kind in colours])
    caption = sentences(
        "The first recorded iteration, on one GPU of each stage. A pass lasts from its first "
        "compute to its last, with the collectives between. Gaps are the bubble and other waits.",
        is_numbered and "The numbers are micro-batches.",
    )
    return Chart(f"pipeline-{place + 1}", figure, caption)
