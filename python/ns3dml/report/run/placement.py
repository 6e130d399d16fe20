# SPDX-License-Identifier: GPL-2.0-only
"""Where workers and servers were placed."""

from __future__ import annotations

import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.axis import Axis
from matplotlib.colors import BoundaryNorm, Normalize
from matplotlib.lines import Line2D

from .. import style
from ..content import Chart, Section, sentences
from ..labels import figure_labels
from ..series import Floats, Integers, even_sample, mean_active, sample_note
from ..units import format_time
from .layout import host_number
from .spans import RUNNING
from .tables import Run, damaged

_MOST_PLACEMENTS = 40
_SAMPLE = 20
_MOST_HOST_ROWS = 256
_INTERVALS = 500
_PLACEMENTS_AT_ONCE = 10_000


def placement_section(run: Run, spans: pd.DataFrame) -> Section:
    if run.jobs.empty:
        return Section("Placement", ["The scenario has no jobs."])
    placements = spans[spans["state"] == RUNNING].sort_values("start", kind="stable")
    if placements.empty or run.end == 0:
        return Section("Placement", ["No job held hosts for any time."])
    try:
        hosts = _list_hosts(run, placements)
    except (ValueError, OverflowError) as error:
        raise damaged(run.path("decisions"), "a host is not a number") from error
    charts = [draw_placements(run, placements, hosts), draw_occupancy(run, placements, hosts)]
    return Section("Placement", charts=charts)


def _list_hosts(run: Run, placements: pd.DataFrame) -> Integers:
    """Numbers may have gaps in a topology file, and a user's own network may list no links."""
    numbers = {host_number(name) for name in run.links["from"].unique()}
    for cell in {*placements["hosts"], *placements["server_hosts"]}:
        numbers.update(map(int, set(cell.split())))
    return np.array(sorted(number for number in numbers if number is not None), np.intp)


def _list_tasks(cells: pd.Series[str], hosts: Integers) -> tuple[Integers, Integers]:
    """For each task, its position in `cells` and its host's position in `hosts`."""
    lists = [cell.split() for cell in cells]
    numbers = np.fromiter((int(word) for words in lists for word in words), np.intp)
    rows = np.arange(len(lists)).repeat([len(words) for words in lists])
    return rows, np.searchsorted(hosts, numbers)


def _number_hosts(axis: Axis, hosts: Integers, most_ticks: int) -> None:
    locator = ticker.MaxNLocator(most_ticks, steps=[1, 2, 4, 8, 10], integer=True)
    ticks = [int(t) for t in locator.tick_values(0, max(1, len(hosts) - 1)) if 0 <= t < len(hosts)]
    axis.set_ticks(ticks, [str(hosts[tick]) for tick in ticks])
    axis.set_label_text("Host")


