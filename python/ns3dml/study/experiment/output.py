# SPDX-License-Identifier: GPL-2.0-only
"""Puts an experiment's files in a folder that may also hold earlier ones, and the user's."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ...core.files import Files, begins_like, staged, write_whole
from ...core.metrics import METRICS
from ...errors import Error
from .metric import TRAINED_METRICS
from .plan import Plan
from .summary import MARK

SUMMARY_FILE = "summary.md"
_OVERTAKEN = (
    "> **A later call in this folder has not finished.** These tables are from the call before it,"
    " and the runs beside them may be newer.\n\n"
)
MEASURES_FILE = "measures.csv"
_CSV_BEGINNING = '"sweep","mode",'
_PLOT_SUFFIXES = (".png", ".pdf")
CURVES = {quantity: f"{quantity}-by-time" for quantity in TRAINED_METRICS}


def refuse_foreign_files(output: Path, plans: Sequence[Plan]) -> None:
    foreign = [] if begins_like(output / SUMMARY_FILE, re.escape(MARK)) else [output / SUMMARY_FILE]
    for plan in plans:
        names = [metric.name for metric in plan.metrics]
        names += CURVES.values() if plan.training else []
        for table, plots in _list_tables(output / plan.name, names).items():
            # A plot of ours looks like anyone's, so its table vouches for it.
            if not begins_like(table, _CSV_BEGINNING):
                foreign += [table, *plots]
    for path in filter(os.path.lexists, foreign):
        raise Error(f"'{path}' is not from an experiment; move it, or use another folder")


def mark_as_overtaken(output: Path) -> None:
    """The earlier summary stays while its runs are replaced, and must not pass for theirs."""
    summary = output / SUMMARY_FILE
    heading = (MARK + _OVERTAKEN).encode()
    if not begins_like(summary, re.escape(MARK + _OVERTAKEN)):
        write_whole(summary, summary.read_bytes().replace(MARK.encode(), heading, 1))


def replace_files(output: Path, plans: Sequence[Plan], files: Files) -> None:
    """Puts `files` in the place of the summary, and of these sweeps' tables and plots."""
    refuse_foreign_files(output, plans)
    earlier = [path for plan in plans for path in _find_earlier_files(output / plan.name)]
    with staged(files):
        for path in [output / SUMMARY_FILE, *earlier]:
            path.unlink(missing_ok=True)


def _list_tables(folder: Path, names: Iterable[str]) -> dict[Path, list[Path]]:
    """Each with its plots."""
    tables = [folder / f"{name}.csv" for name in names]
    plotted = {table: [table.with_suffix(it) for it in _PLOT_SUFFIXES] for table in tables}
    return plotted | {folder / MEASURES_FILE: []}


def _find_earlier_files(folder: Path) -> Iterator[Path]:
    """Only under names that this command gives, since a user's copy begins as ours does."""
    names = [*METRICS, *CURVES.values()]
    if begins_like(folder / MEASURES_FILE, _CSV_BEGINNING):
        with (folder / MEASURES_FILE).open(encoding="utf-8", errors="replace") as stream:
            own = stream.readline().rpartition('"status",')[2]
        names += filter(str.isidentifier, own.strip().replace('"', "").split(","))
    for table, plots in _list_tables(folder, names).items():
        if begins_like(table, _CSV_BEGINNING):
            yield from [*plots, table]
