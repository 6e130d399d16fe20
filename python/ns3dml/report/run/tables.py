# SPDX-License-Identifier: GPL-2.0-only
"""A run's tables, checked against each other."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np
import numpy.typing as npt
import pandas as pd

from ...core.results import JOB_STATUSES, TEXT_COLUMNS, Results, find_transport
from ...core.tables import read_chunks
from ...errors import Error

# For each file, the columns that the page needs. Those with a question mark may be empty.
_COLUMNS = {
    "jobs": "name status model sync arrival_s iterations bytes_sent workers servers restarts "
    "iterations_skipped unsettled start_s? finish_s? jct_s? mean_iteration_s? jct_error_s? "
    "tokens_per_s? mfu?",
    "communication": "job kind bytes time_s exposed_s",
    "traffic": "src dst bytes",
    "flows": "kind bytes start_s fct_s? slowdown? ideal_fct_s?",
    "iterations": "job count start_s duration_s compute_s skipped",
    "decisions": "job decision hosts server_hosts time_s",
    "links": "from to rate_bps bytes peak_queue_bytes ecn_marks pfc_pauses drops mean_rate_bps?",
    "congestion": "start_s end_s peak_queue_bytes ecn_marks pfc_pauses drops",
    "queue": "from to time_s link priority bytes peak_bytes",
    "rate": "time_s connection stripe src dst rate_bps",
}
# Version 0.1.0 did not write them.
_LATER_COLUMNS = {"ideal_fct_s", "mean_rate_bps", "tokens_per_s", "mfu"}


def damaged(path: Path, cause: str) -> Error:
    return Error(f"'{path}' is damaged: {cause}")


def read_checked(directory: Path, stem: str) -> Iterator[pd.DataFrame]:
    """In chunks, so that memory need not grow with the file."""
    path = directory / f"{stem}.csv"
    may_be_empty = {name.rstrip("?"): name.endswith("?") for name in _COLUMNS[stem].split()}
    for chunk in read_chunks(path, TEXT_COLUMNS):
        if missing := may_be_empty.keys() - {*chunk.columns, *_LATER_COLUMNS}:
            raise damaged(path, f"it has no column '{min(missing)}'")
        chunk = chunk.reindex(columns=list(may_be_empty))
        for name in sorted(may_be_empty.keys() - TEXT_COLUMNS):
            chunk[name] = chunk[name].astype(float)
            values = chunk[name].dropna() if may_be_empty[name] else chunk[name]
            if not (np.isfinite(values) & (values >= 0)).all():
                raise damaged(path, f"a cell of '{name}' is empty or out of range")
        yield chunk
    with path.open("rb") as file:
        file.seek(-1, os.SEEK_END)
        if file.read(1) != b"\n":
            raise damaged(path, "its last line is cut off")


class Run:
    def __init__(self, results: Results) -> None:
        self.results = results
        self.directory = results.directory
        self.end = self.number("simulated_s")

    def path(self, stem: str) -> Path:
        return self.directory / f"{stem}.csv"

    def read(self, stem: str) -> pd.DataFrame:
        return pd.concat(read_checked(self.directory, stem))

    def number(self, key: str) -> float:
        value = self.results.summary.get(key)
        if not isinstance(value, int | float) or not 0 <= value < np.inf:
            raise damaged(self.directory / "summary.json", f"'{key}' is missing or out of range")
        return value

    def optional_number(self, key: str) -> float:
        value = self.results.summary.get(key)
        return value if isinstance(value, int | float) else np.nan

    @cached_property
    def begin(self) -> float:
        """Where time axes start: at 0, unless much of the run passed before any work came."""
        first = min(
            self.jobs["arrival_s"].to_numpy().min(initial=np.inf),
            self.flows["start_s"].to_numpy().min(initial=np.inf),
        )
        return float(first) if self.end / 4 < first < self.end else 0.0

    @cached_property
    def jobs(self) -> pd.DataFrame:
        jobs = self.read("jobs")
        expected = {status: self.number(f"jobs_{status}") for status in JOB_STATUSES}
        found = {status: (jobs["status"] == status).sum() for status in JOB_STATUSES}
        if found != expected or len(jobs) != sum(expected.values()) or not jobs["name"].is_unique:
            raise damaged(self.path("jobs"), "its jobs are not those that summary.json counts")
        if (jobs["status"].eq("finished") != (jobs["finish_s"] + jobs["jct_s"]).notna()).any():
            raise damaged(self.path("jobs"), "a job's times do not fit its status")
        return jobs

    @cached_property
    def flows(self) -> pd.DataFrame:
        return self.read("flows")

    @cached_property
    def decisions(self) -> pd.DataFrame:
        """With `job` as a row of `jobs`."""
        decisions = self.read("decisions")
        decisions["job"] = self.job_rows(decisions["job"], "decisions")
        placed = decisions.loc[decisions["decision"] == "place", "job"].nunique()
        rejected = (decisions["decision"] == "reject").sum()
        if (placed, rejected) != (self.jobs["start_s"].count(), self.number("jobs_rejected")):
            raise damaged(self.path("decisions"), "it does not cover the jobs of jobs.csv")
        return decisions

    @cached_property
    def links(self) -> pd.DataFrame:
        """With `utilization` from `begin` to `end`, so that an idle lead-in does not dilute it."""
        links = self.read("links")
        capacity = links["mean_rate_bps"].fillna(links["rate_bps"]) / 8 * (self.end - self.begin)
        links["utilization"] = (links["bytes"] / capacity).fillna(0).clip(upper=1)
        if sorted(links["from"]) != sorted(links["to"]):
            raise damaged(self.path("links"), "a link has only one direction")
        self.require_totals(links, "links")
        return links

    @cached_property
    def is_fluid(self) -> bool:
        scenario = self.directory / "scenario.yaml"
        return (
            scenario.exists() and find_transport(scenario.read_text("utf-8", "replace")) == "fluid"
        )

    @cached_property
    def _names(self) -> pd.Index[str]:
        return self.jobs.set_index("name").index

    def job_rows(self, names: pd.Series[str], stem: str) -> npt.NDArray[np.intp]:
        rows = self._names.get_indexer(pd.Index(names))
        if (rows < 0).any():
            raise damaged(self.path(stem), "it names a job that jobs.csv does not have")
        return rows

    def require_totals(self, table: pd.DataFrame, stem: str) -> None:
        for key in ["ecn_marks", "pfc_pauses", "drops"]:
            if table[key].sum() != self.number(key):
                raise damaged(self.path(stem), f"its '{key}' do not add up to summary.json's")
