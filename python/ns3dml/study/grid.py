# SPDX-License-Identifier: GPL-2.0-only
"""The settings and seeds of a sweep."""

import itertools
import math
import numbers
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..core.scenario import format_value
from ..errors import Error

MAX_RUNS = 1_000_000

# A quote opens a string only where a YAML value can begin.
_TOKEN = re.compile(r"""(?<![^\s,:\[{])(?:"(?:\\.|[^"\\])*"|'(?:''|[^'])*')|.""", re.DOTALL)
_PLAIN_TEXT = re.compile(r"[\w./][\w./-]*( [\w./-]+)*", re.ASCII)
_SAYS_LITTLE_ALONE = re.compile(r"[-+.\d\[].*|true|false|null|none|auto", re.DOTALL)


@dataclass(frozen=True)
class Setting:
    """A point of the grid."""

    label: str
    values: tuple[str, ...]
    overrides: tuple[str, ...]
    #: Whether it is no mistake if another setting is the same scenario.
    may_repeat: bool = False


@dataclass(frozen=True)
class Run:
    setting: Setting
    seed: int

    def __str__(self) -> str:
        return f"{self.setting.label}, seed {self.seed}"


@dataclass
class Grid:
    name: str
    #: The values of each key, or the labels of each axis.
    vary: dict[str, list[str]]
    seeds: list[int]
    #: The `--set` words that hold for all settings.
    fixed: list[str]
    settings: list[Setting]
    warnings: list[str]
    #: The sweep file, if it comes from one.
    source: Path | None = None
    runs: list[Run] = field(init=False)

    def __post_init__(self) -> None:
        self.runs = [Run(setting, seed) for setting in self.settings for seed in self.seeds]


def list_points(vary: Mapping[str, Sequence[str]], seeds: Sequence[int]) -> list[dict[str, str]]:
    """Every combination of the values."""
    if (count := len(seeds) * math.prod(map(len, vary.values()))) > MAX_RUNS:
        raise Error(f"{count:,} runs are more than the limit of {MAX_RUNS:,}")
    return [dict(zip(vary, values, strict=True)) for values in itertools.product(*vary.values())]


def vary_keys(
    name: str,
    vary: dict[str, list[str]],
    seeds: int | Iterable[int],
    fixed: Sequence[str] = (),
    applied: Sequence[str] = (),
) -> Grid:
    """Values are YAML. `fixed` holds `--set` words, and `applied` those that the scenario has."""
    # As with --set, these are applied again after the varied section that holds them.
    sections = tuple(f"{key}." for key in vary)
    words = [*(word for word in applied if word.startswith(sections)), *fixed]
    fixed_keys = [word.partition("=")[0].strip() for word in words]
    if "seed" in [*vary, *fixed_keys]:
        raise Error("a comparison sets the seed itself; list the seeds, as in --seeds 3,7")
    for key, values in vary.items():
        if key in fixed_keys:
            raise Error(f"'{key}' is both set and varied")
        if not values or "" in values:
            raise Error(f"a value of '{key}' is missing")
        _refuse_repeats(values, f"the values of '{key}'")
    seeds = list_seeds(seeds)
    settings = [_make_setting(name, point, words) for point in list_points(vary, seeds)]
    warnings = list(_find_overruled_values(vary, fixed_keys))
    return Grid(name, vary, seeds, [*applied, *fixed], settings, warnings)


def _find_overruled_values(vary: Mapping[str, Sequence[str]], fixed: list[str]) -> Iterator[str]:
    """A label would then name a value that its runs did not have."""
    for inner in [*fixed, *vary]:
        as_key = re.compile(rf"""[{{,]\s*["']?{re.escape(inner.rpartition(".")[2])}["']?:""")
        for key, values in vary.items():
            if inner.startswith(f"{key}.") and any(map(as_key.search, values)):
                yield f"'{inner}' overrules what the values of '{key}' say about it"


def _make_setting(name: str, point: dict[str, str], overrides: list[str]) -> Setting:
    # Setting a section replaces all of it, so keys within a varied section must follow it.
    for key in sorted(point, key=lambda key: key.count(".")):
        within = [word for word in overrides if word.startswith(f"{key}.")]
        overrides = [word for word in overrides if word not in within]
        overrides += [f"{key}={point[key]}", *within]
    return Setting(_label(point) or name, tuple(point.values()), tuple(overrides))


def split_values(text: str) -> list[str]:
    """Splits at the commas that are outside brackets and quotes."""
    values, depth = [""], 0
    for token in _TOKEN.findall(text):
        depth += (token in ("[", "{")) - (token in ("]", "}"))
        if token == "," and depth == 0:
            values.append("")
        else:
            values[-1] += token
    return [value.strip() for value in values]


def format_values(key: str, values: Iterable[object]) -> list[str]:
    """Python values as YAML text, with no quotes around plain words."""
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise Error(f"the values of '{key}' must be a list, not {values!r}")
    return [
        value
        if isinstance(value, str) and _PLAIN_TEXT.fullmatch(value) and value.lower() != "null"
        else format_value(value)
        for value in values
    ]


def _label(point: dict[str, str]) -> str:
    if len(point) == 1:
        return next(iter(point.values()))
    endings = {key: re.split(r"\.|::", key)[-1] for key in point}
    uses = Counter(endings.values())
    return ", ".join(
        f"{endings[key] if uses[endings[key]] == 1 else key}={value}"
        if _SAYS_LITTLE_ALONE.fullmatch(value)
        else value
        for key, value in point.items()
    )


def list_seeds(seeds: int | Iterable[int]) -> list[int]:
    if not isinstance(seeds, Iterable):
        if not _is_whole(seeds) or not 1 <= seeds <= MAX_RUNS:
            raise Error(f"the number of seeds must be from 1 to {MAX_RUNS:,}, not {seeds!r}")
        return list(range(1, seeds + 1))
    listed = list(seeds)
    if not listed or not all(_is_whole(seed) and 0 <= seed < 2**63 for seed in listed):
        raise Error(f"seeds must be whole numbers from 0 to 2^63 - 1, not {listed!r}")
    _refuse_repeats(listed, "the seeds")
    return [int(seed) for seed in listed]


def _is_whole(value: object) -> bool:
    return isinstance(value, numbers.Integral) and not isinstance(value, bool)


def _refuse_repeats(items: Iterable[object], where: str) -> None:
    for item, count in Counter(items).items():
        if count > 1:
            raise Error(f"'{item}' is repeated in {where}")
