# SPDX-License-Identifier: GPL-2.0-only
"""Finds an experiment and reads its files."""

import os
from dataclasses import dataclass
from pathlib import Path

from ...core.document import read_document
from ...errors import Error, describe_unknown
from ...native import FOLDER
from .plan import Plan, Points, read_plan, read_points

EXPERIMENT_FILE = "experiment.yaml"
_EXAMPLES = FOLDER / "share" / "examples"


@dataclass(frozen=True)
class Experiment:
    name: str
    title: str
    note: str
    plans: list[Plan]


def list_examples() -> list[str]:
    return sorted(path.parent.name for path in _EXAMPLES.glob(f"*/{EXPERIMENT_FILE}"))


def read_experiment(target: str, mode: str) -> Experiment:
    """`target` is an example's name, a folder, its experiment.yaml or one sweep file."""
    path = _EXAMPLES / target if target in list_examples() else Path(target)
    if not os.path.exists(path):
        if os.sep in target or path.suffix:
            raise Error(f"cannot read '{target}': No such file or directory")
        raise Error(describe_unknown("experiment", target, list_examples()))
    if path.is_dir():
        path /= EXPERIMENT_FILE
    description = path.with_name(EXPERIMENT_FILE)
    if path != description and not description.exists():
        plan = read_plan(path, {}, mode)
        return Experiment(plan.name, plan.title, "", [plan])

    keys = read_document(description).as_section(["title", "sweeps"], ["note", "schedulers"])
    schedulers: Points = read_points(keys["schedulers"]) if "schedulers" in keys else {}
    files = {path.stem: path}
    if path == description:
        files = {}
        for item in keys["sweeps"].as_items():
            file = item.as_file(path.parent)
            if file.stem in files:
                item.fail(f"two sweeps are named '{file.stem}'")
            files[file.stem] = file
    return Experiment(
        path.resolve().parent.name,
        keys["title"].as_words(),
        keys["note"].as_words() if "note" in keys else "",
        [read_plan(file, schedulers, mode) for file in files.values()],
    )
