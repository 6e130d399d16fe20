# SPDX-License-Identifier: GPL-2.0-only
"""A sweep's real trainings: one for each run whose first job sends other bytes, kept on disk."""

import importlib.metadata
import json
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from ... import learning
from ...core.document import read_document
from ...core.files import hash_file, hash_text, write_whole, writing
from ...core.results import Results
from ...core.scenario import Scenario
from .user_code import call_apart

_FOLDER = "trainings"

# Each epoch's `time_s`, `loss` and `accuracy`, which is a percentage.
Curve = list[dict[str, float]]


def train_runs(code: Path, runs: Sequence[Path], folder: Path, jobs: int) -> list[Curve | str]:
    """For each run's folder, its curve or why there is none."""
    sources = [*code.parent.glob("*.py"), *Path(learning.__file__).parent.glob("*.py")]
    version = [importlib.metadata.version("torch"), code.name, *sorted(map(hash_file, sources))]
    files = [folder / _FOLDER / f"{_identify(run, version)}.json" for run in runs]
    missing = {file: run for file, run in zip(files, runs, strict=True) if _read(file) is None}
    failures = {}
    calls = [(run,) for run in missing.values()]
    for index, answer in call_apart(_train, code, calls, jobs, "trainings"):
        file = list(missing)[index]
        if isinstance(answer, str):
            failures[file] = answer
        else:
            with writing("a training", file.parent):
                file.parent.mkdir(exist_ok=True)
                write_whole(file, json.dumps(answer))
    return [
        failures.get(file) or _add_times(file, run) for file, run in zip(files, runs, strict=True)
    ]


def _read(file: Path) -> Any:
    try:
        return json.loads(file.read_bytes())
    except (OSError, ValueError):
        return None


def _read_scenario(run: Path) -> Any:
    return read_document(run / "scenario.yaml").as_plain()


def _identify(run: Path, version: Sequence[str]) -> str:
    """A synchronous job whose sizes are fixed learns the same, however congested the network."""
    scenario = _read_scenario(run)
    job = (scenario.get("jobs") or [{}])[0]
    compression = job.get("compression", "none")
    kind = compression["kind"] if isinstance(compression, dict) else compression
    is_fixed = kind in ("none", "topk") and (job.get("sync"), job.get("staleness")) == ("ps", "0")
    if is_fixed and Results(run).summary["outcome"] == "finished":
        scenario = [job, scenario["seed"], scenario["attributes"]]
    return hash_text(json.dumps([scenario, version], sort_keys=True))


def _add_times(file: Path, run: Path) -> Curve:
    epochs = Results(run).epochs
    times = epochs.loc[epochs["job"] == _read_scenario(run)["jobs"][0]["name"], "end_s"]
    return [
        {"time_s": time, "loss": loss, "accuracy": accuracy}
        for time, (loss, accuracy) in zip(times, _read(file), strict=True)
    ]


def _train(module: ModuleType, run: Path) -> list[tuple[float, float]] | str:
    import torch

    torch.set_num_threads(1)
    name = (_read_scenario(run).get("jobs") or [{"name": ""}])[0]["name"]
    if not callable(make_task := getattr(module, name, None)):
        return f"the training file has no function named after the first job, '{name}'"
    history = learning.train(Scenario.load(run / "scenario.yaml"), make_task())
    if not history.results.iterations.equals(Results(run).iterations):
        return "with real gradients the iterations took other times than without"
    return list(zip(history.epochs["loss"], 100 * history.epochs["accuracy"], strict=True))
