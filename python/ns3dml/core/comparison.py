# SPDX-License-Identifier: GPL-2.0-only
"""A comparison's files, as pandas tables. Reading them needs no simulator."""

import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from ..errors import Error
from .description import Description
from .files import StrPath
from .metrics import FLOW_METRICS, JOB_METRICS, METRICS, measure
from .results import Results
from .samples import Sample
from .tables import read_table

DESCRIPTION_FILE = "comparison.json"
RUNS_FILE = "runs.csv"
RUN_COLUMNS = ("seed", "status", "directory", "error")
# Version 0.1.0 did not write them.
_LATER_METRICS = {"flows_endless", "packets_skipped", "mean_jct_error_s", "trims"}

Baseline = str | Mapping[str, object] | None


class Comparison:
    """The comparison in a folder.

    `runs` has a row for each run. Its `setting` column and those of the varied `keys` are text.
    """

    def __init__(self, directory: StrPath) -> None:
        self.directory = Path(directory).absolute()
        self._description = Description(self.directory / DESCRIPTION_FILE, "comparison", "sweep")
        match self._description.keys:
            case {"scenario": str(name), "vary": dict(values), "seeds": list(seeds)}:
                self.name: str = name
                self.values: dict[str, list[str]] = values
                self.seeds: list[int] = seeds
            case _:
                raise Error(f"'{self.directory / DESCRIPTION_FILE}' does not describe a sweep")
        self.keys = list(self.values)
        self.runs = self._read_runs()
        self._description.require_unchanged()
        self.metrics = [name for name in METRICS if self.runs[name].notna().any()]

    def __repr__(self) -> str:
        return f"<Comparison: {len(self.runs)} runs, in '{self.directory}'>"

    def summary(self, metric: str = "mean_jct_s", baseline: Baseline = None) -> pd.DataFrame:
        """A row for each setting: the mean over seeds, and the difference paired by seed.

        By default a setting is compared with the first value of the first key that has several,
        at its own values of the others. `baseline` is another value of that key, {key: value}
        for any keys, or one `setting` for all. `caveat` says what the mean leaves out.

        If work is unfinished its times are lower bounds, and no difference is given.
        """
        if metric not in METRICS:
            raise Error(f"unknown metric '{metric}'; there are {', '.join(self.metrics)}")
        fixed = self._baseline_values(baseline)
        samples = {
            tuple(runs[key].iloc[0] for key in self.keys): Sample(runs, metric)
            for _, runs in self.runs.groupby("setting", sort=False)
        }
        rows = []
        for values, sample in samples.items():
            point = dict(zip(self.keys, values, strict=True))
            base = samples[tuple((point | fixed).values())]
            contrast = sample.set_against(base)
            rows.append(
                {
                    **point,
                    "setting": sample.runs["setting"].iloc[0],
                    "n": len(sample.by_seed),
                    **sample.estimate._asdict(),
                    "baseline": base.runs["setting"].iloc[0],
                    "pairs": contrast.pairs,
                    **contrast.difference.name_columns("difference"),
                    "change": contrast.change.mean,
                    "caveat": sample.describe_caveats(),
                    "is_lower_bound": sample.is_lower_bound,
                }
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
        self._description.require_unchanged()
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

    def _read_runs(self) -> pd.DataFrame:
        path = self.directory / RUNS_FILE
        runs = read_table(path, {"setting", *self.keys, *RUN_COLUMNS} - {"seed"})
        expected = len(self.seeds) * math.prod(map(len, self.values.values()))
        columns = {"setting", *self.keys, *RUN_COLUMNS, *METRICS} - _LATER_METRICS
        if not columns <= set(runs) or len(runs) != expected:
            raise Error(f"'{path}' does not hold the {expected} runs of {DESCRIPTION_FILE}")
        if "flows_endless" not in runs:
            self._count_unfinished_work(runs)
        if "packets_skipped" not in runs:
            runs["packets_skipped"] = runs["iterations_skipped"].where(lambda count: count == 0)
        if "trims" not in runs:
            runs["trims"] = runs["drops"] * 0
        if "mean_jct_error_s" not in runs:
            runs["mean_jct_error_s"] = runs["mean_jct_s"] * 0.0
            self._measure_again(runs, runs["iterations_skipped"] > 0, ["mean_jct_error_s"])
        return runs

    def _count_unfinished_work(self, runs: pd.DataFrame) -> None:
        """Version 0.1.0 wrote the times of finished jobs and flows only."""
        names = [*JOB_METRICS, *FLOW_METRICS, "flows_endless"]
        runs["flows_endless"] = runs["flows_unfinished"] * 0
        self._measure_again(runs, runs["jobs_unfinished"] + runs["flows_unfinished"] > 0, names)

    def _measure_again(self, runs: pd.DataFrame, rows: "pd.Series[bool]", names: list[str]) -> None:
        runs[names] = runs[names].astype(float)
        for row in runs.index[rows]:
            folder = self.directory / runs["directory"][row]
            # Without the run's folder there is no telling.
            values = measure(Results(folder)) if folder.exists() else {}
            for name in names:
                runs.loc[row, name] = math.nan if values.get(name) is None else values[name]
