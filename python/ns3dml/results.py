# SPDX-License-Identifier: GPL-2.0-only
"""A run's result files, as pandas tables."""

from __future__ import annotations

import json
import os
import shutil
import tempfile
import weakref
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .durations import job_times
from .errors import Error

if TYPE_CHECKING:
    import pandas as pd

FORMAT_VERSION = 1

JOB_STATUSES = ("finished", "rejected", "unfinished")
_TEXT_COLUMNS = {"name", "status", "model", "sync", "kind", "job", "decision", "recording"}
_TEXT_COLUMNS |= {"hosts", "server_hosts", "shares", "from", "to"}


def read_stamp(path: Path) -> tuple[int, int] | None:
    """It differs once the file has been replaced, and is None while there is none."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns


def list_files(folder: str | os.PathLike[str]) -> list[str]:
    """By their paths within the folder."""
    paths = Path(folder).rglob("*")
    return sorted(str(path.relative_to(folder)) for path in paths if path.is_file())


def _remove_folder(path: str, owner: int) -> None:
    # A forked child has a copy of the object, but does not own the files.
    if os.getpid() == owner:
        shutil.rmtree(path, ignore_errors=True)


class TemporaryFolder:
    """It goes with the object. Pickling takes its files along, as for a pool of processes."""

    def __init__(self, files: dict[str, bytes] | None = None) -> None:
        self._path = tempfile.mkdtemp(prefix="dml-")
        weakref.finalize(self, _remove_folder, self._path, os.getpid())
        for name, content in (files or {}).items():
            Path(self._path, name).parent.mkdir(parents=True, exist_ok=True)
            Path(self._path, name).write_bytes(content)

    def __fspath__(self) -> str:
        return self._path

    def __reduce__(self) -> tuple[type, tuple[dict[str, bytes]]]:
        files = {name: Path(self, name).read_bytes() for name in list_files(self)}
        return TemporaryFolder, (files,)


class Results:
    """The results in a folder. Each table is read when it is first used."""

    def __init__(self, directory: str | os.PathLike[str]) -> None:
        self.directory = Path(directory).absolute()
        self._temporary = directory if isinstance(directory, TemporaryFolder) else None
        self._stamp = self._read_stamp()
        if self._stamp is None:
            raise Error(
                f"'{os.fspath(directory)}' holds no complete results: summary.json is missing"
            )
        self.summary: dict[str, Any] = self._read_summary()
        if "mean_jct_is_lower_bound" not in self.summary:
            self._count_unfinished_jobs()

    def __reduce__(self) -> str | tuple[Any, ...]:
        return (Results, (self._temporary,)) if self._temporary else super().__reduce__()

    @property
    def is_temporary(self) -> bool:
        """Whether the files go with this object."""
        return self._temporary is not None

    def __repr__(self) -> str:
        return f"<Results: {self.summary.get('outcome')}, in '{self.directory}'>"

    @cached_property
    def jobs(self) -> pd.DataFrame:
        return self.table("jobs")

    @cached_property
    def flows(self) -> pd.DataFrame:
        return self.table("flows")

    @cached_property
    def iterations(self) -> pd.DataFrame:
        return self.table("iterations")

    @cached_property
    def epochs(self) -> pd.DataFrame:
        return self.table("epochs")

    @cached_property
    def decisions(self) -> pd.DataFrame:
        return self.table("decisions")

    @cached_property
    def links(self) -> pd.DataFrame:
        return self.table("links")

    @cached_property
    def congestion(self) -> pd.DataFrame:
        return self.table("congestion")

    def has(self, name: str) -> bool:
        return (self.directory / f"{name}.csv").is_file()

    def table(self, name: str) -> pd.DataFrame:
        """Reads any table by its file's stem, such as the recording `queue`."""
        # Here, since importing pandas takes longer than many a run.
        from .tables import read_table

        table = read_table(self.directory / f"{name}.csv", _TEXT_COLUMNS)
        if self._read_stamp() != self._stamp:
            raise Error(f"another run has replaced the results in '{self.directory}'")
        if name == "jobs":
            counts = [self.summary.get(f"jobs_{status}", 0) for status in JOB_STATUSES]
            if len(table) != sum(counts):
                raise Error(
                    f"jobs.csv in '{self.directory}' has not the summary's {sum(counts)} rows"
                )
        return table

    def _count_unfinished_jobs(self) -> None:
        """Version 0.1.0 wrote the mean of the finished jobs only."""
        is_bound = self.summary["mean_jct_is_lower_bound"] = bool(
            self.summary.get("jobs_unfinished")
        )
        if is_bound:
            times = job_times(self.table("jobs"), self.summary["simulated_s"])
            self.summary["mean_jct_s"] = round(float(times.mean()), 9)

    def _read_stamp(self) -> tuple[int, int] | None:
        """Every run writes a new summary, and writes it last."""
        return read_stamp(self.directory / "summary.json")

    def _read_summary(self) -> dict[str, Any]:
        path = self.directory / "summary.json"
        try:
            summary = json.loads(path.read_bytes())
        except (OSError, ValueError) as error:
            raise Error(f"cannot read '{path}': {error}") from error
        if not isinstance(summary, dict) or not isinstance(summary.get("format_version"), int):
            raise Error(f"'{path}' is not the summary of a run")
        if summary["format_version"] > FORMAT_VERSION:
            raise Error(f"'{path}' is from a later release of dml; upgrade to read it")
        return summary
