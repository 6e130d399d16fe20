# SPDX-License-Identifier: GPL-2.0-only
"""The network, coloured by load."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import Normalize
from matplotlib.lines import Line2D

from .. import style
from ..content import Chart, Column, Section, Table, sentences
from ..labels import figure_labels
from ..series import Floats
from ..units import PERCENT, format_number, format_size, format_time
from .layout import lay_out
from .tables import Run

_MOST_CABLES = 30_000
_MOST_NUMBERED = 32
_MOST_TIERS = 16
_TABLE_ROWS = 10


def topology_section(run: Run) -> Section:
    if run.links.empty:
        return Section("Network load", ["links.csv lists no links, as on a user's own network."])
    nodes = lay_out(run.links)
    section = Section("Network load", charts=[draw_topology(run.links, nodes, run.begin)])
    if run.begin > 0:
        section.notes.append(
            f"The first work came at {format_time(run.begin)}. Utilization counts from then, "
            "and so is higher than in links.csv, which counts from 0."
        )
    if run.links["utilization"].any():
        section.charts.append(draw_tiers(run.links, nodes))
        section.tables.append(_list_busiest(run))
    else:
        section.notes.append("No link carried any traffic.")
    return section


def find_cables(links: pd.DataFrame) -> pd.DataFrame:
    """Ends `a` and `b`, the `cable` among `parallel` ones, and the busier direction's `load`."""
    is_ordered = links["from"] < links["to"]
    directions = links.assign(
        a=links["from"].where(is_ordered, links["to"]),
        b=links["to"].where(is_ordered, links["from"]),
        cable=links.groupby(["from", "to"]).cumcount(),
    )
    cables = directions.groupby(["a", "b", "cable"]).agg(load=("utilization", "max")).reset_index()
    cables["parallel"] = cables.groupby(["a", "b"])["cable"].transform("size")
    return cables.sort_values("load", kind="stable")


def _route_cables(cables: pd.DataFrame, nodes: pd.DataFrame) -> list[Floats]:
    first, second = (nodes.loc[cables[end], ["x", "layer"]].to_numpy(float) for end in "ab")
    # From -0.5 to 0.5 across a bundle of parallel cables.
    offsets = ((cables["cable"] + 0.5) / cables["parallel"] - 0.5).to_numpy()
    bundle_width = min(0.03, 0.6 / nodes["layer"].value_counts().max())
    lines = np.stack([first, second], axis=1)
    lines[:, :, 0] += offsets[:, np.newaxis] * bundle_width
    routes = list(lines)
    along = np.linspace(0, 1, 21)[:, np.newaxis]
    # A cable within a layer arches over the nodes between its ends.
    for index in np.flatnonzero(first[:, 1] == second[:, 1]):
        height = 0.1 + 0.3 * abs(first[index, 0] - second[index, 0]) + 0.1 * offsets[index]
        straight = first[index] + along * (second[index] - first[index])
        routes[index] = straight + 4 * along * (1 - along) * np.array([0, height])
    return routes


def draw_topology(links: pd.DataFrame, nodes: pd.DataFrame, begin: float) -> Chart:
    every_cable = find_cables(links)
    cables = every_cable.tail(_MOST_CABLES)
    layers = nodes.groupby("layer")
    is_small = layers.size().max() <= 8
    height = min(1.1 + 0.6 * len(layers), 6)
    figure, axes = style.new_axes(style.COLUMN if is_small else style.WIDE, height)
    lines = LineCollection(
        _route_cables(cables, nodes),
        array=np.ma.masked_equal(cables["load"].to_numpy() / PERCENT.size, 0),
        cmap=style.LOAD_COLOURS.with_extremes(bad=style.IDLE),
        norm=Normalize(0, cables["load"].max() / PERCENT.size or 100),
        linewidths=float(np.clip(12 / np.sqrt(len(cables)), 0.2, 1.8)),
        rasterized=len(cables) > 3000,
    )
    axes.add_collection(lines)
    figure.colorbar(lines, label=PERCENT.label("Utilization"), pad=0.02)
    for _, layer in layers:
        _draw_nodes(axes, layer)
    names = figure_labels(", ".join(layer["kind"].unique()) for _, layer in layers)
    ticks = [f"{name}\n({size:,})" for name, size in zip(names, layers.size(), strict=True)]
    axes.set_yticks(range(len(layers)), ticks)
    axes.set_xticks([])
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    axes.set_xlim(-0.01, 1.01)
    axes.set_ylim(-0.15, max(len(layers) - 0.85, axes.dataLim.y1 + 0.05))
    if (cables["load"] == 0).any():
        style.add_legend(figure, [Line2D([], [], color=style.IDLE)], ["Idle"])
    caption = sentences(
        "Each cable has the colour of its busier direction: the share of its capacity that was "
        f"used from {format_time(begin)} to the end of the run.",
        "The scale ends at the busiest cable.",
        len(cables) > 200 and "Busier cables cover the others, so dense parts look too busy.",
        len(cables) < len(every_cable)
        and f"Only the busiest {len(cables):,} of {len(every_cable):,} are drawn.",
    )
    return Chart("topology", figure, caption)


