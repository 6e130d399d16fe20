# SPDX-License-Identifier: GPL-2.0-only
"""The figure of `dml check`, which the C++ command asks for."""

import os
from pathlib import Path

from ..core.tables import read_table
from . import style


def draw_trials(table: bytes, link_rate: float) -> bytes:
    """A column for each trial of check.csv, as PNG."""
    trials = read_table(Path(os.fsdecode(table)), {"trial"}).groupby("trial", sort=False)
    with style.paper_style():
        figure = style.new_figure(2.4 * max(len(trials), 1), 5)
        panels = figure.subplots(3, max(len(trials), 1), sharex="col", squeeze=False)
        for (name, samples), (rates, queue, fairness) in zip(trials, panels.T, strict=False):
            samples = samples.set_index(1e3 * samples["time_s"])
            by_sender = samples.pivot(columns="sender", values="rate_bps")
            rates.plot(by_sender.index, by_sender.to_numpy() / 1e9)
            rates.set(title=name, ylim=(0, 1.05 * link_rate / 1e9))
            link = samples.drop_duplicates("time_s")
            queue.plot(link["peak_queue_bytes"] / 1e3, color="black")
            queue.set_ylim(0, max(10, 1.05 * link["peak_queue_bytes"].max() / 1e3))
            fairness.plot(link["fairness"], ".", color="black", markersize=2)
            fairness.set(xlabel="Simulated time (ms)", xlim=(0, link.index[-1]), ylim=(0, 1.05))
        labels = ["Rate of each sender (Gb/s)", "Peak queue (kB)", "Jain's fairness"]
        for axes, label in zip(panels[:, 0], labels, strict=True):
            axes.set_ylabel(label)
        for axes in figure.axes:
            axes.grid()
        return style.render(figure, ["png"])["png"]
