# SPDX-License-Identifier: GPL-2.0-only
"""How figures look, and how they are saved."""

import io
import math
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

import matplotlib.style
from matplotlib import colormaps, ticker
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.patches import StepPatch
from matplotlib.transforms import Bbox

from .labels import figure_label, font_families
from .series import Floats
from .units import Unit, time_unit

# Inches: one column of a two-column paper, and both.
COLUMN = 3.33
WIDE = 7.0

# Matplotlib's `petroff10`, for readers with colour-vision deficiencies; new in its 3.10.
COLOURS = ["#3f90da", "#ffa90e", "#bd1f01", "#94a4a2", "#832db6"]
COLOURS += ["#a96b59", "#e76300", "#b9ac70", "#717581", "#92dadd"]
BLUE, ORANGE, RED, GREY, PURPLE = COLOURS[:5]
IDLE = "#dddddd"
DASHES = ["-", "--", "-.", ":"]
MARKERS = "os^Dv<>PXp"
# Viridis from light to dark, without the yellow that vanishes on white.
LOAD_COLOURS = ListedColormap(colormaps["viridis_r"](range(16, 256))).with_extremes(bad="white")

_HIGHLIGHTED: dict[str, Any] = {"linewidth": 2.4, "zorder": 2.5}
_SETTINGS: dict[str, Any] = {
    "font.size": 8,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "legend.fontsize": 7,
    "legend.frameon": False,
    "legend.columnspacing": 1.2,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-7, 10),
    "grid.color": "#e8e8e8",
    "grid.linewidth": 0.5,
    "hatch.linewidth": 0.5,
    "lines.linewidth": 1.2,
    "lines.markersize": 3.5,
    "text.parse_math": False,
    "pdf.fonttype": 42,
    "figure.dpi": 300,
}


def paper_style() -> AbstractContextManager[None]:
    """Figures are made and saved within this, whatever the caller's settings are."""
    return matplotlib.style.context(["default", _SETTINGS | {"font.family": font_families()}])


def new_figure(width: float = COLUMN, height: float = 2.3) -> Figure:
    return Figure(figsize=(width, height), layout="constrained")


def new_axes(width: float = COLUMN, height: float = 2.3) -> tuple[Figure, Axes]:
    figure = new_figure(width, height)
    return figure, figure.add_subplot()


def new_panels(
    titles: Sequence[str], most_columns: int, height: float
) -> tuple[Figure, list[Axes]]:
    """They share their y axis. `height` is that of a row of them."""
    columns = min(len(titles), most_columns)
    rows = math.ceil(len(titles) / columns)
    figure = new_figure(COLUMN if columns == 1 else WIDE, height * rows)
    for place, title in enumerate(titles, 1):
        axes = figure.add_subplot(rows, columns, place, sharey=next(iter(figure.axes), None))
        axes.set_title(figure_label(title), fontsize=8)
    return figure, list(figure.axes)


def get_line(index: int, is_highlighted: bool = False) -> dict[str, Any]:
    """Of one among several lines."""
    line = {"color": COLOURS[index % len(COLOURS)], "linestyle": DASHES[index % len(DASHES)]}
    return line | (_HIGHLIGHTED if is_highlighted else {})


def get_look(index: int, is_highlighted: bool = False) -> dict[str, Any]:
    """The same with a marker."""
    return get_line(index, is_highlighted) | {"marker": MARKERS[index % len(MARKERS)]}


def add_notice(figure: Figure, notice: str) -> None:
    if notice:
        figure.supxlabel(notice, fontsize=6, color=RED)


def new_time_panels(count: int, begin: float, end: float) -> tuple[Figure, list[Axes], Unit]:
    figure = new_figure(WIDE, 0.6 + 0.85 * count)
    panels = list(figure.subplots(count, sharex=True, squeeze=False)[:, 0])
    return figure, panels, set_time_axis(panels[-1], begin, end)


def add_legend(
    figure: Figure, handles: Sequence[Artist], labels: Sequence[str], title: str = ""
) -> None:
    """Above the axes, where it hides no data. The figure grows to make room."""
    if not labels:
        return
    entry_inches = 0.45 + 0.062 * max(map(len, labels))
    rows = math.ceil(len(labels) / max(1, int(figure.get_figwidth() / entry_inches)))
    legend = figure.legend(
        handles, ["-"] * len(labels), loc="outside upper center", ncols=-(-len(labels) // rows)
    )
    legend.set_title(title, FontProperties(size=7))
    # Set afterwards, since a legend leaves out labels that begin with an underscore.
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label)
    figure.set_figheight(figure.get_figheight() + 0.15 * (rows + bool(title)))


def fill_steps(axes: Axes, values: Floats, edges: Floats, below: Floats | float = 0) -> StepPatch:
    """As `Axes.stairs`, without its slow search for limits."""
    area = StepPatch(values + below, edges, baseline=below, linewidth=0)  # type: ignore[arg-type]
    axes.add_artist(area)
    return area


def name_rows(axes: Axes, labels: Sequence[str], highlighted: Sequence[bool] = ()) -> None:
    axes.set_yticks(range(len(labels)), labels)
    for row in (row for row, is_highlighted in enumerate(highlighted) if is_highlighted):
        axes.get_yticklabels()[row].set_fontweight("bold")
        axes.axhspan(row - 0.45, row + 0.45, color=ORANGE, alpha=0.2, linewidth=0, zorder=0)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)


def set_time_axis(axes: Axes, begin: float, end: float, quantity: str = "Simulated time") -> Unit:
    unit = time_unit(end)
    axes.set_xlim(begin / unit.size, end / unit.size if end > begin else begin / unit.size + 1)
    axes.set_xlabel(unit.label(quantity))
    return unit


def count_ticks(axis: Axis) -> None:
    axis.set_major_locator(ticker.MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(ticker.StrMethodFormatter("{x:,.0f}"))


def log_ticks(axis: Axis, ratio: float) -> None:
    """Plain numbers on a logarithmic axis whose ends are `ratio` apart."""
    axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if ratio < 200 else (1,), numticks=7))
    axis.set_major_formatter(ticker.StrMethodFormatter("{x:,.10g}"))
    axis.set_minor_formatter(ticker.NullFormatter())


def wants_log(low: float, high: float) -> bool:
    return low > 0 and high > 30 * low


def render(figure: Figure, suffixes: Sequence[str] = ("png", "pdf")) -> dict[str, bytes]:
    """The figure's files by suffix. They hold no date, so equal results give equal files."""
    ConstrainedLayoutEngine().execute(figure)
    figure.set_layout_engine(None)
    # A label that is longer than its axes widens the figure instead of being cut off.
    needed = Bbox.union([figure.bbox_inches, figure.get_tightbbox()])
    box = needed if (needed.size > figure.get_size_inches() + 0.01).any() else None
    files = {}
    for suffix in suffixes:
        metadata = {"CreationDate": None} if suffix == "pdf" else {}
        content = io.BytesIO()
        figure.savefig(content, format=suffix, metadata=metadata, bbox_inches=box)
        files[suffix] = content.getvalue()
    return files
