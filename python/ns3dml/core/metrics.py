# SPDX-License-Identifier: GPL-2.0-only
"""The numbers that stand for one run in a comparison."""

import math

import pandas as pd

from .durations import flow_slowdowns, flow_times, job_times, job_waits
from .results import Results

JOB_METRICS = ("mean_jct_s", "p95_jct_s", "p99_jct_s", "mean_wait_s")
FLOW_METRICS = ("mean_fct_s", "mean_slowdown", "p99_slowdown")
# Of simulated packets only.
_FIRST_PACKET_METRICS = ("data_packets", "drops", "ecn_marks", "pfc_pauses", "retransmissions")
PACKET_METRICS = (*_FIRST_PACKET_METRICS, "trims")
METRICS = (
    *JOB_METRICS,
    "makespan_s",
    "jobs_finished",
    "jobs_rejected",
    "jobs_unfinished",
    "total_utility",
    "deadlines_missed",
    *FLOW_METRICS,
    "flows_finished",
    "flows_unfinished",
    *_FIRST_PACKET_METRICS,
    "iterations_simulated",
    "iterations_skipped",
    "simulated_s",
    "cpu_s",
    "mean_iteration_s",
    "flows_endless",
    "packets_skipped",
    "mean_jct_error_s",
    "trims",
)


def _percentile(values: "pd.Series[float]", percent: int) -> float:
    """By nearest rank, so that it is a value that occurred."""
    if values.empty:
        return math.nan
    return float(values.sort_values().iloc[math.ceil(len(values) * percent / 100) - 1])


def measure(results: Results) -> dict[str, float | None]:
    """Each of METRICS; None where the run has no such value."""
    jobs, flows, end = results.jobs, results.flows, results.summary["simulated_s"]
    times, slowdowns = job_times(jobs, end), flow_slowdowns(flows, end)
    iterating = jobs[jobs["iterations"] > 0]
    values = results.summary | {
        "p95_jct_s": round(_percentile(times, 95), 9),
        "p99_jct_s": round(_percentile(times, 99), 9),
        "mean_wait_s": round(float(job_waits(jobs, end).mean()), 9),
        "mean_iteration_s": round(float(iterating["mean_iteration_s"].mean()), 9),
        "mean_fct_s": round(float(flow_times(flows, end).mean()), 9),
        "mean_slowdown": float(slowdowns.mean()),
        "p99_slowdown": _percentile(slowdowns, 99),
        "flows_finished": int(flows["finish_s"].notna().sum()),
        "flows_unfinished": int(flows["finish_s"].isna().sum()),
        "packets_skipped": results.summary.get("packets_skipped", 0),
        "trims": results.summary.get("trims", 0),
        "mean_jct_error_s": round(float(jobs["jct_error_s"].mean()), 9),
        "flows_endless": int((flows["kind"] == "endless").sum()),
    }
    return {name: None if pd.isna(values[name]) else values[name] for name in METRICS}
