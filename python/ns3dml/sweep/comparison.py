# SPDX-License-Identifier: GPL-2.0-only
"""A comparison's files, as pandas tables. Reading them needs no simulator."""

from __future__ import annotations

import json
import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from ..errors import Error
from ..results import Results, read_stamp
from ..tables import read_table
from .intervals import estimate_mean
from .metrics import FLOW_METRICS, JOB_METRICS, METRICS, PACKET_METRICS, measure

FORMAT_VERSION = 1
DESCRIPTION_FILE = "comparison.json"
RUNS_FILE = "runs.csv"
RUN_COLUMNS = ("seed", "status", "directory", "error")

# A stuck run ends early, so its times and counts would flatter its setting.
COUNTED = ("finished", "stopped")

Baseline = str | Mapping[str, object] | None


class Comparison:
    """The comparison in a folder.

    `runs` has a row for each run. Its `setting` column and those of the varied `keys` are text.
    """

    def __init__(self, directory: str | os.PathLike[str]) -> None:
        self.directory = Path(directory).absolute()
        self._stamp = self._read_stamp()
        description = self._read_description()
        self.name: str = description["scenario"]
        self.values: dict[str, list[str]] = description["vary"]
        self.keys: list[str] = list(self.values)
        self.seeds: list[int] = description["seeds"]
        self.runs: pd.DataFrame = self._read_runs()
        self._check_stamp()
        self.metrics: list[str] = [
            name for name in METRICS if name in self.runs and self.runs[name].notna().any()
        ]

    def __repr__(self) -> str:
        return f"<Comparison: {len(self.runs)} runs, in '{self.directory}'>"

    def summary(self, metric: str = "mean_jct_s", baseline: Baseline = None) -> pd.DataFrame:
        """A row for each setting: the mean over seeds, and the difference paired by seed.

        By default a setting is compared with the first value of the first key that has several,
        at its own values of the others. `baseline` is another value of that key, {key: value}
        for any keys, or one `setting` for all. `caveat` says what the mean leaves out.

        If work is unfinished its times are lower bounds, and no difference is given.
        """
        if metric not in METRICS or metric not in self.runs:
            raise Error(f"unknown metric '{metric}'; there are {', '.join(self.metrics)}")
        fixed = self._baseline_values(baseline)
        groups = {
            tuple(runs[key].iloc[0] for key in self.keys): runs
            for _, runs in self.runs.groupby("setting", sort=False)
        }
        rows = []
        for values, runs in groups.items():
            point = dict(zip(self.keys, values, strict=True))
            reference = groups[tuple((point | fixed).values())]
            sample = get_by_seed(runs, metric)
            is_ranked = can_rank(runs, reference, metric)
            rows.append(
                point
                | {"setting": runs["setting"].iloc[0], "n": len(sample)}
                | estimate_mean(list(sample.values()))._asdict()
                | {"baseline": reference["setting"].iloc[0]}
                | _pair(sample, get_by_seed(reference, metric) if is_ranked else {})
                | {"caveat": describe_caveats(runs, metric)}
                | {"is_lower_bound": is_lower_bound(runs, metric)}
            )
        return pd.DataFrame(rows)

    def results(self, row: Any) -> Results:
        """The results of a row of `runs`, given as the row or as its index."""
        if pd.api.types.is_integer(row):
            if row not in self.runs.index:
                raise Error(f"there is no run {row}; they are 0 to {len(self.runs) - 1}")
            row = self.runs.loc[row]
        run = row._asdict() if isinstance(row, tuple) and hasattr(row, "_asdict") else row
        if not run["directory"]:
            raise Error(f"{run['setting']}, seed {run['seed']} has no results: {run['status']}")
        self._check_stamp()
        return Results(self.directory / run["directory"])

    def _baseline_values(self, baseline: Baseline) -> dict[str, str]:
        first = ([key for key in self.keys if len(self.values[key]) > 1] or self.keys)[:1]
        if baseline is None:
            return {key: self.values[key][0] for key in first}
        if not isinstance(baseline, Mapping):
            named = self.runs[self.runs["setting"] == baseline]
            if not named.empty:
                return {key: named[key].iloc[0] for key in self.keys}
            baseline = {first[0] if first else "setting": baseline}
        fixed = {
            key: value if isinstance(value, str) else json.dumps(value)
            for key, value in baseline.items()
        }
        for key, value in fixed.items():
            if value not in self.values.get(key, []):
                raise Error(f"the baseline {key}={value} is not among the settings")
        return fixed

    def _read_stamp(self) -> tuple[int, int] | None:
        """Every sweep writes a new description before it replaces any run."""
        return read_stamp(self.directory / DESCRIPTION_FILE)

    def _check_stamp(self) -> None:
        if self._read_stamp() != self._stamp:
            raise Error(f"another sweep has replaced the comparison in '{self.directory}'")

    def _read_description(self) -> dict[str, Any]:
        path = self.directory / DESCRIPTION_FILE
        if self._stamp is None:
            raise Error(f"'{self.directory}' holds no comparison: {DESCRIPTION_FILE} is missing")
        try:
            description = json.loads(path.read_bytes())
        except (OSError, ValueError) as error:
            raise Error(f"cannot read '{path}': {error}") from error
        match description:
            case {"format_version": int(version)} if version > FORMAT_VERSION:
                raise Error(f"'{path}' is from a later release of dml; upgrade to read it")
            case {"format_version": int(), "scenario": str(), "vary": dict(), "seeds": list()}:
                return dict(description)
        raise Error(f"'{path}' does not describe a comparison")

    def _read_runs(self) -> pd.DataFrame:
        path = self.directory / RUNS_FILE
        runs = read_table(path, {"setting", *self.keys, *RUN_COLUMNS} - {"seed"})
        expected = len(self.seeds) * math.prod(map(len, self.values.values()))
        if not {"setting", *self.keys, *RUN_COLUMNS} <= set(runs) or len(runs) != expected:
            raise Error(f"'{path}' does not hold the {expected} runs of {DESCRIPTION_FILE}")
        # Earlier releases did not write it.
        if "mean_iteration_s" not in runs:
            runs["mean_iteration_s"] = math.nan
        if "flows_endless" not in runs:
            self._count_unfinished_work(runs)
        return runs

    def _count_unfinished_work(self, runs: pd.DataFrame) -> None:
        """Version 0.1.0 wrote the times of finished jobs and flows only."""
        names = [*JOB_METRICS, *FLOW_METRICS, "flows_endless"]
        if not {*names[:-1], "jobs_unfinished", "flows_unfinished"} <= set(runs):
            raise Error(f"'{self.directory / RUNS_FILE}' lacks columns of a comparison")
        runs["flows_endless"] = runs["flows_unfinished"] * 0
        runs[names] = runs[names].astype(float)
        for row in runs.index[runs["jobs_unfinished"] + runs["flows_unfinished"] > 0]:
            folder = self.directory / runs["directory"][row]
            # Without the run's folder there is no telling what its unfinished work had taken.
            values = measure(Results(folder)) if folder.exists() else {}
            for name in names:
                runs.loc[row, name] = math.nan if values.get(name) is None else values[name]


