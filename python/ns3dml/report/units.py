# SPDX-License-Identifier: GPL-2.0-only
"""Numbers with units, for axes and for text."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

MISSING = "\N{EN DASH}"


@dataclass(frozen=True)
class Unit:
    size: float
    name: str

    def label(self, quantity: str) -> str:
        return f"{quantity} ({self.name})" if self.name else quantity

    def format(self, value: float) -> str:
        if math.isnan(value):
            return MISSING
        return f"{format_number(value / self.size)}\N{NO-BREAK SPACE}{self.name}".strip()

    def format_estimate(self, mean: float, high: float, sign: str = "-") -> str:
        """Four digits of the mean, or as many as show two of the margin."""
        if math.isnan(mean):
            return "-"
        mean, margin = mean / self.size, high / self.size - mean / self.size
        decimals = min(9, max(_count_decimals(mean, 4), _count_decimals(margin, 2)))
        if mean.is_integer() and not margin > 0 and not self.name:
            decimals = 0
        interval = "" if math.isnan(margin) else f" ± {margin:,.{decimals}f}"
        return f"{mean:{sign},.{decimals}f}{interval} {self.name}".rstrip()


def _count_decimals(value: float, digits: int) -> int:
    return max(0, digits - 1 - math.floor(math.log10(abs(value)))) if abs(value) > 0 else 0


PLAIN = Unit(1, "")
PERCENT = Unit(0.01, "%")


def time_unit(seconds: float) -> Unit:
    """The unit for times up to about this one."""
    if seconds >= 20 * 86400:
        return Unit(86400, "days")
    if seconds >= 3 * 3600:
        return Unit(3600, "h")
    if not 0 < seconds < 1:
        return Unit(1, "s")
    if seconds >= 1e-3:
        return Unit(1e-3, "ms")
    return Unit(1e-6, "µs") if seconds >= 1e-6 else Unit(1e-9, "ns")


def metric_unit(metric: str, means: Iterable[float], *, is_printed: bool = False) -> Unit:
    """A printed table counts in seconds at most, and spells its unit as a scenario does."""
    if not metric.endswith("_s"):
        return PLAIN
    largest = max((abs(mean) for mean in means if not math.isnan(mean)), default=0)
    unit = time_unit(min(largest, 1) if is_printed else largest)
    return Unit(unit.size, unit.name.replace("µ", "u")) if is_printed else unit


def size_unit(size: float) -> Unit:
    for exponent, name in [(15, "PB"), (12, "TB"), (9, "GB"), (6, "MB"), (3, "kB")]:
        if size >= 10**exponent:
            return Unit(10**exponent, name)
    return Unit(1, "B")


def format_number(value: float) -> str:
    """Four significant digits, or all those before the point."""
    if math.isnan(value):
        return MISSING
    return f"{value:,.0f}" if abs(value) >= 999.95 else f"{value + 0.0:.4g}"


def format_time(seconds: float) -> str:
    return time_unit(abs(seconds)).format(seconds)


def format_size(size: float) -> str:
    return size_unit(abs(size)).format(size)


def format_change(share: float) -> str:
    return "-" if math.isnan(share) else f"{share:+.1%}"


def mark_bound(text: str, is_lower_bound: bool) -> str:
    return f"≥ {text}" if is_lower_bound and text[0].isdigit() else text


def count_of(count: float, noun: str) -> str:
    return f"{count:,.0f} {noun}{'' if count == 1 else 's'}"
