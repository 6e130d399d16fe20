# SPDX-License-Identifier: GPL-2.0-only
"""Runs a scenario with real training behind one of its jobs."""

import math
from dataclasses import dataclass
from typing import Any

import pandas as pd
import torch

from ..core.files import StrPath
from ..core.results import Results
from ..core.scenario import Scenario
from ..errors import Error
from .error_feedback import VALUE_BYTES, ErrorFeedback
from .task import Task

_SPARSE = {"topk": "TopK", "flash": "Flash"}


@dataclass(frozen=True)
class History:
    """`epochs` has `epoch`, `time_s`, and the `loss` and `accuracy` on the test data."""

    epochs: pd.DataFrame
    model: torch.nn.Module
    results: Results


def train(
    scenario: Scenario, task: Task, job: str | None = None, output: StrPath | None = None
) -> History:
    """`job` is a name under `jobs`, by default the first. The scenario's seed is the training's."""
    with scenario.start(output) as simulation:
        resolved = simulation.resolved
        keys = next((it for it in resolved.get("jobs", []) if job in (None, it["name"])), None)
        if keys is None:
            raise Error(f"the scenario's `jobs` has no job{'' if job is None else f' {job!r}'}")
        source = ErrorFeedback(task, _find_entry_bytes(keys, resolved), simulation.view.seed)
        trained = simulation.attach(keys["name"], source)
        if trained.gradient_bytes != (size := VALUE_BYTES * len(source.parameters)):
            raise Error(
                f"the model's gradient has {size} bytes, and job '{trained.name}' has "
                f"{trained.gradient_bytes}; give it model: {{gradient: {size}, compute: ...}}"
            )
        if trained.iterations_per_epoch == 0:
            raise Error(f"job '{trained.name}' needs `epochs` and `iterations_per_epoch`")
        staleness = int(keys["staleness"]) if trained.sync == "ps" else math.inf
        source.prepare(trained.workers, trained.iterations, trained.iterations_per_epoch, staleness)
        results = simulation.run()
    if results.jobs.set_index("name").loc[trained.name, "restarts"] != 0:
        raise Error("a job that really trains cannot be pre-empted, resized or moved")
    times = results.epochs.loc[results.epochs["job"] == trained.name, "end_s"]
    rows = [(n + 1, time, *source.epochs[n]) for n, time in enumerate(times)]
    epochs = pd.DataFrame(rows, columns=["epoch", "time_s", "loss", "accuracy"])
    return History(epochs, source.get_model(), results)


def _find_entry_bytes(job: dict[str, Any], resolved: dict[str, Any]) -> int:
    keys = job.get("compression", "none")
    keys = keys if isinstance(keys, dict) else {"kind": keys}
    if keys["kind"] == "none":
        return VALUE_BYTES
    attributes = resolved["attributes"]
    value_bytes = keys.get("value_bytes", attributes["ns3::dml::Compressor::ValueBytes"])
    if keys["kind"] not in _SPARSE or value_bytes.rstrip("B ") != str(VALUE_BYTES):
        raise Error("real training takes the compression none, topk or flash, of 4-byte values")
    usual = attributes[f"ns3::dml::{_SPARSE[keys['kind']]}::IndexBytes"]
    return VALUE_BYTES + int(keys.get("index_bytes", usual).rstrip("B "))
