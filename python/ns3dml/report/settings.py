# SPDX-License-Identifier: GPL-2.0-only
"""A comparison's settings as labels, and its numeric key as an axis."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from .labels import figure_labels
from .series import Integers, even_sample, sample_note

MOST_ROWS = 48

_QUANTITY = re.compile(
    r"\s*(-?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?)\s*([A-Za-z/]*)"
)
_PREFIXES = {"": 1.0, "K": 1e3, "k": 1e3, "M": 1e6, "G": 1e9, "T": 1e12}
_UNIT_FAMILIES = [
    {p + name: size for p, size in _PREFIXES.items() for name in ["bps", "b/s", "bit/s"]},
    {p + "B": size for p, size in _PREFIXES.items()}
    | {p + "iB": 1024.0 ** (power + 1) for power, p in enumerate("KMGT")},
    {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0, "min": 60.0, "h": 3600.0, "d": 86400.0},
]


@dataclass
class KeyAxis:
    """A key or an axis of a sweep, with the position of each of its values."""

    key: str
    unit: str
    positions: dict[str, float]
    is_numeric: bool = True


def make_axis(key: str, values: Sequence[str]) -> KeyAxis:
    """What is no quantity is evenly spaced."""
    evenly = {value: float(index) for index, value in enumerate(values)}
    return find_numeric_key({key: values}) or KeyAxis(key, "", evenly, is_numeric=False)


def find_numeric_key(values: Mapping[str, Sequence[str]]) -> KeyAxis | None:
    """Of the keys with three or more different quantities, the one with the most."""
    found = [_read_quantities(key, texts) for key, texts in values.items() if len(texts) >= 3]
    return max(filter(None, found), key=lambda axis: len(axis.positions), default=None)


def _read_quantities(key: str, texts: Sequence[str]) -> KeyAxis | None:
    parts = [(float(m[1]), m[2]) for text in texts if (m := _QUANTITY.fullmatch(text))]
    if len(parts) < len(texts):
        return None
    units = [unit for _, unit in parts]
    sizes = next((family for family in _UNIT_FAMILIES if family.keys() >= set(units)), None)
    if sizes is None and any(units):
        return None
    sizes = sizes or {"": 1.0}
    common = max(units, key=units.count)
    numbers = [float(f"{number * sizes[unit] / sizes[common]:.12g}") for number, unit in parts]
    if len(set(numbers)) < len(numbers):
        return None
    return KeyAxis(key, common, dict(zip(texts, numbers, strict=True)))


def label_values(table: pd.DataFrame, keys: Sequence[str]) -> list[str]:
    """For each row, its values of the keys."""
    columns = [figure_labels(table[key], max(12, 30 // len(keys))) for key in keys]
    return [", ".join(values) for values in zip(*columns, strict=True)] or ["All runs"] * len(table)


def label_keys(keys: Sequence[str]) -> str:
    return ", ".join(figure_labels(keys, max(16, 56 // len(keys)))) if keys else ""


def choose_rows(count: int) -> tuple[Integers, str]:
    """The settings that fit in a figure, and what its caption must then say."""
    return even_sample(count, MOST_ROWS), sample_note(MOST_ROWS, count, "settings")
