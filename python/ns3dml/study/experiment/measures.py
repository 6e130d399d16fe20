# SPDX-License-Identifier: GPL-2.0-only
"""The user's own measures."""

import math
import numbers
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from ...core.metrics import METRICS
from ...core.results import Results
from ...errors import Error, describe_unknown
from .plan import Plan
from .user_code import call_apart

# Of each run, the value, which is NaN if it has none, or else why the measure failed.
Values = list[float | str]


def check_measures(plan: Plan) -> None:
    if plan.measures is None:
        return
    [(_, functions)] = call_apart(_list_functions, plan.measures, [()], 1, "files checked")
    if isinstance(functions, str):
        raise Error(f"cannot load '{plan.measures}': {functions}")
    for metric in plan.metrics:
        if plan.is_measured(metric) and metric.name not in functions:
            metric.node.fail(describe_unknown("metric", metric.name, [*functions, *METRICS]))
        if not plan.is_measured(metric) and metric.name in functions:
            metric.node.fail(f"'{metric.name}' is built in; give your measure another name")


def measure_runs(plan: Plan, folders: Sequence[Path], jobs: int) -> dict[str, Values]:
    if plan.measures is None:
        return {}
    names = [metric.name for metric in plan.metrics if plan.is_measured(metric)]
    calls = [(name, folder) for folder in folders for name in names]
    answers = dict(call_apart(_measure, plan.measures, calls, jobs, "measures"))
    values = [answers[index] for index in range(len(calls))]
    return {name: values[place :: len(names)] for place, name in enumerate(names)}


def _list_functions(module: ModuleType) -> list[str]:
    return [name for name, value in vars(module).items() if callable(value)]


def _measure(module: ModuleType, name: str, folder: Path) -> float | str:
    value = getattr(module, name)(Results(folder))
    if value is None or (isinstance(value, numbers.Real) and not math.isinf(value)):
        return math.nan if value is None else float(value)
    return f"it returned {value!r:.60}, not a finite number or None"
