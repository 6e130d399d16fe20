# SPDX-License-Identifier: GPL-2.0-only
"""One pass over iterations.csv, in memory that does not grow with its rows."""

from __future__ import annotations

import numpy as np
import pandas as pd

from ..series import Floats, mean_active
from .tables import Run, damaged, read_checked

MOST_TRACKED_JOBS = 10
TRACK_INTERVALS = 1000
_STEPS_PER_DECADE = 1000
_SKIP_INTERVALS = 1000

_MERGE = {"start": "min", "end": "max", "duration_s": "sum", "count": "sum", "rows": "sum"}
_MERGE |= {"shortest": "min", "longest": "max"}


class IterationScan:
    """A skipped stretch counts as `count` iterations, each of the stretch's mean length."""

    def __init__(self, run: Run, restarts: pd.DataFrame) -> None:
        self._run = run
        self._restarts = restarts[["job", "start"]].sort_values("start", kind="stable")
        # For each restart, when the first iteration after it began.
        self.resumed: pd.Series[float] = pd.Series(np.nan, restarts.index, dtype=float)
        self.has_tracks = (run.jobs["iterations"] > 0).sum() <= MOST_TRACKED_JOBS
        # Sums for each row of jobs.csv.
        self.totals = pd.DataFrame(0.0, run.jobs.index, ["count", "duration_s", "compute_s"])
        # Indexed by job, `skipped` and interval of the job's life.
        self.tracks = pd.DataFrame()
        self.skip_edges = np.linspace(0, run.end, _SKIP_INTERVALS + 1)
        self.is_skipping = np.zeros(_SKIP_INTERVALS, bool)
        self._counts_by_step: pd.Series[float] = pd.Series(dtype=float)
        for chunk in read_checked(run.directory, "iterations"):
            self._add(chunk[chunk["count"] > 0])
        if not np.allclose(self.totals["count"], run.jobs["iterations"], rtol=1e-12):
            raise damaged(run.path("iterations"), "it does not hold the iterations of jobs.csv")

    def histogram(self) -> tuple[Floats, Floats]:
        """Iteration times, rounded by at most 0.12%, and how many iterations took each."""
        steps = self._counts_by_step.index.to_numpy(float)
        return 10 ** (steps / _STEPS_PER_DECADE), self._counts_by_step.to_numpy()

    def _add(self, chunk: pd.DataFrame) -> None:
        if chunk.empty:
            return
        rows = chunk.assign(
            job=self._run.job_rows(chunk["job"], "iterations"),
            start=chunk["start_s"],
            end=chunk["start_s"] + chunk["duration_s"],
            each=chunk["duration_s"] / chunk["count"],
        )
        for column in self.totals.columns:
            self.totals[column] += np.bincount(rows["job"], rows[column], len(self.totals))
        skipped = rows[rows["skipped"] == 1]
        if not skipped.empty:
            starts, ends = skipped["start"].to_numpy(), skipped["end"].to_numpy()
            self.is_skipping |= mean_active(starts, ends, self.skip_edges)[0] > 0
        if not self._restarts.empty:
            self._note_resumptions(rows)
        if self.has_tracks:
            self._add_to_tracks(rows)
        else:
            steps = (np.log10(rows["each"].to_numpy().clip(min=1e-9)) * _STEPS_PER_DECADE).round()
            counts = rows["count"].groupby(steps).sum()
            self._counts_by_step = self._counts_by_step.add(counts, fill_value=0)

    def _note_resumptions(self, rows: pd.DataFrame) -> None:
        starts = rows[["job", "start"]].sort_values("start")
        restarts = self._restarts.assign(restart=self._restarts.index)
        matched = pd.merge_asof(starts, restarts, on="start", by="job").dropna()
        first = matched["start"].groupby(matched["restart"].astype(int)).min()
        self.resumed = self.resumed.fillna(first)

    def _add_to_tracks(self, rows: pd.DataFrame) -> None:
        jobs = self._run.jobs
        first = jobs["start_s"].to_numpy()[rows["job"]]
        life = jobs["finish_s"].fillna(self._run.end).to_numpy()[rows["job"]] - first
        interval = ((rows["start"] - first) / life.clip(min=1e-9) * TRACK_INTERVALS) // 1
        pieces = rows.assign(interval=interval, rows=1, shortest=rows["each"], longest=rows["each"])
        merged = pieces.groupby(["job", "skipped", "interval"]).agg(_MERGE)
        if not self.tracks.empty:
            merged = pd.concat([self.tracks, merged]).groupby(level=[0, 1, 2]).agg(_MERGE)
        self.tracks = merged
