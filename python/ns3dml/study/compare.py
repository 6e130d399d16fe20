# SPDX-License-Identifier: GPL-2.0-only
"""A sweep from Python."""

import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path

from ..core import registry
from ..core.comparison import Comparison
from ..core.files import StrPath
from ..core.scenario import Scenario
from ..errors import Error, SimulationWarning
from .grid import format_values, vary_keys
from .runner import Sweep

_MOST_PROBLEMS = 10


def compare(
    scenario: Scenario | StrPath,
    vary: Mapping[str, Iterable[object]] | None = None,
    seeds: int | Iterable[int] = 5,
    output: StrPath | None = None,
    jobs: int | None = None,
    dask: str | None = None,
) -> Comparison:
    """Runs the scenario for every combination of the values in `vary`, with each seed.

    A number of `seeds` means 1 to that number. Runs that `output` already holds are reused.
    `jobs` runs go at a time, by default one on each core, or all go to the Dask scheduler at
    the address `dask`. Bad input raises Error; a failed or stuck run only gives a warning.

    Each run is a new process, so it knows only those Python policies that are in `plugins`.
    """
    if not isinstance(scenario, Scenario):
        scenario = Scenario.load(scenario)
    name = get_name(scenario)
    texts = {key: format_values(key, values) for key, values in (vary or {}).items()}
    folder = get_default_output(name) if output is None else Path(output)
    notes: list[str] = []
    grid = vary_keys(name, texts, seeds, applied=scenario.overrides)
    sweep = Sweep(scenario, grid, folder, notes.append)
    try:
        comparison = sweep.run(jobs, dask)
    except Error as error:
        for slot in registry.classes:
            if f"'{slot.name}'" in str(error):
                error.add_note(f"A sweep knows the {slot.role} '{slot.name}' only from a plugin.")
        raise
    for note in [*notes, *describe_problems(comparison)]:
        warnings.warn(note, SimulationWarning, stacklevel=2)
    return comparison


def get_name(scenario: Scenario) -> str:
    return Path(scenario.path).stem if scenario.path else "scenario"


def get_default_output(name: str) -> Path:
    return Path("results", f"{name}-compare")


def describe_problems(comparison: Comparison) -> list[str]:
    """A line for each distinct reason why runs failed or are stuck."""
    runs = comparison.runs[comparison.runs["status"].isin(["failed", "stuck"])]
    lines = []
    for _, alike in runs.groupby(["status", "error"], sort=False):
        first = alike.iloc[0]
        others = f" and {len(alike) - 1} more" if len(alike) > 1 else ""
        lines.append(
            f"{first['status']}: {first['setting']}, seed {first['seed']}{others}: {first['error']}"
        )
    if len(lines) > _MOST_PROBLEMS:
        lines[_MOST_PROBLEMS:] = [f"runs.csv has {len(lines) - _MOST_PROBLEMS} more such reasons"]
    return lines
