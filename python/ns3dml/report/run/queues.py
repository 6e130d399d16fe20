# SPDX-License-Identifier: GPL-2.0-only
"""The longest queues of queue.csv, read in memory that does not grow with its rows."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from ..series import Floats, Integers
from .tables import read_checked

_MOST_QUEUES = 4
_MOST_INTERVALS = 1000
_KEY = ["link", "priority", "from", "to"]


@dataclass
class QueueSeries:
    link: int
    priority: int
    source: str
    target: str
    edges: Floats
    peaks: Floats


def read_longest_queues(directory: Path) -> list[QueueSeries]:
    longest, edges = _survey(directory)
    if longest.empty:
        return []
    peaks = np.zeros((len(longest), len(edges) - 1))
    last_bytes = np.full(peaks.shape, np.nan)
    for chunk in read_checked(directory, "queue"):
        for index, (link, priority, _, _) in enumerate(longest.index):
            rows = chunk[(chunk["link"] == link) & (chunk["priority"] == priority)]
            # A row describes the interval that ends at its time.
            bins = (np.searchsorted(edges, _nanoseconds(rows)) - 1).clip(0, len(edges) - 2)
            np.maximum.at(peaks[index], bins, rows["peak_bytes"].to_numpy())
            last = rows["bytes"].groupby(bins).last()
            last_bytes[index, last.index.to_numpy()] = last.to_numpy()
    # A queue keeps its length through intervals without a row.
    held = pd.DataFrame(last_bytes.T).ffill().shift().fillna(0).to_numpy().T
    return [
        QueueSeries(int(link), int(priority), source, target, edges / 1e9, series)
        for (link, priority, source, target), series in zip(
            longest.index, np.maximum(peaks, held), strict=True
        )
    ]


def _nanoseconds(rows: pd.DataFrame) -> Integers:
    return (rows["time_s"].to_numpy() * 1e9).round().astype(np.intp)


def _survey(directory: Path) -> tuple[pd.Series[float], Integers]:
    """The highest peaks by queue, and edges in nanoseconds that fit the recording's interval."""
    highest: pd.Series[float] = pd.Series(dtype=float)
    first, last, interval = -1, 0, 0
    for chunk in read_checked(directory, "queue"):
        if chunk.empty:
            continue
        peaks = chunk.groupby(_KEY)["peak_bytes"].max()
        highest = peaks if highest.empty else pd.concat([highest, peaks]).groupby(_KEY).max()
        times = _nanoseconds(chunk)
        first = int(times[0]) if first < 0 else first
        times = np.unique(np.r_[last, times])
        # All times but the file's last are multiples of the interval.
        interval, last = int(np.gcd.reduce(np.r_[interval, times[:-1]])), int(times[-1])
    interval = interval or max(last, 1)
    begin = max(0, first - interval)
    width = interval * max(1, -(-(last - begin) // (interval * _MOST_INTERVALS)))
    return highest.nlargest(_MOST_QUEUES), np.arange(begin, max(last, begin + 1) + width, width)
