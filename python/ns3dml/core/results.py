# SPDX-License-Identifier: GPL-2.0-only
"""A run's result files, as pandas tables."""

from __future__ import annotations

import os
import re
import shutil
import tempfile
import weakref
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import Error
from .description import Description
from .durations import job_times
from .files import StrPath, list_files

if TYPE_CHECKING:
    import pandas as pd

JOB_STATUSES = ("finished", "rejected", "unfinished")
TEXT_COLUMNS = {"name", "status", "model", "sync", "kind", "job", "decision", "recording"}
TEXT_COLUMNS |= {"hosts", "server_hosts", "shares", "from", "to"}


def find_transport(resolved_yaml: str) -> str:
    """Without the YAML reader, since reading results must not need the simulator."""
    match = re.search(r"^network:\n(?: .*\n)*?  transport: (\w+)", resolved_yaml, re.MULTILINE)
    return match[1] if match else ""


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

    def __init__(self, directory: StrPath) -> None:
        self.directory = Path(directory).absolute()
        self._temporary = directory if isinstance(directory, TemporaryFolder) else None
        self.description = Description(self.directory / "summary.json", "results", "run")
        self.summary = self.description.keys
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
    def communication(self) -> pd.DataFrame:
        return self.table("communication")

    @cached_property
    def traffic(self) -> pd.DataFrame:
        return self.table("traffic")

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

        table = read_table(self.directory / f"{name}.csv", TEXT_COLUMNS)
        self.description.require_unchanged()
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
