# SPDX-License-Identifier: GPL-2.0-only
"""The course of a sweep: check every setting, find kept runs, do the others."""

import json
import os
import tempfile
from collections.abc import Callable, Generator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing
from pathlib import Path

from ..errors import Error
from ..results import Results
from ..scenario import Scenario
from .cluster import Cluster
from .comparison import DESCRIPTION_FILE, Comparison
from .dependencies import Dependencies, Ledger, describe, get_import_path
from .files import writing
from .folder import Row, create, hold, keep_other_comparison, write_comparison, write_runs
from .grid import Grid, Run, Setting
from .hashes import hash_text
from .local import run_locally
from .messages import RESULTS_FOLDER, Reply, Request
from .metrics import measure
from .progress import Progress
from .store import StoredRun

_MOST_WARNINGS = 10


class Sweep:
    def __init__(
        self,
        scenario: Scenario,
        grid: Grid,
        output: Path,
        warn: Callable[[str], None],
        origin: Path | None = None,
    ) -> None:
        """`origin` is the file whose earlier comparison it replaces, by default the scenario."""
        self._origin = origin or scenario.path
        self.reused = 0
        self.warnings: dict[Run, list[str]] = {}
        self._scenario = scenario
        self._grid = grid
        self._output = output.absolute()
        self._warn = warn
        self._warned: set[str] = set()
        self._ledger = Ledger()
        self._loaded: dict[Setting, Reply] = {}
        self._rows: dict[Run, Row] = {}
        self._inputs: dict[str, Path] = {}
        self._is_described = False

    def run(self, jobs: int | None, dask: str | None) -> Comparison:
        [comparison] = run_sweeps([self], jobs, dask, self._warn)
        return comparison

    def get_resolved_yaml(self, setting: Setting) -> str:
        return self._loaded[setting].resolved_yaml

    def _writing(self) -> AbstractContextManager[None]:
        return writing("the comparison", self._output)

    def _complete(self, scratch: Path, jobs: int, cluster: Cluster | None) -> Comparison:
        missing = [run for run in self._grid.runs if not self._reuse(run)]
        # Runs that were reused show that it is the same scenario.
        if not self.reused and (home := keep_other_comparison(self._output, self._origin)):
            self._warn(f"the earlier comparison may be of another scenario; it is kept in '{home}'")
        # An earlier comparison stays until this one has something new to show.
        if not (self._output / DESCRIPTION_FILE).exists():
            self._describe()
        try:
            self._simulate(missing, scratch, jobs, cluster)
        finally:
            if self._is_described:
                write_runs(self._output, self._grid, self._rows)
        self._describe()
        return Comparison(self._output)

    def _describe(self) -> None:
        if not self._is_described:
            write_comparison(self._output, self._grid, self._rows, self._origin)
            self._is_described = True

    def _request(self, run: Run, expected: Dependencies | None = None) -> Request:
        scenario = self._scenario.with_overrides([*run.setting.overrides, f"seed={run.seed}"])
        return Request(scenario, os.getcwd(), get_import_path(), expected)

    def check(self, jobs: int) -> None:
        """Finds bad input before anything runs, and what each setting reads."""
        settings = self._grid.settings
        # Always the same seed, so that the resolved scenario does not depend on the list.
        requests = [self._request(Run(setting, 1)) for setting in settings]
        checked = 0
        with (
            tempfile.TemporaryDirectory() as scratch,
            closing(run_locally(requests, Path(scratch), jobs)) as answers,
            Progress("settings checked", len(settings)) as progress,
        ):
            for index, reply, _ in answers:
                self._loaded[settings[index]] = reply
                progress.advance()
                # In the grid's order, so that the same input gets the same message.
                while checked < len(settings) and settings[checked] in self._loaded:
                    self._check_loaded(settings[checked])
                    checked += 1
        for warning in self._grid.warnings:
            self._warn(warning)
        first_with: dict[str, Setting] = {}
        for setting in filter(self._grid.should_be_unique, settings):
            first = first_with.setdefault(self._loaded[setting].resolved_yaml, setting)
            if first is not setting:
                self._warn(f"the settings '{first.label}' and '{setting.label}' are one scenario")

    def _check_loaded(self, setting: Setting) -> None:
        reply = self._loaded[setting]
        if reply.error:
            raise Error(reply.error + self._grid.locate(setting))
        if differing := self._ledger.find_difference(reply.dependencies):
            raise Error(f"{describe(differing)} changed while the scenario was being loaded")

    def _identify(self, run: Run) -> str:
        loaded = self._loaded[run.setting]
        given = [self._scenario._text, self._scenario.overrides, run.seed]
        found = [loaded.resolved_yaml, loaded.dependencies]
        return hash_text(json.dumps(given + found, sort_keys=True))

    def _reuse(self, run: Run) -> bool:
        stored = StoredRun(self._output, run)
        record = stored.find(self._identify(run), self._ledger)
        if record:
            self._add_row(run, stored)
            self._pass_on(run, record.warnings)
            self.reused += 1
        return record is not None

    def _simulate(self, runs: list[Run], scratch: Path, jobs: int, cluster: Cluster | None) -> None:
        # Seed by seed, so that an interrupted sweep has pairs.
        order = {seed: index for index, seed in enumerate(self._grid.seeds)}
        runs = sorted(runs, key=lambda run: order[run.seed])
        requests = [self._request(run, self._loaded[run.setting].dependencies) for run in runs]

        def keep_interrupted(index: int, folder: Path) -> None:
            StoredRun(self._output, runs[index]).keep_cut_short(folder / RESULTS_FOLDER)

        answers = (
            cluster.run(requests, scratch)
            if cluster
            else run_locally(requests, scratch, jobs, keep_interrupted)
        )
        with closing(answers), Progress("runs", len(self._grid.runs), self.reused) as progress:
            for index, reply, folder in answers:
                progress.clear()
                progress.advance(failed=not self._accept(runs[index], reply, folder))

    def _accept(self, run: Run, reply: Reply, folder: Path) -> bool:
        stored = StoredRun(self._output, run)
        error = reply.error
        if error.startswith("cannot write '") and not reply.worker:
            # The other runs would meet the same disk.
            raise OSError(error.rpartition(": ")[2])
        if differing := reply.differing or self._ledger.find_difference(reply.dependencies):
            remote = "differs from the client's, or " if reply.worker else ""
            error = f"{describe(differing)} {remote}changed during the sweep"
        if error:
            error = f"on worker {reply.worker}: {error}" if reply.worker else error
            self._rows[run] = Row("failed", error=error)
            stored.note_failure(error, reply.log)
            stored.keep_cut_short(folder / RESULTS_FOLDER)
            return False
        self._describe()
        stored.keep(self._identify(run), reply, folder / RESULTS_FOLDER, self._inputs)
        self._add_row(run, stored)
        self._pass_on(run, reply.warnings)
        return True

    def _add_row(self, run: Run, stored: StoredRun) -> None:
        results = Results(stored.folder)
        outcome = results.summary["outcome"]
        reason = results.summary["unfinished"] if outcome == "stuck" else ""
        self._rows[run] = Row(outcome, str(stored.relative), reason, measure(results))

    def _pass_on(self, run: Run, warnings: Sequence[str]) -> None:
        # Why a run is stuck is reported with the table.
        self.warnings[run] = [warning for warning in warnings if warning != self._rows[run].error]
        for warning in self.warnings[run]:
            if warning in self._warned:
                continue
            self._warned.add(warning)
            if len(self._warned) <= _MOST_WARNINGS:
                self._warn(f"{warning} (first in {run})")
            elif len(self._warned) == _MOST_WARNINGS + 1:
                self._warn("there are more warnings; each run's are in its kept.json")


