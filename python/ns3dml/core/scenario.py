# SPDX-License-Identifier: GPL-2.0-only
"""A scenario, from a file or from Python values."""

from __future__ import annotations

import copy
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from ..errors import Error
from .files import StrPath
from .results import Results
from .simulation import Simulation


def _make_plain(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):  # NumPy's and pandas' numbers and arrays.
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, range):
        return list(value)
    hint = "; register it, and give its name" if isinstance(value, type) else ""
    raise TypeError(f"{value!r:.60} is not a number, text, list or dict{hint}")


def format_value(value: object) -> str:
    """A Python value as JSON, which is YAML too."""
    try:
        return json.dumps(value, ensure_ascii=False, allow_nan=False, default=_make_plain)
    except (TypeError, ValueError) as error:
        raise Error(f"a scenario cannot hold this: {error}") from error


class Scenario:
    """Takes the keys of a scenario file. It never changes, and is checked when it is started."""

    def __init__(self, keys: Mapping[str, object], directory: StrPath = ".") -> None:
        """Paths among the keys are relative to `directory`."""
        if not isinstance(keys, Mapping):
            raise Error("Scenario takes a dict; for a file, use Scenario.load")
        self.directory = Path(directory).absolute()
        self.path: Path | None = None
        self.overrides: tuple[str, ...] = ()
        self._text: str | None = format_value(keys)

    @classmethod
    def load(cls, path: StrPath) -> Scenario:
        """A scenario file, which is read whenever the scenario is started."""
        if not os.path.exists(path):
            raise Error(f"cannot read '{os.fspath(path)}': No such file or directory")
        scenario = cls({}, Path(path).parent)
        scenario.path = Path(path).absolute()
        scenario._text = None
        return scenario

    def with_overrides(self, assignments: Iterable[str]) -> Scenario:
        """A copy, changed as by `--set` with each `key.path=value`."""
        if isinstance(assignments, str):
            assignments = [assignments]
        scenario = copy.copy(self)
        scenario.overrides = (*self.overrides, *assignments)
        return scenario

    def with_settings(self, settings: Mapping[str, object]) -> Scenario:
        """The same with Python values: `{"network.cc": "hpcc", "jobs.a.hosts": [0, 1]}`."""
        return self.with_overrides(f"{key}={format_value(item)}" for key, item in settings.items())

    def start(self, output: StrPath | None = None) -> Simulation:
        """Checks the scenario and sets it up at time 0. Results will be written to `output`."""
        source = self.path or self.directory / "<scenario>"
        return Simulation(source, self._text, self.overrides, output)

    def run(self, output: StrPath | None = None) -> Results:
        """Runs it to the end. Without `output`, the files last as long as the results do."""
        with self.start(output) as simulation:
            return simulation.run()
