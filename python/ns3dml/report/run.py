# SPDX-License-Identifier: GPL-2.0-only
"""A run's tables, checked against each other."""

from __future__ import annotations

import re
from functools import cached_property
from pathlib import Path

import numpy as np
import numpy.typing as npt
import pandas as pd

from ..errors import Error
from ..results import JOB_STATUSES, Results
from .inputs import damaged, read_whole


class Run:
    def __init__(self, results: Results) -> None:
        self.results = results
        self.directory = results.directory
        self.end = self.number("simulated_s")

    def path(self, stem: str) -> Path:
        return self.directory / f"{stem}.csv"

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
        jobs = read_whole(self.directory, "jobs")
        expected = {status: self.number(f"jobs_{status}") for status in JOB_STATUSES}
        found = {status: (jobs["status"] == status).sum() for status in JOB_STATUSES}
        if found != expected or len(jobs) != sum(expected.values()) or not jobs["name"].is_unique:
            raise damaged(self.path("jobs"), "its jobs are not those that summary.json counts")
        if (jobs["status"].eq("finished") != (jobs["finish_s"] + jobs["jct_s"]).notna()).any():
            raise damaged(self.path("jobs"), "a job's times do not fit its status")
        return jobs

    @cached_property
    def flows(self) -> pd.DataFrame:
        return read_whole(self.directory, "flows")

    @cached_property
    def decisions(self) -> pd.DataFrame:
        """With `job` as a row of `jobs`."""
        decisions = read_whole(self.directory, "decisions")
        decisions["job"] = self.job_rows(decisions["job"], "decisions")
        placed = decisions.loc[decisions["decision"] == "place", "job"].nunique()
        rejected = (decisions["decision"] == "reject").sum()
        if (placed, rejected) != (self.jobs["start_s"].count(), self.number("jobs_rejected")):
            raise damaged(self.path("decisions"), "it does not cover the jobs of jobs.csv")
        return decisions

    @cached_property
    def links(self) -> pd.DataFrame:
        """With `utilization` from `begin` to `end`, so that an idle lead-in does not dilute it."""
        links = read_whole(self.directory, "links")
        capacity = links["mean_rate_bps"].fillna(links["rate_bps"]) / 8 * (self.end - self.begin)
        links["utilization"] = (links["bytes"] / capacity).fillna(0).clip(upper=1)
        if sorted(links["from"]) != sorted(links["to"]):
            raise damaged(self.path("links"), "a link has only one direction")
        self.require_totals(links, "links")
        return links

    @cached_property
    def is_fluid(self) -> bool:
        try:
            scenario = (self.directory / "scenario.yaml").read_text("utf-8", "replace")
        except OSError:
            return False
        return re.search(r"^ +transport: \"?fluid\b", scenario, re.MULTILINE) is not None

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

    def require_unchanged(self) -> None:
        if Results(self.directory).summary != self.results.summary:
            raise Error(f"another run has replaced the results in '{self.directory}'")
