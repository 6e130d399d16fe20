# SPDX-License-Identifier: GPL-2.0-only
"""A comparison's figures of means and of paired differences."""

import pandas as pd

from ..core.comparison import Comparison
from ..core.samples import Estimate
from . import style
from .content import Chart, sentences
from .mean_chart import Mark, draw_means
from .presentation import Presentation
from .settings import choose_rows, find_numeric_key, label_keys, label_values
from .units import metric_unit


def chart_means(
    comparison: Comparison, metric: str, label: str, presentation: Presentation
) -> Chart:
    summary, settings = comparison.summary(metric), comparison.runs.drop_duplicates("setting")
    axis = find_numeric_key(comparison.values)
    if axis and len(summary) <= len(axis.positions) * len(style.COLOURS):
        keys, values = [key for key in comparison.keys if key != axis.key], list(settings[axis.key])
        note = sentences(
            len(summary) > len(axis.positions) and "The lines are set slightly apart sideways.",
            bool(summary["mean"].isna().any()) and "A setting without a value leaves a gap.",
        )
    else:
        rows, note = choose_rows(len(summary))
        summary, settings = summary.iloc[rows], settings.iloc[rows]
        axis, keys, values = None, comparison.keys, [""] * len(rows)
    estimates = map(Estimate, summary["mean"], summary["low"], summary["high"])
    is_partial = summary["caveat"] != ""
    marks = list(map(Mark, label_values(settings, keys), values, estimates, is_partial))
    marks = _highlight(marks, presentation.find_highlighted(settings, keys))
    unit = metric_unit(metric, summary["mean"])
    caption = sentences(
        f"{label}: means over the seeds, with 95% confidence intervals.",
        _explain_marks(summary["n"], is_partial),
        note,
    )
    figure = draw_means({"": marks}, label, unit, axis, label_keys(keys))
    return Chart(metric.removesuffix("_s").replace("_", "-"), figure, caption)


def chart_differences(
    comparison: Comparison, metric: str, label: str, presentation: Presentation
) -> Chart | None:
    keys, summary = comparison.keys, comparison.summary(metric).set_index("setting")
    others = summary[summary.index != summary["baseline"]]
    if not others["pairs"].any():
        return None
    rows, note = choose_rows(len(others))
    others = others.iloc[rows]
    settings = comparison.runs.drop_duplicates("setting").set_index("setting")
    estimates = map(Estimate, *(others[f"difference{end}"] for end in ["", "_low", "_high"]))
    # A difference also lacks what its baseline lacks.
    is_partial = others["caveat"] + others["baseline"].map(summary["caveat"]) != ""
    labels = label_values(settings.loc[others.index], keys)
    marks = list(map(Mark, labels, [""] * len(rows), estimates, is_partial))
    marks = _highlight(marks, presentation.find_highlighted(settings.loc[others.index], keys))
    key = next(key for key in keys if len(comparison.values[key]) > 1)
    quantity = f"{label},\nless that with {label_values(settings.head(1), [key])[0]}"
    unit = metric_unit(metric, others["difference"])
    figure = draw_means({"": marks}, quantity, unit, labels_title=label_keys(keys))
    axes = figure.axes[0]
    axes.axvline(0, color="black", linewidth=0.8)
    left, right = axes.get_xlim()
    axes.set_xlim(min(left, -0.06 * right), right)
    caption = sentences(
        f"{label}: each setting less the one with {key}={comparison.values[key][0]}, paired by "
        "seed, with 95% confidence intervals. One that crosses 0 does not show a difference.",
        _explain_marks(others["pairs"], is_partial),
        note,
    )
    return Chart("paired-differences", figure, caption)


def _highlight(marks: list[Mark], chosen: list[bool]) -> list[Mark]:
    return [mark._replace(is_highlighted=it) for mark, it in zip(marks, chosen, strict=True)]


def _explain_marks(counts: "pd.Series[int]", is_partial: "pd.Series[bool]") -> str:
    return sentences(
        bool((counts == 1).any()) and "A single run gives no interval.",
        bool((is_partial & (counts > 0)).any())
        and "A hollow symbol leaves out runs or work, or is a lower bound; the table says which.",
    )
