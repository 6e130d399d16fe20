# SPDX-License-Identifier: GPL-2.0-only
"""The user's names, made fit to be drawn in a figure."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

from matplotlib import font_manager

# Matplotlib brings the first. The others add CJK, in outlines that a PDF can embed as TrueType.
_FAMILIES = ["DejaVu Sans", "Droid Sans Fallback", "WenQuanYi Micro Hei", "Arial Unicode MS"]


@cache
def font_families() -> list[str]:
    installed = {font.name for font in font_manager.fontManager.ttflist}
    return [family for family in _FAMILIES if family in installed]


@cache
def _drawable_code_points() -> frozenset[int]:
    paths = [
        font_manager.findfont(font_manager.FontProperties(family=[f])) for f in font_families()
    ]
    return frozenset().union(*(font_manager.get_font(path).get_charmap() for path in paths))


def _spell(character: str) -> str:
    if character.isprintable() and ord(character) in _drawable_code_points():
        return character
    return character.encode("unicode_escape").decode()


def shorten(text: str, width: int) -> str:
    """Cuts the middle, since names and paths tend to differ at their ends."""
    if len(text) <= width:
        return text
    tail = (width - 1) // 2
    return f"{text[: width - 1 - tail]}…{text[-tail:]}"


def figure_label(text: str, width: int = 60) -> str:
    return shorten("".join(map(_spell, shorten(text, width))), width)


def figure_labels(names: Iterable[str], width: int = 26) -> list[str]:
    """Labels without missing glyphs. Names that would look alike get their position added."""
    names = list(names)
    labels = [figure_label(name, width) for name in names]
    meanings = Counter(label for label, _ in set(zip(labels, names, strict=True)))
    positions = {name: index + 1 for index, name in enumerate(dict.fromkeys(names))}
    return [
        label if meanings[label] == 1 else f"{label} [{positions[name]}]"
        for label, name in zip(labels, names, strict=True)
    ]
