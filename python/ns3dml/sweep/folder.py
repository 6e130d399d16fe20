# SPDX-License-Identifier: GPL-2.0-only
"""Writes a comparison's folder, which one sweep at a time may hold."""

import contextlib
import csv
import fcntl
import io
import json
import os
import re
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import Error
from ..report.folder import retire_report
from ..tables import protect
from .comparison import DESCRIPTION_FILE, FORMAT_VERSION, RUN_COLUMNS, RUNS_FILE
from .files import set_aside, staged, write_whole
from .grid import Grid, Run
from .metrics import METRICS
from .store import RUNS_FOLDER

_BEGINNINGS = {
    DESCRIPTION_FILE: re.compile(rb'\{\s*"format_version": \d+,\s*"scenario":'),
    RUNS_FILE: re.compile(rb'"setting",.*"seed","status","directory","error",'),
}


@dataclass(frozen=True)
class Row:
    status: str = "pending"
    directory: str = ""
    error: str = ""
    metrics: Mapping[str, float | None] = field(default_factory=dict)


@contextlib.contextmanager
def create(folder: Path) -> Iterator[None]:
    """Makes the folder, and takes it away again if nothing is put there."""
    new = [path for path in [folder, *folder.parents] if not path.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            for path in new:
                path.rmdir()


@contextlib.contextmanager
def hold(folder: Path) -> Iterator[Path]:
    """Locks the folder, and gives a scratch folder on its file system."""
    _refuse_foreign_files(folder)
    (folder / RUNS_FOLDER).mkdir(parents=True, exist_ok=True)
    with (folder / RUNS_FOLDER / ".lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Error(f"another sweep is writing to '{folder}'") from None
        scratch = folder / RUNS_FOLDER / ".partial"
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir(exist_ok=True)
        try:
            yield scratch
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def keep_other_comparison(folder: Path, scenario: Path | None) -> Path | None:
    """Sets aside one that is, or may be, of another scenario file. Returns where it went."""
    try:
        earlier = dict(json.loads((folder / DESCRIPTION_FILE).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None
    if earlier.get("scenario_file") == _locate(scenario, folder):
        return None
    # The hidden ones are this sweep's lock and scratch folder.
    runs = (folder / RUNS_FOLDER).glob("[!.]*")
    own = [folder / name for name in (DESCRIPTION_FILE, RUNS_FILE, "report")]
    return set_aside(folder, [*own, *runs])


def _locate(scenario: Path | None, folder: Path) -> str:
    """Relative, so that the two can move together."""
    return os.path.relpath(scenario.resolve(), folder.resolve()) if scenario else ""


def write_comparison(
    folder: Path, grid: Grid, rows: Mapping[Run, Row], scenario: Path | None = None
) -> None:
    """The description goes first and comes back last, so it never describes another table."""
    description = {
        "format_version": FORMAT_VERSION,
        "scenario": grid.name,
        "set": grid.all_fixed,
        "vary": grid.vary,
        "seeds": grid.seeds,
        "scenario_file": _locate(scenario, folder),
    }
    files = {
        folder / RUNS_FILE: _format_runs(grid, rows),
        folder / DESCRIPTION_FILE: json.dumps(description, indent=2) + "\n",
    }
    with staged(files):
        (folder / DESCRIPTION_FILE).unlink(missing_ok=True)
        retire_report(folder)


def write_runs(folder: Path, grid: Grid, rows: Mapping[Run, Row]) -> None:
    write_whole(folder / RUNS_FILE, _format_runs(grid, rows))


def _format_runs(grid: Grid, rows: Mapping[Run, Row]) -> str:
    text = io.StringIO()
    # Some spreadsheets also split at a semicolon outside quotes.
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["setting", *grid.vary, *RUN_COLUMNS, *METRICS])
    for run in grid.runs:
        row = rows.get(run, Row())
        writer.writerow(
            [
                *map(protect, [run.setting.label, *run.setting.values]),
                run.seed,
                *map(protect, [row.status, row.directory, " ".join(row.error.split())]),
                *map(row.metrics.get, METRICS),
            ]
        )
    return text.getvalue()


def _refuse_foreign_files(folder: Path) -> None:
    present = [name for name in _BEGINNINGS if (folder / name).exists()]
    # One that is intact shows that the other is only damaged.
    if present and not any(_begins_like_ours(folder / name) for name in present):
        raise Error(
            f"'{folder / present[0]}' is not from a comparison; move it, or use another folder"
        )


def _begins_like_ours(path: Path) -> bool:
    with path.open("rb") as stream:
        return _BEGINNINGS[path.name].match(stream.read(65536)) is not None
