# SPDX-License-Identifier: GPL-2.0-only
"""A metric of a comparison as a table, for the terminal and for the page."""

from ..core.comparison import Comparison
from .content import Column, Table
from .units import format_change, mark_bound, metric_unit


def tabulate_summary(comparison: Comparison, metric: str, most_rows: int | None = None) -> Table:
    summary = comparison.summary(metric)
    unit = metric_unit(metric, summary["mean"], is_printed=True)
    names = ["setting", "n", metric]
    names += ["pairs", "difference", "change"] if len(summary) > 1 else []
    names += ["against"] if summary["baseline"].nunique() > 1 else []
    names += ["caveat"] if summary["caveat"].any() else []
    texts = ("setting", "against", "caveat")
    columns = [Column(name, [], name not in texts) for name in names]
    for row in summary.iloc[:most_rows].to_dict("records"):
        mean = mark_bound(unit.format_estimate(row["mean"], row["high"]), row["is_lower_bound"])
        cells = {"setting": row["setting"], "n": str(row["n"]), metric: mean}
        cells |= {"difference": "baseline", "caveat": row["caveat"]}
        if row["baseline"] != row["setting"]:
            cells |= {
                "pairs": str(row["pairs"]),
                "difference": unit.format_estimate(row["difference"], row["difference_high"], "+"),
                "change": format_change(row["change"]),
                "against": row["baseline"],
            }
        for column in columns:
            column.cells.append(cells.get(column.name, ""))
    is_cut = len(columns[0].cells) < len(summary)
    cut = f", for the first {most_rows:,} of {len(summary):,} settings" if is_cut else ""
    return Table(metric + cut, columns)
