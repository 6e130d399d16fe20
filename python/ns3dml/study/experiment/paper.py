# SPDX-License-Identifier: GPL-2.0-only
"""The figures that a paper gives."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from ...core.document import Node
from ...errors import describe_unknown

NOT_AVAILABLE = "not available"

# Not `1,000` or `1,5`, which could mean either and so stay words.
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?"
_RANGE = re.compile(rf"({_NUMBER})(?: ?(?:-|\N{{EN DASH}}|to) ?({_NUMBER}))?")

# A scheduler and a point of some axes.
Where = Mapping[str, str]


@dataclass(frozen=True)
class Figure:
    """`span` holds the ends of a range, a number twice, or nothing for words."""

    text: str
    span: tuple[float, float] | None


class Paper:
    """`axes` has the labels of each axis, with the schedulers first."""

    def __init__(
        self, node: Node | None, metrics: Collection[str], axes: Mapping[str, Collection[str]]
    ) -> None:
        self._words: dict[str, str] = {}
        self._figures: dict[str, list[tuple[Where, Figure]]] = {}
        if node is None:
            return
        if not isinstance(node.value, dict):
            self._words = dict.fromkeys(metrics, node.as_words())
            return
        for metric, entry in node.value.items():
            if metric not in metrics:
                entry.fail(describe_unknown("metric", metric, metrics))
            if isinstance(entry.value, dict):
                self._figures[metric] = list(_read_figures(entry, {}, axes))
            elif entry.value is not None:
                self._words[metric] = entry.as_words()

    def describe(self, metric: str) -> str:
        """What holds for the whole metric; empty if it has figures."""
        return "" if self._figures.get(metric) else self._words.get(metric, NOT_AVAILABLE)

    def find(self, metric: str, point: Where) -> Figure | None:
        figures = self._figures.get(metric, [])
        return next((figure for where, figure in figures if where.items() <= point.items()), None)


def _read_figures(
    node: Node, where: Where, axes: Mapping[str, Collection[str]]
) -> Iterator[tuple[Where, Figure]]:
    if not isinstance(node.value, dict):
        yield where, _read_figure(node)
        return
    free = [axis for axis in axes if axis not in where] if where else list(axes)[:1]
    if not free:
        node.fail("expected a figure; the sweep has no further axis")
    entries = node.value
    axis = max(free, key=lambda axis: len(entries.keys() & set(axes[axis])))
    for label, entry in entries.items():
        if label not in axes[axis]:
            entry.fail(describe_unknown("point" if where else "scheduler", label, axes[axis]))
        if entry.value is not None:
            yield from _read_figures(entry, {**where, axis: label}, axes)


def _read_figure(node: Node) -> Figure:
    if isinstance(node.value, list):
        node.fail("expected a number, a range such as 1.1-1.5, words, or a map by points")
    text = node.as_words()
    if not (match := _RANGE.fullmatch(text)):
        return Figure(text, None)
    low, high = sorted([float(match[1]), float(match[2] or match[1])])
    return Figure(text, (low, high))
