# SPDX-License-Identifier: GPL-2.0-only
"""Reduces many values to as many as a figure can show."""

from typing import Any

import numpy as np
import numpy.typing as npt

Floats = npt.NDArray[np.floating[Any]]
Integers = npt.NDArray[np.intp]


def even_sample(count: int, most: int) -> Integers:
    """One position from each of `most` equal parts, always the same.

    It is drawn, since fixed steps through a list that repeats could meet only one kind of item.
    """
    bounds = np.arange(min(count, most) + 1) * count // max(1, min(count, most))
    return np.random.default_rng(0).integers(bounds[:-1], bounds[1:], dtype=np.intp)


def sample_note(shown: int, count: int, plural: str) -> str:
    note = f"This is a random sample, spread evenly over the list: {shown} of {count:,} {plural}."
    return note if shown < count else ""


def mean_active(
    starts: Floats, ends: Floats, edges: Floats, rows: Integers | int = 0, row_count: int = 1
) -> Floats:
    """For each row and each of the equal intervals, how many spans are open, on average."""
    bins = len(edges) - 1
    stride = bins + 2
    changes = np.zeros(row_count * stride)
    for times, sign in [(starts, 1), (ends, -1)]:
        position = np.interp(times, edges[[0, -1]], [0, bins])
        whole = position.astype(np.intp)
        cells = rows * stride + whole
        changes += sign * np.bincount(cells, 1 - (position - whole), len(changes))
        changes += sign * np.bincount(cells + 1, position - whole, len(changes))
    means = changes.reshape(row_count, stride).cumsum(axis=1)[:, :bins]
    # What has cancelled must be exactly 0.
    return np.where(means > 1e-7, means, 0)


def cumulative_shares(values: Floats, weights: Floats | None = None) -> tuple[Floats, Floats]:
    """Points of the distribution function. A step between two hides at most 0.05%."""
    distinct, positions = np.unique(values, return_inverse=True)
    totals = np.bincount(positions, weights).cumsum()
    shares = totals / totals[-1]
    # The tail is kept, since few values there cover much of the axis.
    tail = np.arange(len(shares))[-200:]
    kept = np.union1d(np.searchsorted(shares, np.linspace(0, 1, 2001)), tail)
    return distinct[kept], shares[kept]
