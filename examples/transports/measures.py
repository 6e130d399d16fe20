# SPDX-License-Identifier: GPL-2.0-only
"""Iteration times while all the jobs share the fabric."""

from ns3dml import Results


def _find_shared_iteration(results: Results, job: str) -> float | None:
    rows = results.iterations[results.iterations["job"] == job]
    shared = rows[rows["start_s"] + rows["duration_s"] <= results.jobs["finish_s"].min() + 1e-9]
    return float(shared["duration_s"].sum() / shared["count"].sum()) if len(shared) else None


def dense_iteration_s(results: Results) -> float | None:
    return _find_shared_iteration(results, "dense")


def experts_iteration_s(results: Results) -> float | None:
    return _find_shared_iteration(results, "experts")


def servers_iteration_s(results: Results) -> float | None:
    return _find_shared_iteration(results, "servers")
