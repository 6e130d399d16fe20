# SPDX-License-Identifier: GPL-2.0-only
"""How long jobs and flows took, by their rows in the result files.

What is unfinished counts with its time until the run's `end`, so every mean and percentile of these
is a lower bound. Leaving it out would flatter a run that finishes only its shortest work.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


def job_times(jobs: pd.DataFrame, end: float) -> pd.Series[float]:
    """Without rejected jobs."""
    jobs = jobs[jobs["status"] != "rejected"]
    return jobs["jct_s"].fillna((end - jobs["arrival_s"]).clip(lower=0))


def job_waits(jobs: pd.DataFrame, end: float) -> pd.Series[float]:
    jobs = jobs[jobs["status"] != "rejected"]
    return (jobs["start_s"].fillna(end) - jobs["arrival_s"]).clip(lower=0)


def flow_times(flows: pd.DataFrame, end: float) -> pd.Series[float]:
    """Without endless flows, which have no completion to wait for."""
    flows = flows[flows["kind"] != "endless"]
    return flows["fct_s"].fillna((end - flows["start_s"]).clip(lower=0))


def flow_slowdowns(flows: pd.DataFrame, end: float) -> pd.Series[float]:
    """0 if it is unfinished and has no ideal time: it has not started, or is of version 0.1.0."""
    times = flow_times(flows, end)
    flows = flows.reindex(index=times.index, columns=["slowdown", "ideal_fct_s"])
    return flows["slowdown"].fillna(times / flows["ideal_fct_s"].clip(lower=1e-9)).fillna(0)
