# SPDX-License-Identifier: GPL-2.0-only
"""The course of a sweep: check every setting, find kept runs, do the others."""

import json
import shutil
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing
from operator import attrgetter
from pathlib import Path

from ..core.comparison import DESCRIPTION_FILE, Comparison
from ..core.files import hash_text, writing
from ..core.metrics import measure
from ..core.process import Surroundings
from ..core.results import Results
from ..core.scenario import Scenario
from ..errors import Error
from .cluster import Cluster
from .dependencies import Ledger, describe
from .folder import Row, create, hold, keep_other_comparison, write_comparison, write_runs
from .grid import Grid, Run, Setting
from .parallel import Answers, count_jobs, map_in_children, show_progress
from .run import Reply, Request, Simulator
from .store import StoredRun

_GET_ERROR = attrgetter("error")
_MOST_WARNINGS = 10


class Sweep:
    def __init__(
        self, scenario: Scenario, grid: Grid, output: Path, warn: Callable[[str], None]
    ) -> None:
        self.grid = grid
        self.output = output.absolute()
        self.reused = 0
        self.warnings: dict[Run, list[str]] = {}
        #: What loading each setting gave.
        self.loaded: dict[Setting, Reply] = {}
        self._scenario = scenario
        # It replaces only an earlier comparison of this file.
        self._origin = grid.source or scenario.path
        self._warn = warn
        self._warned: set[str] = set()
        self._ledger = Ledger()
        self._rows: dict[Run, Row] = {}
        self._inputs: dict[str, Path] = {}
        self._is_described = False

    def run(self, jobs: int | None, dask: str | None) -> Comparison:
        [comparison] = run_sweeps([self], jobs, dask, self._warn)
        return comparison

    def _complete(self, scratch: Path, jobs: int, cluster: Cluster | None) -> Comparison:
        missing = [run for run in self.grid.runs if not self._reuse(run)]
        # Runs that were reused show that it is the same scenario.
        if not self.reused and (home := keep_other_comparison(self.output, self._origin)):
            self._warn(f"the earlier comparison may be of another scenario; it is kept in '{home}'")
        # An earlier comparison stays until this one has something new to show.
        if not (self.output / DESCRIPTION_FILE).exists():
            self._describe()
        try:
            self._simulate(missing, scratch, jobs, cluster)
        finally:
            if self._is_described:
                write_runs(self.output, self.grid, self._rows)
        self._describe()
        return Comparison(self.output)

    def _describe(self) -> None:
        if not self._is_described:
            write_comparison(self.output, self.grid, self._rows, self._origin)
            self._is_described = True

    def _request(self, run: Run, output: Path | None = None) -> Request:
        scenario = self._scenario.with_overrides([*run.setting.overrides, f"seed={run.seed}"])
        return Request(scenario, output)

    def check(self, jobs: int) -> None:
        """Finds bad input before anything runs, and what each setting reads."""
        settings = self.grid.settings
        # Always the same seed, so that the resolved scenario does not depend on the list.
        requests = [self._request(Run(setting, 1)) for setting in settings]
        answers = _carry_out_locally(requests, jobs)
        checked = 0
        with show_progress(answers, "settings checked", len(settings), _GET_ERROR) as replies:
            for index, reply in replies:
                self.loaded[settings[index]] = reply
                # In the grid's order, so that the same input gets the same message.
                while checked < len(settings) and settings[checked] in self.loaded:
                    self._check_loaded(settings[checked])
                    checked += 1
        for warning in self.grid.warnings:
            self._warn(warning)
        first_with: dict[str, Setting] = {}
        for setting in (setting for setting in settings if not setting.may_repeat):
            first = first_with.setdefault(self.loaded[setting].resolved_yaml, setting)
            if first is not setting:
                self._warn(f"the settings '{first.label}' and '{setting.label}' are one scenario")

    def _check_loaded(self, setting: Setting) -> None:
        reply = self.loaded[setting]
        if reply.error:
            source = f" of '{self.grid.source}'" if self.grid.source else ""
            where = f" (in setting '{setting.label}'{source})" if setting.values else ""
            raise Error(reply.error + where)
        if differing := self._ledger.find_difference(reply.dependencies):
            raise Error(f"{describe(differing)} changed while the scenario was being loaded")

    def _identify(self, run: Run) -> str:
        loaded = self.loaded[run.setting]
        given = [self._scenario._text, self._scenario.overrides, run.seed]
        found = [loaded.resolved_yaml, loaded.dependencies]
        return hash_text(json.dumps(given + found, sort_keys=True))

    def _reuse(self, run: Run) -> bool:
        stored = StoredRun(self.output, run)
        record = stored.find(self._identify(run), self._ledger)
        if record:
            self._add_row(run, stored)
            self._pass_on(run, record.warnings)
            self.reused += 1
        return record is not None

    def _simulate(self, runs: list[Run], scratch: Path, jobs: int, cluster: Cluster | None) -> None:
        # Seed by seed, so that an interrupted sweep has pairs.
        order = {seed: index for index, seed in enumerate(self.grid.seeds)}
        runs = sorted(runs, key=lambda run: order[run.seed])
        folders = {index: scratch / str(index) for index in range(len(runs))}
        requests = list(map(self._request, runs, folders.values()))
        answers = cluster.run(requests) if cluster else _carry_out_locally(requests, jobs)
        total = len(self.grid.runs)
        try:
            with show_progress(answers, "runs", total, _GET_ERROR, self.reused) as replies:
                for index, reply in replies:
                    self._accept(runs[index], reply, folder := folders.pop(index))
                    shutil.rmtree(folder, ignore_errors=True)
        finally:
            # Those that were under way have saved what they had simulated.
            for index, folder in folders.items():
                StoredRun(self.output, runs[index]).keep_cut_short(folder)

    def _accept(self, run: Run, reply: Reply, folder: Path) -> None:
        stored = StoredRun(self.output, run)
        if reply.error.startswith("cannot write '") and not reply.worker:
            # The other runs would meet the same disk.
            raise OSError(reply.error.rpartition(": ")[2])
        if not reply.error and (differing := self._find_difference(run, reply)):
            remote = "differs from the client's, or " if reply.worker else ""
            reply.error = f"{describe(differing)} {remote}changed during the sweep"
        if reply.error:
            error = f"on worker {reply.worker}: {reply.error}" if reply.worker else reply.error
            self._rows[run] = Row("failed", error=error)
            stored.note_failure(error, reply.log)
            stored.keep_cut_short(folder)
            return
        self._describe()
        stored.keep(self._identify(run), reply, folder, self._inputs)
        self._add_row(run, stored)
        self._pass_on(run, reply.warnings)

    def _find_difference(self, run: Run, reply: Reply) -> str | None:
        """A run must have read all that its setting read when it was checked, and as it was."""
        unread = self.loaded[run.setting].dependencies.keys() - reply.dependencies.keys()
        return min(unread) if unread else self._ledger.find_difference(reply.dependencies)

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


def _carry_out_locally(requests: list[Request], jobs: int) -> Answers[Reply]:
    surroundings = Surroundings.read()
    return map_in_children(Simulator.carry_out, requests, jobs, lambda: Simulator(surroundings))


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
            with writing("the comparison", sweep.output):
                stack.enter_context(create(sweep.output))
        for sweep in sweeps:
            with writing("the comparison", sweep.output):
                sweep.check(jobs)
        cluster = None if dask is None else stack.enter_context(closing(Cluster(dask, warn)))
        scratches = []
        for sweep in sweeps:
            with writing("the comparison", sweep.output):
                scratches.append(stack.enter_context(hold(sweep.output)))
        on_start()
        for sweep, scratch in zip(sweeps, scratches, strict=True):
            with writing("the comparison", sweep.output):
                comparison = sweep._complete(scratch, jobs, cluster)
            yield comparison
