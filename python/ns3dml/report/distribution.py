# SPDX-License-Identifier: GPL-2.0-only
"""Figures of cumulative distributions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.figure import Figure

from . import style
from .series import Floats, cumulative_shares
from .units import Unit, time_unit


@dataclass
class Curve:
    label: str
    values: Floats
    shares: Floats
    is_highlighted: bool = False

    @classmethod
    def of(cls, label: str, values: Floats, weights: Floats | None = None) -> Curve:
        return cls(label, *cumulative_shares(values, weights))

    @classmethod
    def of_finished(cls, label: str, times: Floats) -> Curve:
        """What has no time counts in the whole, so the curve ends at the share that finished."""
        finished = times[~np.isnan(times)]
        values, shares = cumulative_shares(finished)
        label = label_finished(label, len(finished), len(times))
        return cls(label, values, shares * (len(finished) / len(times)))


def label_finished(label: str, finished: int, total: int) -> str:
    """For the figure itself, since what finishes less looks faster."""
    return label if finished == total else f"{label} ({finished:,}/{total:,} done)"


def _find_low_end(values: Floats, high: float) -> float:
    """A curve with zeros enters from the left in any case, so its tiniest values need no room."""
    lowest = float(values[values > 0].min(initial=high))
    return max(lowest, high / 1000) if values[0] == 0 else lowest


def draw_distributions(
    curves: Sequence[Curve],
    quantity: str,
    population: str,
    unit: Unit | None = None,
    title: str = "",
) -> Figure:
    """The values are seconds, unless a unit is given."""
    values = np.concatenate([curve.values for curve in curves])
    high = values.max()
    low = min(_find_low_end(curve.values, high) for curve in curves)
    is_log = unit is None and style.wants_log(low, high)
    unit = unit or time_unit(np.sqrt(low * high) * 10 if is_log else high)
    left, right = (low / 1.5, high * 1.5) if is_log else (0, high * 1.05 or unit.size)
    # Room for a step at 0, which the frame would hide.
    left -= 0.02 * right * (not is_log and values.min() < 0.01 * right)

    figure, axes = style.new_axes()
    for index, curve in enumerate(curves):
        # A logarithmic axis has no 0, so a curve with zeros enters from the left at their share.
        inside = np.maximum(curve.values, left / 2 if is_log else 0)
        axes.step(
            np.r_[inside[0], inside, right] / unit.size,
            np.r_[0, curve.shares, curve.shares[-1]],
            where="post",
            **style.get_line(index, curve.is_highlighted),
        )
    if is_log:
        axes.set_xscale("log")
        style.log_ticks(axes.xaxis, right / left)
    else:
        axes.locator_params(axis="x", nbins=6)
    axes.set_xlim(left / unit.size, right / unit.size)
    axes.set_ylim(0, 1.02)
    axes.set_xlabel(unit.label(quantity))
    axes.set_ylabel(f"CDF over {population}")
    axes.grid()
    if any(curve.label for curve in curves):
        style.add_legend(figure, list(axes.lines), [curve.label for curve in curves], title)
    return figure
