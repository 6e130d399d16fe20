# SPDX-License-Identifier: GPL-2.0-only
"""Runs that stop at each task to ask for its host.

They have a process of their own: ns-3 allows one run in a process, and it calls its placement
policy, while an agent wants to call the simulator.
"""

from __future__ import annotations

import multiprocessing
import os
import subprocess
import sys
import weakref
from multiprocessing.connection import Connection
from typing import NamedTuple

from ..errors import Error
from ..results import Results
from ..scenario import Scenario
from ..sweep.dependencies import get_import_path
from .state import Array, Features

_SECONDS_TO_END = 3


class Survey(NamedTuple):
    hosts: list[int]
    gpus: int


class Question(NamedTuple):
    """`job_seconds` is the time that all jobs have spent in the cluster so far."""

    features: Features
    has_room: Array
    job: str
    is_server: bool
    now: float
    job_seconds: float


class Ending(NamedTuple):
    """`features` are of the cluster as the run leaves it."""

    features: Features
    results: Results
    job_seconds: float


class Episodes:
    """The agent's end. Its other end is `runner.py`."""

    def __init__(self) -> None:
        self._pipe, theirs = multiprocessing.Pipe()
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.runner", str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                env={**os.environ, "PYTHONPATH": os.pathsep.join(get_import_path())}
                | {"PYTHONHASHSEED": "0"},
                # Ctrl-C is the agent's to handle.
                start_new_session=True,
            )
        self._end = weakref.finalize(self, _end, self._pipe, process, os.getpid())

    @property
    def is_open(self) -> bool:
        return self._end.alive

    def close(self) -> None:
        self._end()

    def ask(self, request: tuple[str, Scenario] | int) -> Survey | Question | Ending:
        """("survey", scenario), ("run", scenario), or the position of the host for a question."""
        try:
            self._pipe.send(request)
            reply: Survey | Question | Ending | str = self._pipe.recv()
        except BaseException as error:
            # A late reply would be taken for that of the next request.
            self.close()
            if isinstance(error, EOFError | ConnectionError):
                raise Error("the simulator's process has ended") from error
            raise
        if isinstance(reply, str):
            raise Error(reply)
        return reply


def _end(pipe: Connection, process: subprocess.Popen[bytes], owner: int) -> None:
    pipe.close()
    if os.getpid() == owner:
        try:
            process.wait(_SECONDS_TO_END)
        except subprocess.TimeoutExpired:
            process.terminate()
            process.wait()
