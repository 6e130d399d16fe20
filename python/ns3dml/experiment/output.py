# SPDX-License-Identifier: GPL-2.0-only
"""The files of an experiment, beside those of its comparisons."""

import csv
import io
import math
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ..errors import Error
from ..sweep.files import Files, staged, write_whole
from ..sweep.intervals import Estimate
from ..sweep.metrics import METRICS
from ..tables import protect
from .cells import Cell, Cells
from .curves import list_points, render_curves
from .metric import TRAINED_METRICS
from .outcome import Outcome
from .paper import NOT_AVAILABLE
from .plan import Plan
from .summary import MARK

SUMMARY_FILE = "summary.md"
_OVERTAKEN = (
    "> **A later call in this folder has not finished.** These tables are from the call before it,"
    " and the runs beside them may be newer.\n\n"
)
_MEASURES_FILE = "measures.csv"
_CSV_BEGINNING = '"sweep","mode",'
_PLOT_SUFFIXES = (".png", ".pdf")
CURVES = {quantity: f"{quantity}-by-time" for quantity in TRAINED_METRICS}
_NO_ESTIMATE = Estimate(math.nan, math.nan, math.nan)

Row = list[tuple[str, object]]


def refuse_foreign_files(output: Path, plans: Sequence[Plan]) -> None:
    foreign = [] if _begins_with(output / SUMMARY_FILE, MARK) else [output / SUMMARY_FILE]
    for plan in plans:
        names = [metric.name for metric in plan.metrics]
        names += CURVES.values() if plan.training else []
        for table, plots in _list_tables(output / plan.name, names).items():
            # A plot of ours looks like anyone's, so its table vouches for it.
            if not _begins_with(table, _CSV_BEGINNING):
                foreign += [table, *plots]
    for path in filter(os.path.lexists, foreign):
        raise Error(f"'{path}' is not from an experiment; move it, or use another folder")


def mark_as_overtaken(output: Path) -> None:
    """The earlier summary stays while its runs are replaced, and must not pass for theirs."""
    summary = output / SUMMARY_FILE
    heading = (MARK + _OVERTAKEN).encode()
    if not _begins_with(summary, MARK + _OVERTAKEN):
        write_whole(summary, summary.read_bytes().replace(MARK.encode(), heading, 1))


def replace_files(output: Path, plans: Sequence[Plan], files: Files) -> None:
    """Puts `files` in the place of the summary, and of these sweeps' tables and plots."""
    refuse_foreign_files(output, plans)
    earlier = [path for plan in plans for path in _find_earlier_files(output / plan.name)]
    with staged(files):
        for path in [output / SUMMARY_FILE, *earlier]:
            path.unlink(missing_ok=True)


def make_metric_files(folder: Path, cells: Cells, mode: str, plots: dict[str, bytes]) -> Files:
    table = _format_csv(cells.plan, mode, (_describe(cells, cell) for cell in cells.all))
    return _name_files(folder, cells.metric.name, table, plots)


def make_curve_files(outcome: Outcome, quantity: str, mode: str, notice: str) -> Files:
    table = _format_csv(outcome.plan, mode, list_points(outcome, quantity))
    plots = render_curves(outcome, quantity, notice)
    return _name_files(outcome.folder, CURVES[quantity], table, plots)


def make_measure_files(outcome: Outcome, mode: str) -> Files:
    own = [metric.name for metric in outcome.plan.metrics if metric.is_own]
    if not own:
        return {}
    runs = outcome.runs[[*outcome.grid.vary, "seed", "status", *own]].to_dict("records")
    rows = ([(str(name), value) for name, value in run.items()] for run in runs)
    return {outcome.folder / _MEASURES_FILE: _format_csv(outcome.plan, mode, rows)}


def _name_files(folder: Path, name: str, table: str, plots: dict[str, bytes]) -> Files:
    contents: dict[str, str | bytes] = {"csv": table, **plots}
    return {folder / f"{name}.{suffix}": content for suffix, content in contents.items()}


def _list_tables(folder: Path, names: Iterable[str]) -> dict[Path, list[Path]]:
    """Each with its plots."""
    tables = [folder / f"{name}.csv" for name in names]
    plotted = {table: [table.with_suffix(it) for it in _PLOT_SUFFIXES] for table in tables}
    return plotted | {folder / _MEASURES_FILE: []}


def _find_earlier_files(folder: Path) -> Iterator[Path]:
    """Only under names that this command gives, since a user's copy begins as ours does."""
    names = [*METRICS, *CURVES.values()]
    if _begins_with(folder / _MEASURES_FILE, _CSV_BEGINNING):
        with (folder / _MEASURES_FILE).open(encoding="utf-8", errors="replace") as stream:
            own = stream.readline().rpartition('"status",')[2]
        names += filter(str.isidentifier, own.strip().replace('"', "").split(","))
    for table, plots in _list_tables(folder, names).items():
        if _begins_with(table, _CSV_BEGINNING):
            yield from [*plots, table]


def _describe(cells: Cells, cell: Cell) -> Row:
    contrast, gap = cells.compare_reference(cell), cells.find_gap(cell)
    paper = cell.paper.text if cell.paper else cells.plan.paper.describe(cells.metric.name)
    return [
        *cell.point.items(),
        ("transport", cell.transport),
        ("n", len(cell.sample)),
        *zip(["mean", "low", "high"], cell.estimate, strict=True),
        ("reference", cells.plan.reference),
        ("pairs", contrast.pairs if contrast else None),
        *_spread("difference", contrast.difference if contrast else _NO_ESTIMATE),
        *_spread("change", contrast.change if contrast else _NO_ESTIMATE),
        *_spread("gap", gap.change if gap else _NO_ESTIMATE),
        ("paper", paper or NOT_AVAILABLE),
        ("partial", int(cell.partial)),
        ("caveat", cell.flags),
        ("is_lower_bound", int(cell.is_lower_bound)),
    ]


def _spread(name: str, estimate: Estimate) -> Row:
    return list(zip([name, f"{name}_low", f"{name}_high"], estimate, strict=True))


def _format_csv(plan: Plan, mode: str, rows: Iterable[Row]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    for index, row in enumerate(rows):
        row = [("sweep", plan.name), ("mode", mode), *row]
        if index == 0:
            writer.writerow(protect(name) for name in _tell_apart([name for name, _ in row], plan))
        writer.writerow(_prepare(value) for _, value in row)
    return text.getvalue()


def _tell_apart(names: list[str], plan: Plan) -> list[str]:
    """An axis may be named `transport` or `n`, as one of our columns is."""
    axes = range(2, 2 + len(plan.layout.axes))
    return [
        f"vary.{name}" if index in axes and names.count(name) > 1 else name
        for index, name in enumerate(names)
    ]


def _prepare(value: object) -> object:
    if isinstance(value, str):
        return protect(value)
    return None if isinstance(value, float) and math.isnan(value) else value


def _begins_with(path: Path, text: str) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return stream.read(len(text)) == text.encode()