def get_by_seed(runs: pd.DataFrame, metric: str) -> dict[int, float]:
    counted = runs[runs["status"].isin(COUNTED) & runs[metric].notna()]
    return dict(zip(counted["seed"], map(float, counted[metric]), strict=True))


def is_lower_bound(runs: pd.DataFrame, metric: str) -> bool:
    """Whether the mean counts work that is unfinished, with its time so far."""
    counted = runs[runs["status"].isin(COUNTED)]
    if metric in FLOW_METRICS:
        return bool((counted["flows_unfinished"] > counted["flows_endless"]).any())
    return metric in JOB_METRICS and bool((counted["jobs_unfinished"] > 0).any())


def can_rank(runs: pd.DataFrame, reference: pd.DataFrame, metric: str) -> bool:
    """Not by lower bounds, nor by the times of what is left after different rejections."""
    if is_lower_bound(runs, metric) or is_lower_bound(reference, metric):
        return False
    ours, theirs = get_by_seed(runs, "jobs_rejected"), get_by_seed(reference, "jobs_rejected")
    return metric not in JOB_METRICS or all(theirs.get(seed, n) == n for seed, n in ours.items())


def _pair(sample: dict[int, float], reference: dict[int, float]) -> dict[str, float]:
    seeds = [seed for seed in sample if seed in reference]
    difference = estimate_mean([sample[seed] - reference[seed] for seed in seeds])
    scale = abs(estimate_mean([reference[seed] for seed in seeds]).mean)
    return {
        "pairs": len(seeds),
        "difference": difference.mean,
        "difference_low": difference.low,
        "difference_high": difference.high,
        "change": difference.mean / scale if scale else math.nan,
    }


def describe_caveats(runs: pd.DataFrame, metric: str) -> str:
    counted = runs[runs["status"].isin(COUNTED)]
    counts = {
        "failed": (runs["status"] == "failed").sum(),
        "stuck": (runs["status"] == "stuck").sum(),
        "not run": (runs["status"] == "pending").sum(),
        "without a value": counted[metric].isna().sum(),
        "with unfinished jobs": (counted["jobs_unfinished"] > 0).sum(),
        "with rejected jobs": (counted["jobs_rejected"] > 0).sum(),
    }
    if metric in PACKET_METRICS:
        counts["without skipped iterations' packets"] = (counted["iterations_skipped"] > 0).sum()
    # Endless traffic leaves flows unfinished in every run, which says nothing about the jobs.
    cut_short = (counted["status"] == "stopped") & (counted["jobs_unfinished"] == 0)
    affected = counted if metric in FLOW_METRICS else counted[cut_short]
    counts["with unfinished flows"] = (affected["flows_unfinished"] > 0).sum()
    return ", ".join(f"{count} {what}" for what, count in counts.items() if count)
