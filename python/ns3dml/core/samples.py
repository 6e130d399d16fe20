# SPDX-License-Identifier: GPL-2.0-only
"""A metric over seeds: its mean with a confidence interval, and what that leaves out."""

from __future__ import annotations

import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd
from scipy.special import stdtrit

from .metrics import FLOW_METRICS, JOB_METRICS, PACKET_METRICS

CONFIDENCE = 0.95
# A stuck run ends early, so its times and counts would flatter its setting.
COUNTED = ("finished", "stopped")


class Estimate(NamedTuple):
    mean: float = math.nan
    low: float = math.nan
    high: float = math.nan

    def name_columns(self, name: str) -> dict[str, float]:
        return {name: self.mean, f"{name}_low": self.low, f"{name}_high": self.high}

    def widen(self, error: float) -> Estimate:
        """By an independent error that all seeds may share."""
        if error == 0:
            return self
        below, above = (math.hypot(end - self.mean, error) for end in (self.low, self.high))
        return Estimate(self.mean, self.mean - below, self.mean + above)


class Contrast(NamedTuple):
    """A sample minus its base, over the seeds that count on both sides."""

    pairs: int
    difference: Estimate
    change: Estimate


class Sample:
    """One metric in the rows of runs.csv that belong to one setting."""

    def __init__(self, runs: pd.DataFrame, metric: str) -> None:
        self.runs, self.metric = runs, metric
        self._counted = counted = runs[runs["status"].isin(COUNTED)]
        self.by_seed = self._get_by_seed(metric)
        self._skipping_error = self._find_skipping_error()
        self.estimate = estimate_mean(list(self.by_seed.values())).widen(self._skipping_error)
        #: Whether the mean counts work that is unfinished, with its time so far.
        self.is_lower_bound = bool(
            (counted["flows_unfinished"] > counted["flows_endless"]).any()
            if metric in FLOW_METRICS
            else metric in JOB_METRICS and (counted["jobs_unfinished"] > 0).any()
        )

    def set_against(self, base: Sample) -> Contrast:
        seeds = [seed for seed in self.by_seed if seed in base.by_seed]
        seeds = seeds if self._can_rank(base) else []
        ours, theirs = ([sample.by_seed[seed] for seed in seeds] for sample in (self, base))
        difference = estimate_mean([a - b for a, b in zip(ours, theirs, strict=True)])
        error = 0 if base is self else math.hypot(self._skipping_error, base._skipping_error)
        share = error / abs(statistics.mean(theirs)) if error and any(theirs) else 0
        change = estimate_change(ours, theirs).widen(share)
        return Contrast(len(seeds), difference.widen(error), change)

    def count_caveats(self) -> dict[str, int]:
        status, counted = self.runs["status"], self._counted
        # Endless traffic leaves flows unfinished in every run, which says nothing about the jobs.
        cut_short = (counted["status"] == "stopped") & (counted["jobs_unfinished"] == 0)
        affected = counted if self.metric in FLOW_METRICS else counted[cut_short]
        skipping = count_skipping(counted) if self.metric in PACKET_METRICS else 0
        return {
            "failed": (status == "failed").sum(),
            "stuck": (status == "stuck").sum(),
            "not run": (status == "pending").sum(),
            "without a value": counted[self.metric].isna().sum(),
            "with unfinished jobs": (counted["jobs_unfinished"] > 0).sum(),
            "with rejected jobs": (counted["jobs_rejected"] > 0).sum(),
            "without their skipped packets": skipping,
            "with unfinished flows": (affected["flows_unfinished"] > 0).sum(),
        }

    def describe_caveats(self) -> str:
        return ", ".join(f"{count} {what}" for what, count in self.count_caveats().items() if count)

    def _get_by_seed(self, metric: str) -> dict[int, float]:
        known = self._counted[self._counted[metric].notna()]
        return dict(zip(known["seed"], map(float, known[metric]), strict=True))

    def _find_skipping_error(self) -> float:
        """Fast-forward estimates it for JCTs. Other times of jobs get the same relative error."""
        error = float(self._counted["mean_jct_error_s"].astype(float).mean())
        if not error > 0 or self.metric not in (*JOB_METRICS, "makespan_s", "mean_iteration_s"):
            return 0
        times, values = (self._counted[name].astype(float) for name in ("mean_jct_s", self.metric))
        return float(error / times.mean() * values.mean())

    def _can_rank(self, base: Sample) -> bool:
        """Not by lower bounds, nor by the times of what is left after different rejections."""
        ours, theirs = self._get_by_seed("jobs_rejected"), base._get_by_seed("jobs_rejected")
        rejects_alike = all(theirs.get(seed, count) == count for seed, count in ours.items())
        is_bound = self.is_lower_bound or base.is_lower_bound
        return not is_bound and (rejects_alike or self.metric not in JOB_METRICS)


def count_skipping(runs: pd.DataFrame) -> int:
    """The runs in which fast-forward skipped iterations or packets."""
    return int((runs.filter(["iterations_skipped", "packets_skipped"]) > 0).any(axis=1).sum())


def estimate_mean(sample: Sequence[float]) -> Estimate:
    """Student's t interval. One value has no interval, and none has no mean."""
    if len(sample) < 2:
        return Estimate(*sample)
    # These are exact, so equal values give an interval of no width.
    mean, deviation = statistics.mean(sample), statistics.stdev(sample)
    margin = _find_quantile(len(sample)) * deviation / math.sqrt(len(sample))
    return Estimate(mean, mean - margin, mean + margin)


def estimate_change(sample: Sequence[float], base: Sequence[float]) -> Estimate:
    """The mean of paired differences over the size of the base's mean, with Fieller's interval.

    It allows for the error of the base's mean, and is infinite if that mean could be zero.
    """
    centre = statistics.mean(base) if base else 0
    if centre == 0:
        return Estimate()
    shares = [value / centre for value in base]
    differences = [(a - b) / abs(centre) for a, b in zip(sample, base, strict=True)]
    change = statistics.mean(differences)
    if len(base) < 2:
        return Estimate(change)
    # The limits are change + x, where x * x = weight * variance(residual - x * share).
    residuals = [d - change * share for d, share in zip(differences, shares, strict=True)]
    weight = _find_quantile(len(base)) ** 2 / len(base)
    square = 1 - weight * statistics.variance(shares)
    if square <= 0:
        return Estimate(change, -math.inf, math.inf)
    shift = -weight * statistics.covariance(residuals, shares) / square
    margin = math.sqrt(shift**2 + weight * statistics.variance(residuals) / square)
    return Estimate(change, change + shift - margin, change + shift + margin)


def _find_quantile(count: int) -> float:
    return float(stdtrit(count - 1, (1 + CONFIDENCE) / 2))
