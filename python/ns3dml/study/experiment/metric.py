# SPDX-License-Identifier: GPL-2.0-only
"""An entry of a sweep's `metrics`."""

from dataclasses import dataclass

from ...core.comparison import RUN_COLUMNS
from ...core.document import Node
from ...core.metrics import METRICS
from ...errors import describe_unknown

# Of columns and files that a sweep has anyway.
TAKEN_NAMES = {"setting", "scheduler", "runs", "measures", *RUN_COLUMNS}

TRAINED_METRICS = ("accuracy", "loss")

_HIGHER_IS_BETTER = ("total_utility", "jobs_finished", "flows_finished")
_LABELS = {
    "mean_jct_s": "Mean JCT",
    "p95_jct_s": "P95 JCT",
    "p99_jct_s": "P99 JCT",
    "mean_iteration_s": "Mean iteration time",
    "mean_fct_s": "Mean FCT",
    "ecn_marks": "ECN marks",
    "pfc_pauses": "PFC pauses",
    "cpu_s": "CPU time",
}


@dataclass(frozen=True)
class Metric:
    name: str
    label: str
    better: str
    node: Node

    @property
    def is_own(self) -> bool:
        """Whether the sweep's `measures` or its `training` gives it."""
        return self.name not in METRICS


def read_metrics(node: Node, has_measures: bool, trains: bool) -> list[Metric]:
    metrics: dict[str, Metric] = {}
    for item in node.as_items():
        is_map = isinstance(item.value, dict)
        keys = item.as_section(["name"], ["label", "better"]) if is_map else {"name": item}
        name = keys["name"].as_text()
        if name not in METRICS and not has_measures and not (trains and name in TRAINED_METRICS):
            item.fail(describe_unknown("metric", name, METRICS))
        if not name.isidentifier() or name in TAKEN_NAMES:
            item.fail(f"a measure cannot be named {name!r}")
        if name in metrics:
            item.fail(f"'{name}' is repeated")
        label = _LABELS.get(name, name.removesuffix("_s").replace("_", " ").capitalize())
        is_gain = name in _HIGHER_IS_BETTER or (trains and name == "accuracy")
        better = "higher" if is_gain else "lower"
        if "label" in keys:
            label = keys["label"].as_words()
        if "better" in keys:
            better = keys["better"].as_choice("direction", ["lower", "higher"])
        metrics[name] = Metric(name, label, better, item)
    return list(metrics.values())
