# SPDX-License-Identifier: GPL-2.0-only
"""How long jobs and flows took."""

from __future__ import annotations

import numpy as np
import pandas as pd
from matplotlib import ticker

from ...core.durations import flow_slowdowns
from .. import style
from ..content import Chart, Section, sentences
from ..distribution import Curve, draw_distributions
from ..units import count_of, format_size, size_unit
from .tables import Run

_MOST_DOTS = 1000
_FLOWS_PER_GROUP = 200
_MOST_GROUPS = 20
_PERCENTILES = {"99th percentile": 0.99, "95th percentile": 0.95, "Median": 0.5}


def completion_section(run: Run, waits: pd.Series[float]) -> Section:
    section = Section("Completion times")
    if run.jobs["jct_s"].notna().any():
        section.charts.append(draw_job_completion(run.jobs, waits))
    elif not run.jobs.empty:
        section.notes.append("No job finished.")
    if run.flows["fct_s"].notna().any():
        section.charts.append(draw_flow_completion(run.flows))
    elif not run.flows.empty:
        section.notes.append("No flow finished.")
    if run.flows["slowdown"].notna().any():
        section.charts.append(draw_slowdown(run.flows, run.end))
    if not section.charts and not section.notes:
        section.notes.append("The run had neither jobs nor flows.")
    return section


def _left_out(count: int, noun: str) -> str | bool:
    return count > 0 and f"{count_of(count, noun)} did not finish, so the curve ends below 1."


def draw_job_completion(jobs: pd.DataFrame, waits: pd.Series[float]) -> Chart:
    finished = jobs["jct_s"].dropna()
    waited = waits[finished.index]
    curves = [Curve.of_finished("Completion time", jobs["jct_s"].to_numpy())]
    if waited.any():
        curves.append(Curve.of_finished("Time waited", waited.reindex(jobs.index).to_numpy()))
    figure = draw_distributions(curves, "Time", "jobs")
    caption = sentences(
        f"Completion time, from arrival to finish, of {count_of(len(finished), 'finished job')}.",
        "Time waited is the part without hosts, before the start or after a pre-emption."
        if waited.any()
        else "None of them waited.",
        _left_out(len(jobs) - len(finished), "job"),
    )
    return Chart("job-completion", figure, caption)


def draw_flow_completion(flows: pd.DataFrame) -> Chart:
    finished = flows.dropna(subset="fct_s")
    curves = [
        Curve.of_finished(str(kind).capitalize(), times.to_numpy())
        for kind, times in flows.groupby("kind")["fct_s"]
        if times.count()
    ]
    caption = sentences(
        f"Completion time of {count_of(len(finished), 'finished flow')}, by kind.",
        _left_out((flows["kind"] != "endless").sum() - len(finished), "flow"),
    )
    figure = draw_distributions(curves[: len(style.COLOURS)], "Flow completion time", "flows")
    return Chart("flow-completion", figure, caption)


def slowdown_by_size(flows: pd.DataFrame) -> pd.DataFrame:
    """Percentiles in groups of about equally many flows, indexed by their median size."""
    groups = min(_MOST_GROUPS, len(flows) // _FLOWS_PER_GROUP)
    # By rank, so that flows of one size stay together.
    group = (flows["bytes"].rank() - 1) * groups // len(flows)
    slowdowns = flows["slowdown"].groupby(group)
    # By nearest rank, as in a comparison's metrics.
    table = pd.DataFrame(
        {
            name: slowdowns.agg(np.quantile, share, method="inverted_cdf")
            for name, share in _PERCENTILES.items()
        }
    )
    return table.set_index(flows["bytes"].groupby(group).median())


def draw_slowdown(flows: pd.DataFrame, end: float) -> Chart:
    so_far = flow_slowdowns(flows, end)
    unfinished = len(so_far) - flows["slowdown"].count()
    # One without an ideal time has no place on the axis.
    shown = flows.assign(slowdown=so_far[so_far > 0]).dropna(subset="slowdown")
    smallest, largest = shown["bytes"].min(), shown["bytes"].max()
    is_log = style.wants_log(smallest, largest)
    unit = size_unit(0 if is_log else largest)
    figure, axes = style.new_axes()
    if len(shown) <= _MOST_DOTS:
        for index, (kind, part) in enumerate(list(shown.groupby("kind"))[: len(style.COLOURS)]):
            axes.plot(
                part["bytes"] / unit.size,
                part["slowdown"],
                style.MARKERS[index],
                color=style.COLOURS[index],
                markersize=4 if len(shown) < 50 else 2,
                label=str(kind).capitalize(),
            )
        detail = "Each dot is a flow."
    else:
        table = slowdown_by_size(shown)
        for index, name in enumerate(table):
            look = style.MARKERS[index] + style.DASHES[index]
            colour = style.COLOURS[index]
            axes.plot(table.index / unit.size, table[name], look, color=colour, label=name)
        detail = (
            f"The {len(shown):,} flows of all kinds are cut by size into "
            f"{count_of(len(table), 'group')}, each drawn at its median size."
        )
    if is_log:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter(ticker.FuncFormatter(lambda size, _: format_size(size)))
        axes.xaxis.set_minor_formatter(ticker.NullFormatter())
    else:
        axes.set_xlim(0, largest / unit.size * 1.08)
    axes.set_xlabel("Flow size" if is_log else unit.label("Flow size"))
    worst = max(np.max(line.get_ydata()) for line in axes.lines)
    if style.wants_log(1, worst):
        axes.set_yscale("log")
        axes.set_ylim(min(1, flows["slowdown"].min()) * 0.9, worst * 1.3)
        style.log_ticks(axes.yaxis, worst)
    else:
        axes.set_ylim(0, worst * 1.08)
    axes.set_ylabel("Slowdown")
    axes.grid()
    style.add_legend(figure, *axes.get_legend_handles_labels())
    caption = sentences(
        "A flow's completion time over that of the same flow alone at line rate.",
        detail,
        unfinished > 0
        and f"{count_of(unfinished, 'flow')} did not finish. Those with an ideal time in flows.csv "
        "count with their time so far, so the true values are higher.",
    )
    return Chart("flow-slowdown", figure, caption)
