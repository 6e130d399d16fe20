# SPDX-License-Identifier: GPL-2.0-only
"""A run that is under way."""

import os
import sys
import time
import warnings
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from ..errors import Error, SimulationWarning
from ..native import bindings
from .adapters import SourceAdapter
from .document import parse_document
from .files import StrPath
from .gradient_source import GradientSource
from .plugins import PluginScope
from .results import Results, TemporaryFolder

_PATIENCE_AT_EXIT = 5.0


def _release(run: bindings.Run, plugins: PluginScope) -> None:
    """Also at exit, when a daemon thread that is still inside the run would abort Python."""
    deadline = time.monotonic() + _PATIENCE_AT_EXIT
    while run.interrupt() and time.monotonic() < deadline:
        time.sleep(0.01)
    plugins.close()
    run.close()


def _to_seconds(value: float | str) -> float:
    return bindings.parse_time(value) if isinstance(value, str) else float(value)


def _warn(message: str) -> None:
    """At the line that called into the package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, SimulationWarning, stacklevel=level)


class Simulation:
    """What `Scenario.start` returns. One can be open at a time; use it in a `with` statement."""

    def __init__(
        self, path: Path, text: str | None, overrides: Sequence[str], output: StrPath | None
    ) -> None:
        self._output = None if output is None else Path(output).absolute()
        self._run = bindings.Run()
        self._release = weakref.finalize(self, _release, self._run, PluginScope())
        try:
            notes, files, resolved = self._run.load(
                os.fsencode(path),
                None if text is None else text.encode(errors="surrogateescape"),
                [assignment.encode(errors="surrogateescape") for assignment in overrides],
                os.fsencode(self._output or ""),
            )
            self._pass_on_events()
        except BaseException:
            self.close()
            raise
        #: How the files that the scenario names were read.
        self.notes = [note.decode(errors="replace") for note in notes]
        #: Every file that was read, plugins included.
        self.inputs = ([path] if text is None else []) + [Path(os.fsdecode(f)) for f in files]
        #: The scenario with every default filled in.
        self.resolved_yaml = resolved.decode(errors="replace")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        try:
            if error is not None:
                self._run.abandon(f"{type(error).__name__}: {error}".encode(errors="replace"))
        finally:
            self.close()

    @property
    def resolved(self) -> Any:
        """`resolved_yaml` as dicts and lists, in which every value is text."""
        return parse_document(self.resolved_yaml, "<scenario>").as_plain()

    @property
    def view(self) -> bindings.ClusterView:
        """The cluster as a policy would see it now."""
        return self._run.view()

    @property
    def now(self) -> float:
        return self.view.now

    def attach(self, job: str, source: GradientSource) -> bindings.Job:
        """Puts real training behind the parameter-server job of this name, before it starts."""
        if not isinstance(source, GradientSource):
            raise Error(f"attach takes a GradientSource, not {source!r:.60}")
        return self._run.attach(job, SourceAdapter(source))

    def run_until(self, time: float | str) -> bool:
        """Runs all that happens up to and at `time`. Returns whether the run can go on."""
        return self._step(_to_seconds(time))

    def step(self, duration: float | str | None = None) -> bool:
        """The same for `duration`, or else until a job arrives, leaves or is decided on."""
        if duration is None:
            return self._step(None)
        seconds = _to_seconds(duration)
        if not seconds >= 1e-9:
            raise Error(f"a step takes a nanosecond or more, not {duration!r}")
        return self._step(self.now + seconds)

    def run(self) -> Results:
        """Runs to the end, and closes."""
        return self._finish(runs_on=True)

    def stop(self) -> Results:
        """Ends the run where it stands, and closes."""
        return self._finish(runs_on=False)

    def close(self) -> None:
        """Frees the simulator, and writes nothing."""
        self._run.close()
        self._release()

    def _step(self, until: float | None) -> bool:
        try:
            goes_on = self._run.step(until)
        finally:
            if self._run.is_spent():
                self.close()
        self._pass_on_events()
        return goes_on

    def _finish(self, runs_on: bool) -> Results:
        folder = self._output or TemporaryFolder()
        try:
            self._run.finish(runs_on, os.fsencode(folder))
        finally:
            if self._run.is_spent():
                self.close()
        self._pass_on_events()
        results = Results(folder)
        if results.summary["outcome"] == "stuck":
            _warn(results.summary["unfinished"])
        return results

    def _pass_on_events(self) -> None:
        if (interruption := self._run.take_interruption()) is not None:
            raise interruption
        for message in self._run.take_warnings():
            _warn(message.decode(errors="replace"))
