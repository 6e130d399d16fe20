# SPDX-License-Identifier: GPL-2.0-only
"""Each job's life as spans of waiting, running and being pre-empted."""

from __future__ import annotations

import numpy as np
import pandas as pd

from .tables import Run

WAITING = "Waiting"
RUNNING = "Running"
PREEMPTED = "Pre-empted"
RESTARTING = "Restarting"

_STATE_AFTER = {"place": RUNNING, "preempt": PREEMPTED, "reject": "gone"}


def find_spans(run: Run) -> pd.DataFrame:
    """Columns `job`, `state`, `start`, `end`, and a running span's `hosts` and `server_hosts`.

    Each placement begins a span. A job that the run did not reach has none.
    """
    arrived = run.jobs[run.jobs["arrival_s"] <= run.end]
    changes = run.decisions[run.decisions["decision"].isin(list(_STATE_AFTER))]
    arrivals = {"job": arrived.index, "state": WAITING, "start": arrived["arrival_s"]}
    decided = changes[["job", "hosts", "server_hosts"]].assign(
        state=changes["decision"].map(_STATE_AFTER), start=changes["time_s"]
    )
    # A stable sort keeps the order of what happened in one instant.
    spans = pd.concat([pd.DataFrame(arrivals), decided]).sort_values("job", kind="stable")
    spans = spans.reset_index(drop=True)
    last_end = run.jobs["finish_s"].fillna(run.end).to_numpy()[spans["job"].to_numpy(np.intp)]
    next_start = spans.groupby("job")["start"].shift(-1)
    spans["end"] = np.where(next_start.isna(), last_end, next_start)
    return spans[spans["state"] != "gone"]


def find_restarts(spans: pd.DataFrame) -> pd.DataFrame:
    """The running spans that are not their job's first."""
    running = spans[spans["state"] == RUNNING]
    return running[running["job"].duplicated()]


def split_restarts(spans: pd.DataFrame, resumed: pd.Series[float]) -> pd.DataFrame:
    """Cuts each restart's span at the time when its job `resumed` training, or else at its end."""
    restarts = spans.loc[resumed.index]
    cut = resumed.fillna(restarts["end"]).clip(restarts["start"], restarts["end"])
    parts = [restarts.assign(state=RESTARTING, end=cut), restarts.assign(start=cut)]
    return pd.concat([spans.drop(resumed.index), *parts], ignore_index=True)


def time_without_hosts(run: Run, spans: pd.DataFrame) -> pd.Series[float]:
    """For each job, its wait before the start and after pre-emptions."""
    idle = spans[spans["state"] != RUNNING]
    return (idle["end"] - idle["start"]).groupby(idle["job"]).sum().reindex(run.jobs.index)
