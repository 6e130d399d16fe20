# SPDX-License-Identifier: GPL-2.0-only
"""A metric's tables, for the terminal and for Markdown."""

import math
from dataclasses import dataclass

from ..sweep.intervals import format_estimate
from ..sweep.text import choose_unit, mark_bound
from .cells import Cell, Cells, Contrast, name_transport
from .paper import NOT_AVAILABLE
from .plan import SCHEDULER, TRANSPORT

PARTIAL = "* Leaves out runs or work, or is a lower bound, so it is no fair comparison."


@dataclass(frozen=True)
class Column:
    name: str
    cells: list[str]
    is_number: bool = False


@dataclass(frozen=True)
class Table:
    heading: str
    columns: list[Column]
    notes: list[str]


def choose_scale(cells: Cells) -> tuple[float, str]:
    means = [abs(cell.estimate.mean) for cell in cells.all if cell.sample]
    return choose_unit(cells.metric.name, max(means, default=0))


def make_tables(cells: Cells) -> list[Table]:
    tables = [_make_table(cells, heading, group) for heading, group in cells.split().items()]
    if fluid := [cell for cell in cells.all if cells.find_packet_level(cell)]:
        tables.append(_make_gap_table(cells, fluid))
    return tables


def _make_table(cells: Cells, heading: str, group: list[Cell]) -> Table:
    plan, metric = cells.plan, cells.metric
    axes = [SCHEDULER]
    if along := plan.along:
        order = list(plan.layout.axes[along])
        group = sorted(group, key=lambda cell: order.index(cell.point[along]))
        axes.insert(0, along)
    columns = [Column(axis, [cell.point[axis] for cell in group]) for axis in axes]
    if len({cell.transport for cell in group}) > 1:
        columns.append(Column("transport", [name_transport(cell.transport) for cell in group]))
    columns.append(Column("n", [str(len(cell.sample)) for cell in group], True))
    columns.append(Column("mean", [_format_mean(cells, cell) for cell in group], True))

    contrasts = [cells.compare_reference(cell) for cell in group]
    if any(contrasts):
        columns += _make_change_columns(f"{plan.reference} against it", contrasts)
        if len(plan.layout.seeds) > 1:
            verdicts = [cells.judge(each) if each else "" for each in contrasts]
            columns.append(Column(f"{plan.reference} is", verdicts))
    words = plan.paper.describe(metric.name)
    if not words:
        columns.append(Column("paper", [_format_paper(cells, cell) for cell in group]))
    if any(cell.flags for cell in group):
        columns.append(Column("runs", [cell.flags for cell in group]))

    notes = [f"Paper: {words}"] if words else []
    notes += [PARTIAL] if any(cell.partial for cell in group) else []
    return Table(f"{metric.label}, {heading} ({metric.better} is better)", columns, notes)


def _make_gap_table(cells: Cells, fluid: list[Cell]) -> Table:
    axes = [axis for axis in cells.plan.layout.axes if axis != TRANSPORT]
    packets = list(filter(None, map(cells.find_packet_level, fluid)))
    columns = [Column(axis, [cell.point[axis] for cell in fluid]) for axis in axes]
    for name, group in [("packet level", packets), ("fluid", fluid)]:
        columns.append(Column(name, [_format_mean(cells, cell) for cell in group], True))
    columns += _make_change_columns("gap", [cells.find_gap(cell) for cell in fluid])
    notes = [PARTIAL] if any(cell.partial for cell in packets + fluid) else []
    return Table(f"{cells.metric.label}, fluid against packet level", columns, notes)


def _make_change_columns(name: str, contrasts: list[Contrast | None]) -> list[Column]:
    changes = [_format_change(each) if each else "" for each in contrasts]
    intervals = [_format_interval(each) if each else "" for each in contrasts]
    columns = [Column(name, changes, True)]
    return [*columns, Column("95% interval", intervals, True)] if any(intervals) else columns


def _format_mean(cells: Cells, cell: Cell) -> str:
    scale, unit = choose_scale(cells)
    text = format_estimate(cell.estimate.mean / scale, cell.estimate.high / scale, unit)
    text = mark_bound(text, cell.is_lower_bound)
    return f"{text} *" if cell.partial else text


def _format_change(contrast: Contrast) -> str:
    text = "-" if math.isnan(contrast.change.mean) else f"{contrast.change.mean:+.1%}"
    return f"{text} *" if contrast.partial else text


def _format_interval(contrast: Contrast) -> str:
    _, low, high = contrast.change
    if math.isnan(low):
        return ""
    return "unbounded" if math.isinf(low) else f"{low:+.1%} to {high:+.1%}"


def _format_paper(cells: Cells, cell: Cell) -> str:
    if cell.paper is None:
        return NOT_AVAILABLE
    if cell.paper.span is None or not cells.metric.is_time:
        return cell.paper.text
    scale, unit = choose_scale(cells)
    return "-".join(f"{end / scale:,.10g}" for end in dict.fromkeys(cell.paper.span)) + unit