def count_jobs(jobs: int | None) -> int:
    """How many runs go at a time."""
    if jobs is None:
        return len(os.sched_getaffinity(0))
    if not isinstance(jobs, int) or jobs < 1:
        raise Error(f"the number of runs at a time must be at least 1, not {jobs!r}")
    return jobs


def run_sweeps(
    sweeps: Sequence[Sweep],
    jobs: int | None,
    dask: str | None,
    warn: Callable[[str], None],
    on_start: Callable[[], None] = lambda: None,
) -> Generator[Comparison, None, None]:
    """Checks all sweeps and locks their folders, calls `on_start`, and yields each as it ends."""
    jobs = count_jobs(jobs)
    with ExitStack() as stack:
        # First, since a plug-in may list the folder in which these appear.
        for sweep in sweeps:
            with sweep._writing():
                stack.enter_context(create(sweep._output))
        for sweep in sweeps:
            with sweep._writing():
                sweep.check(jobs)
        cluster = None if dask is None else stack.enter_context(closing(Cluster(dask, warn)))
        scratches = []
        for sweep in sweeps:
            with sweep._writing():
                scratches.append(stack.enter_context(hold(sweep._output)))
        on_start()
        for sweep, scratch in zip(sweeps, scratches, strict=True):
            with sweep._writing():
                comparison = sweep._complete(scratch, jobs, cluster)
            yield comparison
