# SPDX-License-Identifier: GPL-2.0-only
"""A comparison's recorded queues and rates, with a line for each setting."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..core.comparison import Comparison
from . import style
from .content import Chart, Section, sentences
from .labels import figure_label
from .presentation import Presentation
from .run.queues import read_longest_queues
from .run.tables import read_checked
from .series import Floats, even_sample, mean_active, sample_note
from .settings import label_keys, label_values
from .units import Unit, size_unit

_MOST_LINES = 8
_MOST_PANELS = 4
_INTERVALS = 1000
_QUANTITIES = {"queue": "Queue", "rate": "Allowed rate"}
_CONNECTION = ["connection", "stripe", "src", "dst"]

# The edges of intervals in seconds, and a value for each interval.
Steps = tuple[Floats, Floats]


def recording_sections(
    comparison: Comparison, counted: pd.DataFrame, presentation: Presentation
) -> list[Section]:
    """None unless a run has a recording."""
    seed = counted["seed"].min()
    runs = counted[counted["seed"] == seed]
    note = sample_note(_MOST_LINES, len(runs), "settings")
    runs = runs.iloc[even_sample(len(runs), _MOST_LINES)]
    queues: dict[int, Steps] = {}
    rates: dict[str, dict[int, Steps]] = {}
    for line, row in enumerate(runs.index):
        folder = comparison.directory / runs["directory"][row]
        if (folder / "queue.csv").exists() and (longest := read_longest_queues(folder)):
            queues[line] = _cut_skips(folder, longest[0].edges, longest[0].peaks)
        if (folder / "rate.csv").exists():
            end = comparison.results(row).summary["simulated_s"]
            for name, steps in _read_rates(folder, end).items():
                rates.setdefault(name, {})[line] = _cut_skips(folder, *steps)

    def chart(stem: str, panels: dict[str, dict[int, Steps]], unit: Unit, caption: str) -> Chart:
        stressed = presentation.find_highlighted(runs, comparison.keys)
        figure = _draw(panels, _QUANTITIES[stem], unit, stressed)
        lines = sorted({line for panel in panels.values() for line in panel})
        labels = label_values(runs, comparison.keys)
        handles = [Line2D([], [], **style.get_line(line, stressed[line])) for line in lines]
        style.add_legend(figure, handles, [labels[it] for it in lines], label_keys(comparison.keys))
        has_gaps = any(np.isnan(it).any() for panel in panels.values() for _, it in panel.values())
        gaps = has_gaps and "A line has gaps where fast-forward skipped a job's iterations."
        caption = sentences(caption, f"The runs are of seed {seed}.", gaps, note)
        return Chart(f"{stem}s", figure, caption)

    section = Section("Recordings")
    if queues:
        unit = size_unit(max(np.nanmax(np.r_[0, peaks]) for _, peaks in queues.values()))
        caption = "Each run's longest recorded queue, as its peak in each interval."
        section.charts.append(chart("queue", {"": queues}, unit, caption))
    if rates:
        caption = (
            "The rates that the first connections were allowed, as means over each interval. This "
            "is no throughput: a window can allow less, and a line goes on while its flow is idle."
        )
        panels = dict(list(rates.items())[:_MOST_PANELS])
        section.charts.append(chart("rate", panels, Unit(1e9, "Gb/s"), caption))
    return [section] if section.charts else []


def _cut_skips(folder: Path, edges: Floats, values: Floats) -> Steps:
    """Nothing is recorded during a skip, which would pass for an idle network."""
    skipping = np.zeros(len(values))
    for chunk in read_checked(folder, "iterations"):
        skips = chunk[chunk["skipped"] > 0]
        starts = skips["start_s"].to_numpy()
        skipping += mean_active(starts, starts + skips["duration_s"].to_numpy(), edges)[0]
    return edges, np.where(skipping > 0.99, np.nan, values)


def _read_rates(folder: Path, end: float) -> dict[str, Steps]:
    """Of the first few connections, up to the recording's last change, or else to `end`."""
    rows = pd.DataFrame()
    last = 0.0
    for chunk in read_checked(folder, "rate"):
        rows = pd.concat([rows, chunk]) if len(rows) else chunk
        rows = rows[rows.groupby(_CONNECTION).ngroup() < _MOST_PANELS]
        last = max(last, chunk["time_s"].to_numpy().max(initial=0))
    rates: dict[str, Steps] = {}
    for _, own in rows.groupby(_CONNECTION):
        first = own.iloc[0]
        times = np.r_[own["time_s"], last if last > first["time_s"] else end]
        bits = np.r_[0, (own["rate_bps"].to_numpy() * np.diff(times)).cumsum()]
        if times[-1] > times[0]:
            edges = np.linspace(times[0], times[-1], _INTERVALS + 1)
            name = f"Connection {first['connection']:.0f}.{first['stripe']:.0f}"
            name += f", from host {first['src']:.0f} to {first['dst']:.0f}"
            rates[name] = (edges, np.diff(np.interp(edges, times, bits)) / np.diff(edges))
    return rates


def _draw(
    panels: dict[str, dict[int, Steps]], quantity: str, unit: Unit, stressed: list[bool]
) -> Figure:
    every = [edges for panel in panels.values() for edges, _ in panel.values()]
    begin, end = min(edges[0] for edges in every), max(edges[-1] for edges in every)
    figure, every_axes, time = style.new_time_panels(len(panels), begin, end)
    figure.set_figheight(0.6 + 1.2 * len(panels))
    for axes, (title, panel) in zip(every_axes, panels.items(), strict=True):
        for line, (edges, values) in panel.items():
            look = style.get_line(line, stressed[line])
            axes.step(
                edges / time.size, np.r_[values, values[-1]] / unit.size, where="post", **look
            )
        axes.set_title(figure_label(title), fontsize=7)
        axes.set(ylim=(0, None), ylabel=unit.label(quantity))
        axes.grid(axis="y")
    return figure
