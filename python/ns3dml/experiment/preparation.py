# SPDX-License-Identifier: GPL-2.0-only
"""Rows whose settings must be worked out first: a policy to train, or bytes to match."""

from collections.abc import Callable
from pathlib import Path

import yaml

from ..errors import Error
from ..harmony.settings import POLICY_FILE, POLICY_KEY, QUICK_ROUNDS, USUAL_ROUNDS, Settings
from ..results import Results
from ..scenario import Scenario, format_value
from ..sweep.grid import Setting
from ..sweep.runner import Sweep
from .plan import SCHEDULER, Plan
from .settings import Additions, LabelledGrid


def prepare(plan: Plan, folder: Path, mode: str, jobs: int, dask: str | None) -> Additions:
    additions = _train_policies(plan, folder, mode == "quick")
    if plan.same_bytes:
        grid = LabelledGrid(plan, additions)
        # Its warnings come again, from the sweep itself.
        sweep = Sweep(
            Scenario.load(plan.layout.scenario),
            grid,
            folder / "unmatched",
            lambda _: None,
            plan.path,
        )
        runs = sweep.run(jobs, dask).runs

        def count_bytes(setting: Setting) -> float:
            own = runs[runs["setting"] == setting.label]
            if (own["status"] != "finished").any():
                raise Error(f"cannot match bytes, since a run of '{setting.label}' did not finish")
            tables = (Results(folder / "unmatched" / it).jobs for it in own["directory"])
            return sum(float(table["bytes_sent"].iloc[0]) for table in tables)

        additions |= _match_bytes(plan, grid, sweep, count_bytes)
    return additions


def _train_policies(plan: Plan, folder: Path, is_quick: bool) -> Additions:
    additions: Additions = {}
    rows = list(plan.layout.axes[SCHEDULER])
    for row, without in plan.retrain.items():
        if row in rows:
            from ..harmony.training import Training

            rounds = QUICK_ROUNDS if is_quick else USUAL_ROUNDS
            settings = Settings(plan.retrain_on, rounds, without=without, quick=is_quick)
            output = folder / "policies" / ("-".join(["without", *without]) if without else "whole")
            Training(settings, output).run()
            override = f"{POLICY_KEY}={format_value((output / POLICY_FILE).absolute())}"
            for setting in LabelledGrid(plan).settings:
                if setting.values[0] == row:
                    additions[setting.values] = override
    return additions


def _match_bytes(
    plan: Plan, grid: LabelledGrid, sweep: Sweep, count_bytes: Callable[[Setting], float]
) -> Additions:
    """Top-K's bytes are in proportion to its density."""
    settings = {setting.values: setting for setting in grid.settings}
    additions: Additions = {}
    for (row, *point), setting in settings.items():
        if row in plan.same_bytes:
            resolved = yaml.load(sweep.get_resolved_yaml(setting), yaml.BaseLoader)
            keys = (resolved.get("jobs") or [{}])[0].get("compression")
            if not isinstance(keys, dict) or "density" not in keys or not count_bytes(setting):
                raise Error(f"{plan.path}: the first job of '{row}' needs a compression.density")
            share = count_bytes(settings[plan.same_bytes[row], *point]) / count_bytes(setting)
            density = float(keys["density"]) * share
            additions[setting.values] = f"jobs.0.compression.density={density:.4g}"
    return additions
