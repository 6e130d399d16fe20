# SPDX-License-Identifier: GPL-2.0-only
"""How a comparison's values are named, ordered and stressed for a paper's figure."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from ..core.comparison import Comparison
from ..errors import Error, describe_unknown


@dataclass(frozen=True)
class Presentation:
    """All three name values of the varied keys, as the comparison has them."""

    labels: Mapping[str, str] = field(default_factory=dict)
    order: Sequence[str] = ()
    highlight: str | None = None

    def apply(self, comparison: Comparison) -> Comparison:
        """A copy with the new names and order."""
        if self == PLAIN:
            return comparison
        known = [value for values in comparison.values.values() for value in values]
        for value in [*self.labels, *self.order, *filter(None, [self.highlight])]:
            if value not in known:
                raise Error(describe_unknown("value", value, known))
        shown = copy.copy(comparison)
        shown.values, shown.runs = {}, comparison.runs.copy()
        for key, values in comparison.values.items():
            ordered = dict.fromkeys(value for value in [*self.order, *values] if value in values)
            shown.values[key] = list(map(self._name, ordered))
            if len(set(shown.values[key])) < len(values):
                raise Error(f"two values of '{key}' would have the same label")
            shown.runs[key] = shown.runs[key].map(self._name)
        shown.runs = shown.runs.sort_values(
            shown.keys, key=lambda it: it.map(shown.values[str(it.name)].index), kind="stable"
        )
        if self.labels:
            shown.runs["setting"] = shown.runs[shown.keys].agg(", ".join, axis=1)
        return shown

    def find_highlighted(self, settings: pd.DataFrame, keys: Sequence[str]) -> list[bool]:
        """For each row of a comparison that has been through `apply`."""
        name = self.highlight and self._name(self.highlight)
        return list(settings[list(keys)].eq(name).any(axis=1))

    def _name(self, value: str) -> str:
        return self.labels.get(value, value)


PLAIN = Presentation()
