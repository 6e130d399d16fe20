# SPDX-License-Identifier: GPL-2.0-only
"""A comparison as text for a terminal."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from .comparison import Comparison
from .intervals import format_estimate

_MOST_PROBLEMS = 10
_TIME_UNITS = ((1.0, " s"), (1e-3, " ms"), (1e-6, " us"))


def format_summary(comparison: Comparison, metric: str) -> str:
    summary = comparison.summary(metric)
    scale, unit = choose_unit(metric, float(summary["mean"].abs().max()))
    several_baselines = summary["baseline"].nunique() > 1
    lines = []
    for row in summary.to_dict("records"):
        line = {
            "setting": row["setting"],
            "n": str(row["n"]),
            metric: mark_bound(
                format_estimate(row["mean"] / scale, row["high"] / scale, unit),
                row["is_lower_bound"],
            ),
        }
        if len(summary) > 1:
            line |= _format_difference(row, scale, unit)
        if several_baselines:
            line["against"] = "" if row["baseline"] == row["setting"] else row["baseline"]
        if summary["caveat"].any():
            line["caveat"] = row["caveat"]
        lines.append(line)
    texts = {"setting", "against", "caveat"}
    columns = [([name, *(line[name] for line in lines)], name not in texts) for name in lines[0]]
    return align(columns)


def mark_bound(text: str, is_lower_bound: bool) -> str:
    return f"≥ {text}" if is_lower_bound and text[0].isdigit() else text


def align(columns: Iterable[tuple[Sequence[str], bool]]) -> str:
    """Each column is its cells, and whether they are numbers."""
    padded = []
    for cells, is_number in columns:
        pad, width = str.rjust if is_number else str.ljust, max(map(len, cells))
        padded.append([pad(cell, width) for cell in cells])
    return "\n".join("  ".join(row).rstrip() for row in zip(*padded, strict=True))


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


def choose_unit(metric: str, largest: float) -> tuple[float, str]:
    if not metric.endswith("_s"):
        return 1.0, ""
    return next((unit for unit in _TIME_UNITS if largest >= unit[0]), _TIME_UNITS[0])


def _format_difference(row: Mapping[Any, Any], scale: float, unit: str) -> dict[str, str]:
    if row["baseline"] == row["setting"]:
        return {"pairs": "", "difference": "baseline", "change": ""}
    difference, high = row["difference"] / scale, row["difference_high"] / scale
    return {
        "pairs": str(row["pairs"]),
        "difference": format_estimate(difference, high, unit, sign="+"),
        "change": "-" if math.isnan(row["change"]) else f"{row['change']:+.1%}",
    }
