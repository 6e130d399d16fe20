# SPDX-License-Identifier: GPL-2.0-only
"""The page of one run."""

from __future__ import annotations

import pandas as pd

from ...core.durations import job_times
from ...core.results import Results
from ..content import MOST_TABLE_ROWS, Column, Page, Section, Table, sentences
from ..units import MISSING, PERCENT, count_of, format_number, format_size, format_time, mark_bound
from .completion import completion_section
from .congestion import congestion_section
from .iteration_scan import IterationScan
from .iterations import iteration_section
from .parallelism import parallelism_section
from .placement import placement_section
from .spans import find_restarts, find_spans, split_restarts, time_without_hosts
from .tables import Run
from .timeline import timeline_section
from .topology import topology_section


def build_run_page(results: Results) -> Page:
    run = Run(results)
    try:
        spans = find_spans(run)
        waits = time_without_hosts(run, spans)
        scan = IterationScan(run, find_restarts(spans))
        sections = [
            timeline_section(run, split_restarts(spans, scan.resumed)),
            completion_section(run, waits),
            iteration_section(run, scan),
            placement_section(run, spans),
            parallelism_section(run),
            topology_section(run),
            congestion_section(run, scan),
            _job_section(run, waits),
        ]
        return Page(
            f"Run {run.directory.resolve().name}",
            _alerts(run),
            _facts(run),
            [section for section in sections if section],
        )
    finally:
        # Also after an error, since files of two runs look damaged.
        results.description.require_unchanged()


def _alerts(run: Run) -> list[str]:
    summary = run.results.summary
    alerts = []
    if summary.get("outcome") != "finished":
        left = summary.get("unfinished") or summary.get("outcome")
        alerts.append(f"The run did not finish: {left}")
    if missing := len(run.jobs) - run.number("jobs_finished"):
        alerts.append(
            f"Of {count_of(len(run.jobs), 'job')}, {missing:,} did not finish: "
            f"{run.number('jobs_rejected'):,} rejected and {run.number('jobs_unfinished'):,} "
            "unfinished. Completion times leave out the rejected, and count the unfinished with "
            "their time so far."
        )
    return alerts


def _facts(run: Run) -> dict[str, str]:
    summary, jobs = run.results.summary, run.jobs
    facts = {"Outcome": str(summary.get("outcome")), "Simulated time": format_time(run.end)}
    facts["Makespan"] = format_time(run.optional_number("makespan_s"))
    if not jobs.empty:
        facts["Jobs finished"] = f"{jobs['jct_s'].count():,} of {len(jobs):,}"
        times, is_bound = job_times(jobs, run.end), run.number("jobs_unfinished") > 0
        facts["Mean completion time"] = mark_bound(format_time(times.mean()), is_bound)
        facts["Median completion time"] = mark_bound(format_time(times.median()), is_bound)
    if not run.flows.empty:
        facts["Flows finished"] = f"{run.flows['fct_s'].count():,} of {len(run.flows):,}"
    if summary.get("total_utility") is not None:
        facts["Total utility"] = format_number(run.optional_number("total_utility"))
    if summary.get("deadlines_missed"):
        facts["Deadlines missed"] = format_number(run.optional_number("deadlines_missed"))
    facts |= _fast_forward_facts(jobs)
    if run.is_fluid:
        facts["Transport"] = "fluid, without packets"
    else:
        names = {"data_packets": "Data packets", "ecn_marks": "ECN marks"}
        names |= {"pfc_pauses": "PFC pauses", "drops": "Drops", "retransmissions": "Resent"}
        names |= {"trims": "Trims"} if summary.get("trims") else {}
        has_skipped = jobs["iterations_skipped"].any() or summary.get("packets_skipped")
        suffix = ", simulated only" if has_skipped else ""
        facts |= {name + suffix: format_number(run.number(key)) for key, name in names.items()}
    facts["Seed"] = str(summary.get("seed"))
    facts["Versions"] = f"dml {summary.get('dml_version')}, ns-{summary.get('ns3_version')}"
    return facts


def _fast_forward_facts(jobs: pd.DataFrame) -> dict[str, str]:
    facts = {}
    if skipped := jobs["iterations_skipped"].sum():
        total = jobs["iterations"].sum()
        facts["Iterations fast-forwarded"] = (
            f"{skipped:,.0f} of {total:,.0f} ({PERCENT.format(skipped / total)})"
        )
    if (worst := (jobs["jct_error_s"] / jobs["jct_s"]).max()) > 0 or skipped:
        facts["Largest estimated error of a completion time"] = PERCENT.format(worst)
    if unsettled := jobs["unsettled"].sum():
        facts["Jobs that never settled"] = format_number(unsettled)
    return facts


def _job_section(run: Run, waits: pd.Series[float]) -> Section:
    if run.jobs.empty:
        return Section("Jobs", ["The scenario has no jobs."])
    jobs = run.jobs.assign(waited=waits)
    is_cut = len(jobs) > MOST_TABLE_ROWS
    if is_cut:
        by_time = jobs.sort_values("jct_s", ascending=False, na_position="first", kind="stable")
        jobs = by_time.head(MOST_TABLE_ROWS)
    columns = {
        "Job": jobs["name"],
        "Status": jobs["status"].mask(jobs["arrival_s"] > run.end, "not arrived"),
        "Model": jobs["model"],
        "Sync": jobs["sync"],
        "Workers": jobs["workers"].map(format_number),
        "Servers": jobs["servers"].map(format_number).mask(jobs["servers"] == 0, MISSING),
        "Arrival": jobs["arrival_s"].map(format_time),
        "Waited": jobs["waited"].map(format_time),
        "Completion": jobs["jct_s"].map(format_time),
        "Iterations": jobs["iterations"].map(format_number),
        "Mean iteration": jobs["mean_iteration_s"].map(format_time),
        "Sent": jobs["bytes_sent"].map(format_size),
    }
    if run.jobs["restarts"].any():
        columns["Restarts"] = jobs["restarts"].map(format_number)
    if run.jobs["iterations_skipped"].any():
        columns["Skipped"] = jobs["iterations_skipped"].map(format_number)
        columns["Estimated error"] = jobs["jct_error_s"].map(format_time)
    caption = sentences(
        is_cut
        and f"Only {len(jobs):,} of {len(run.jobs):,} jobs: first those that did not finish, then "
        "those that took longest.",
        "Workers and servers are as submitted. Waited includes the time after pre-emptions. "
        "jobs.csv has every job, column and digit.",
    )
    texts = ("Job", "Status", "Model", "Sync")
    table = [Column(name, list(cells), name not in texts) for name, cells in columns.items()]
    return Section("Jobs", tables=[Table(caption, table)])