def draw_placements(run: Run, placements: pd.DataFrame, hosts: Integers) -> Chart:
    is_sampled = len(placements) > _MOST_PLACEMENTS
    shown = placements.iloc[even_sample(len(placements), _SAMPLE)] if is_sampled else placements
    figure, axes = style.new_axes(style.WIDE, 0.7 + 0.16 * max(len(shown), 4))
    tasks = np.column_stack(_list_tasks(shown["hosts"], hosts))
    cells, counts = np.unique(tasks, axis=0, return_counts=True)
    most = counts.max(initial=1)
    side = min(8, max(1, 340 // len(hosts)))
    # As tall as the row, however narrow the host.
    marker = [(-side, -8), (side, -8), (side, 8), (-side, 8), (-side, -8)]
    workers = axes.scatter(cells[:, 1], cells[:, 0], 64, counts, marker=marker, linewidths=0)
    workers.set_cmap(style.LOAD_COLOURS)
    workers.set_rasterized(len(cells) > 5000)
    if most > 1:
        levels = np.arange(0.5, most + 1)
        is_few = most <= 32
        workers.set_norm(BoundaryNorm(levels, style.LOAD_COLOURS.N) if is_few else Normalize(1))
        bar = figure.colorbar(workers, label="Workers", pad=0.02, aspect=5 + len(shown))
        style.count_ticks(bar.ax.yaxis)
        bar.minorticks_off()
    else:
        workers.set_array(None)
        workers.set_facecolor(style.BLUE)

    legend = {} if most > 1 else {"Worker": Line2D([], [], color=style.BLUE, marker="s", ls="")}
    rows, columns = _list_tasks(shown["server_hosts"], hosts)
    if len(rows):
        (legend["One or more servers"],) = axes.plot(columns, rows, "o", mfc="w", mec="k", mew=0.6)
    style.add_legend(figure, list(legend.values()), list(legend))

    names = figure_labels(run.jobs["name"].iloc[shown["job"].to_numpy()])
    is_moved = placements["job"].duplicated(keep=False)[shown.index]
    labels = [
        f"{name}, from {format_time(start)}" if moved else name
        for name, start, moved in zip(names, shown["start"], is_moved, strict=True)
    ]
    style.name_rows(axes, labels)
    axes.set_ylabel("Job (a sample)" if is_sampled else "Job")
    margin = max(0.5, len(hosts) / 200)
    axes.set_xlim(-margin, len(hosts) - 1 + margin)
    _number_hosts(axes.xaxis, hosts, 16 if len(hosts) < 1000 else 9)
    axes.grid(axis="y")
    caption = sentences(
        "The hosts of each job's tasks, with a row for each placement, in order of time.",
        sample_note(len(shown), len(placements), "placements"),
        len(hosts) > 340 and "Marks are wider than a host, so neighbours overlap.",
    )
    return Chart("placement", figure, caption)


def mean_workers(placements: pd.DataFrame, hosts: Integers, edges: Floats, group: int) -> Floats:
    """Workers on a host, as means over each interval and each `group` neighbouring hosts."""
    sizes = np.bincount(np.arange(len(hosts)) // group)
    total = np.zeros((len(sizes), len(edges) - 1))
    for first in range(0, len(placements), _PLACEMENTS_AT_ONCE):
        part = placements.iloc[first : first + _PLACEMENTS_AT_ONCE]
        rows, columns = _list_tasks(part["hosts"], hosts)
        starts, ends = part["start"].to_numpy()[rows], part["end"].to_numpy()[rows]
        total += mean_active(starts, ends, edges, columns // group, len(sizes))
    return total / sizes[:, np.newaxis]


def draw_occupancy(run: Run, placements: pd.DataFrame, hosts: Integers) -> Chart:
    group = -(-len(hosts) // _MOST_HOST_ROWS)
    edges = np.linspace(run.begin, run.end, _INTERVALS + 1)
    workers = mean_workers(placements, hosts, edges, group)
    figure, axes = style.new_axes(style.WIDE, 2.8 if len(hosts) > 32 else 2)
    unit = style.set_time_axis(axes, run.begin, run.end)
    image = axes.imshow(
        np.ma.masked_equal(workers, 0),
        style.LOAD_COLOURS,
        Normalize(0, workers.max() or 1),
        aspect="auto",
        interpolation="none",
        origin="lower",
        extent=(run.begin / unit.size, run.end / unit.size, -0.5, len(workers) * group - 0.5),
    )
    figure.colorbar(image, label="Workers per host", pad=0.02)
    _number_hosts(axes.yaxis, hosts, 8)
    axes.set_ylim(-0.5, len(hosts) - 0.5)
    caption = sentences(
        "The workers of all jobs on each host, as means over "
        f"{_INTERVALS} intervals of {format_time(edges[1] - edges[0])}.",
        group > 1 and f"Each row is the mean of {group} neighbouring hosts.",
        "White is no worker.",
    )
    return Chart("host-occupancy", figure, caption)
