# SPDX-License-Identifier: GPL-2.0-only
"""What a page or a printed summary is made of. All text is plain; whatever shows it escapes it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_TABLE_ROWS = 1000


@dataclass
class Chart:
    stem: str
    figure: Figure
    caption: str


class Column(NamedTuple):
    name: str
    cells: list[str]
    is_number: bool = False


@dataclass
class Table:
    caption: str
    columns: list[Column]
    notes: list[str] = field(default_factory=list)

    @property
    def rows(self) -> list[tuple[str, ...]]:
        return list(zip(*(column.cells for column in self.columns), strict=True))

    def align(self) -> str:
        """The columns, for a terminal."""
        padded = []
        for name, cells, is_number in self.columns:
            pad, width = str.rjust if is_number else str.ljust, max(map(len, [name, *cells]))
            padded.append([pad(cell, width) for cell in [name, *cells]])
        return "\n".join("  ".join(row).rstrip() for row in zip(*padded, strict=True))


@dataclass
class Section:
    title: str
    notes: list[str] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)


@dataclass
class Page:
    title: str
    alerts: list[str]
    facts: dict[str, str]
    sections: list[Section]


def sentences(*parts: str | bool) -> str:
    """Joins the parts, leaving out those written as `condition and "text"` that do not apply."""
    return " ".join(part for part in parts if isinstance(part, str) and part)
