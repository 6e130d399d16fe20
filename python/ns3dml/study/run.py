# SPDX-License-Identifier: GPL-2.0-only
"""Loads or runs one scenario of a sweep in another process. Each run has one of its own."""

import os
import sys
import tempfile
import traceback
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..core import reads
from ..core.process import Child, Surroundings
from ..core.scenario import Scenario
from ..errors import Error, SimulationWarning
from .dependencies import LIBRARY, Dependencies, Ledger, describe, read_state
from .parallel import IsCancelled

_LOG_BYTES = 64 * 1024
_NS3_VARIABLES = ("NS_ATTRIBUTE_DEFAULT", "NS_GLOBAL_VALUE")


class Request(NamedTuple):
    """Without `output`, the scenario is only loaded."""

    scenario: Scenario
    output: Path | None


@dataclass
class Reply:
    error: str = ""
    dependencies: Dependencies = field(default_factory=dict)
    resolved_yaml: str = ""
    has_plugins: bool = False
    warnings: list[str] = field(default_factory=list)
    log: str = ""
    worker: str = ""


class Simulator(Child):
    """It keeps what the process prints."""

    def __init__(self, surroundings: Surroundings) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        super().__init__(log=self._log, surroundings=surroundings)

    def close(self) -> None:
        super().close()
        if not self._log.closed:
            with self._log as log:
                log.seek(max(0, log.seek(0, os.SEEK_END) - _LOG_BYTES))
                self._printed = log.read().decode(errors="replace")

    def carry_out(self, request: Request, is_cancelled: IsCancelled) -> Reply:
        try:
            answer: tuple[Reply, list[str]] = self.ask((_answer, request), is_cancelled)
        except Error as error:
            # After its own message, ns-3 ends with one of the C++ library.
            lines = self._printed.strip().splitlines()
            lines = [line for line in lines if not line.startswith("terminate ")]
            return Reply(f"{error}: {lines[-1][:500]}" if lines else str(error), log=self._printed)
        reply, libraries = answer
        # Here, where their hashes are known from earlier runs.
        reply.dependencies |= {LIBRARY + path: read_state(LIBRARY + path) for path in libraries}
        # Loading a scenario without plug-ins leaves the process as it was.
        if request.output or reply.error or reply.has_plugins:
            self.close()
            reply.log = self._printed
        return reply


def _answer(request: Request) -> tuple[Reply, list[str]]:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default", SimulationWarning)
        try:
            reply = _simulate(request.scenario, request.output)
        except (Exception, SystemExit) as error:
            reply = Reply(_explain(error))
    reply.warnings = list(dict.fromkeys(str(warning.message) for warning in caught))
    return reply, _list_libraries()


def _simulate(scenario: Scenario, output: Path | None) -> Reply:
    seen: Dependencies = {}

    def note(name: str) -> None:
        # Reading back its own summary does not make a run depend on it.
        if name not in seen and not name.startswith(f"{reads.FILE}{output}{os.sep}"):
            # First, since hashing a file reads it too.
            seen[name] = ""
            seen[name] = read_state(name)

    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] == "ns3dml" and module.__file__ and name != "ns3dml._core":
            note(reads.FILE + module.__file__)
    for name in _NS3_VARIABLES:
        note(reads.VARIABLE + name)
    reads.listen(note)
    reads.watch_variables()
    with scenario.start(output) as simulation:
        for path in simulation.inputs:
            note(f"{reads.FILE}{path}")
        if output is None:
            reads.forget(note)
            has_plugins = bool(simulation.resolved.get("plugins"))
            return Reply("", seen, simulation.resolved_yaml, has_plugins)
        if simulation.run().summary["outcome"] == "interrupted":
            return Reply("a signal interrupted the run")
    files = {name: state for name, state in seen.items() if name.startswith(reads.FILE)}
    if changed := Ledger().find_difference(files):
        return Reply(f"{describe(changed)} changed during the run")
    return Reply(dependencies=seen)


def _list_libraries() -> list[str]:
    """One that was replaced has " (deleted)" after its name, and so differs from the sweep's."""
    with open("/proc/self/maps", "rb") as maps:
        rows = [os.fsdecode(line).rstrip("\n").split(maxsplit=5) for line in maps]
    paths = (row[5] for row in rows if len(row) == 6 and "x" in row[1])
    return sorted({p for p in paths if p.startswith("/") and not p.startswith("/memfd:")})


def _explain(error: BaseException) -> str:
    if not isinstance(error, Error) or error.__cause__:
        traceback.print_exception(error)
    if isinstance(error, Error):
        return str(error)
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({place.filename}:{place.lineno})"