def _draw_nodes(axes: Axes, layer: pd.DataFrame) -> None:
    is_numbered = len(layer) <= _MOST_NUMBERED
    axes.plot(
        layer["x"],
        layer["layer"],
        "o" if layer["kind"].iloc[0] == "host" else "s",
        markersize=10.5 if is_numbered else max(1, 250 / len(layer)),
        markerfacecolor="white" if len(layer) <= 128 else "black",
        markeredgecolor="black",
        markeredgewidth=0.5,
        rasterized=len(layer) > 1000,
    )
    if is_numbered:
        for name, x, y in zip(layer.index, layer["x"], layer["layer"], strict=True):
            number = name[len(name.rstrip("0123456789")) :]
            size = 6 if len(number) < 3 else 4.5
            axes.text(x, y, number, ha="center", va="center_baseline", fontsize=size)


def group_by_tier(links: pd.DataFrame, nodes: pd.DataFrame) -> dict[str, Floats]:
    """Utilizations by the kinds of the two ends, in the order of a path up and down again."""
    source, target = (nodes.loc[links[end]].reset_index(drop=True) for end in ["from", "to"])
    is_down = target["layer"] < source["layer"]
    height = source["layer"] + target["layer"]
    tiers = links.assign(
        tier=source["kind"] + " → " + target["kind"],
        down=is_down,
        step=height.mask(is_down, -height),
    ).sort_values(["down", "step"], kind="stable")
    return {str(t): part.to_numpy() for t, part in tiers.groupby("tier", sort=False)["utilization"]}


def draw_tiers(links: pd.DataFrame, nodes: pd.DataFrame) -> Chart:
    tiers = group_by_tier(links, nodes)
    if len(tiers) > _MOST_TIERS:
        tiers = {"All": links["utilization"].to_numpy()}
    figure, axes = style.new_axes(style.COLUMN, 0.8 + 0.25 * len(tiers))
    for row, shares in enumerate(tiers.values()):
        # Sorted from top to bottom, so that equal loads do not hide each other.
        spread = (np.arange(len(shares)) + 0.5) / len(shares) * 0.7 - 0.35
        (dots,) = axes.plot(np.sort(shares) / PERCENT.size, row + spread, "o", color=style.BLUE)
        dots.set(markersize=2.5 if len(links) < 500 else 1.8, markeredgewidth=0, clip_on=False)
        dots.set(rasterized=len(shares) > 1000, zorder=3)
    means = [shares.mean() / PERCENT.size for shares in tiers.values()]
    (marks,) = axes.plot(means, range(len(tiers)), "k|", markersize=12, zorder=4)
    style.name_rows(axes, figure_labels(tiers))
    axes.set_xlim(0, links["utilization"].max() / PERCENT.size * 1.05)
    axes.set_xlabel(PERCENT.label("Utilization"))
    axes.grid(axis="x")
    for row in range(1, len(tiers)):
        axes.axhline(row - 0.5, color=style.GREY, linewidth=0.4)
    style.add_legend(figure, [axes.lines[0], marks], ["A link's direction", "Mean"])
    caption = "The same load for every direction of every link, sorted within each tier."
    return Chart("link-load", figure, caption)


def _list_busiest(run: Run) -> Table:
    links = run.links.nlargest(_TABLE_ROWS, "utilization")
    columns = [Column("From", list(links["from"])), Column("To", list(links["to"]))]
    columns.append(Column("Utilization", list(map(PERCENT.format, links["utilization"])), True))
    if not run.is_fluid:
        columns.append(
            Column("Peak queue", list(map(format_size, links["peak_queue_bytes"])), True)
        )
        for name, key in [("Marks", "ecn_marks"), ("Pauses", "pfc_pauses"), ("Drops", "drops")]:
            columns.append(Column(name, list(map(format_number, links[key])), True))
    return Table(f"The busiest {len(links)} of {len(run.links):,} rows of links.csv.", columns)
