# SPDX-License-Identifier: GPL-2.0-only
"""A comparison's folder with chosen numbers, around real runs."""

import itertools
import json
import os

import pandas as pd

from ns3dml import Comparison
from ns3dml.core.metrics import METRICS
from ns3dml.core.tables import protect


def write_comparison(folder, vary, times, runs):
    """`times` has each setting's mean_jct_s by seed, None where it failed; `runs` its results."""
    seeds = list(range(1, len(times[0]) + 1))
    rows = []
    for values, sample, run in zip(itertools.product(*vary.values()), times, runs, strict=True):
        for seed, time in zip(seeds, sample, strict=True):
            row = dict.fromkeys(METRICS) | dict(zip(vary, map(protect, values), strict=True))
            row |= {"setting": protect(", ".join(values)), "seed": seed, "mean_jct_s": time}
            if time is None:
                row |= {"status": "failed", "directory": "", "error": "<b>out of memory</b>"}
            else:
                row |= {
                    "status": "finished",
                    "directory": os.path.relpath(run, folder),
                    "error": "",
                }
                row |= {"jobs_unfinished": 0, "jobs_rejected": 0, "iterations_skipped": 0}
                row |= {"jobs_finished": 4}
            rows.append(row)
    pd.DataFrame(rows).to_csv(folder / "runs.csv", index=False)
    description = {"format_version": 1, "scenario": "<i>s</i>", "vary": vary, "seeds": seeds}
    (folder / "comparison.json").write_text(json.dumps(description | {"set": []}))
    return Comparison(folder)
