# SPDX-License-Identifier: GPL-2.0-only
"""Prints Markdown tables."""

from collections.abc import Iterable
from statistics import mean


def print_row(cells: Iterable[object]) -> None:
    print("| " + " | ".join(str(cell) for cell in cells) + " |", flush=True)


def print_header(*titles: str) -> None:
    print_row(titles)
    print_row(["---"] + ["---:"] * (len(titles) - 1))


def get_spread(values: list[float]) -> float:
    return (max(values) - min(values)) / mean(values)
