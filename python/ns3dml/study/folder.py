# SPDX-License-Identifier: GPL-2.0-only
"""Writes a comparison's folder, which one sweep at a time may hold."""

import contextlib
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ..core.comparison import DESCRIPTION_FILE, RUN_COLUMNS, RUNS_FILE
from ..core.description import FORMAT_VERSION
from ..core.files import begins_like, locked, set_aside, staged, write_whole
from ..core.metrics import METRICS
from ..core.tables import format_csv
from ..errors import Error
from ..report.folder import retire_report
from .grid import Grid, Run
from .store import RUNS_FOLDER

_BEGINNINGS = {
    DESCRIPTION_FILE: r'\{\s*"format_version": \d+,\s*"scenario":',
    RUNS_FILE: r'"setting",.*"seed","status","directory","error",',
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
    present = [name for name in _BEGINNINGS if (folder / name).exists()]
    # One that is intact shows that the other is only damaged.
    if present and not any(begins_like(folder / name, _BEGINNINGS[name]) for name in present):
        foreign = folder / present[0]
        raise Error(f"'{foreign}' is not from a comparison; move it, or use another folder")
    with locked(folder / RUNS_FOLDER / ".lock", f"another sweep is writing to '{folder}'"):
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
        "set": grid.fixed,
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
    def list_cells(run: Run) -> list[object]:
        row = rows.get(run, Row())
        state = [run.seed, row.status, row.directory, " ".join(row.error.split())]
        return [run.setting.label, *run.setting.values, *state, *map(row.metrics.get, METRICS)]

    return format_csv(["setting", *grid.vary, *RUN_COLUMNS, *METRICS], map(list_cells, grid.runs))
