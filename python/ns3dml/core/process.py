# SPDX-License-Identifier: GPL-2.0-only
"""Python processes that work for this one.

A simulation or a solver can abort, ns-3 allows one run in a process, and C++ plug-ins stay loaded.
`multiprocessing` would import the user's script again, and cannot start from a Dask worker.
"""

from __future__ import annotations

import contextlib
import ctypes
import functools
import multiprocessing
import os
import signal
import subprocess
import sys
import weakref
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import IO, Any, NamedTuple

from ..errors import Error

_POLL_SECONDS = 0.02
_SECONDS_TO_SAVE = 5
_PR_SET_PDEATHSIG = 1


class Surroundings(NamedTuple):
    """What a child takes over from the process that asks for its work."""

    working_folder: str
    import_path: list[str]

    @classmethod
    def read(cls) -> Surroundings:
        return cls(os.getcwd(), [os.path.abspath(folder) for folder in sys.path])


class Child:
    """A process in which `serve` answers. By default, a request is (function, *arguments)."""

    def __init__(
        self,
        serve: Callable[[Connection], None] | None = None,
        log: IO[bytes] | int | None = None,
        surroundings: Surroundings | None = None,
    ) -> None:
        folder, import_path = surroundings or Surroundings.read()
        variables = {"PYTHONPATH": os.pathsep.join(import_path), "PYTHONUNBUFFERED": "1"}
        # A plug-in that walks a set of names must meet the same order in every process.
        variables["PYTHONHASHSEED"] = "0"
        self._pipe, theirs = multiprocessing.Pipe()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[theirs.fileno()],
                # A Dask worker may lack it, which matters only if a relative path is then read.
                cwd=folder if os.path.isdir(folder) else None,
                env=os.environ | variables,
                # Ctrl-C is then the parent's alone, and the group holds what a plug-in starts.
                start_new_session=True,
            )
        self._end = weakref.finalize(self, _end, self._pipe, self._process, os.getpid())
        self._pipe.send(serve or functools.partial(_serve_calls, os.getpid()))

    @property
    def is_open(self) -> bool:
        return self._end.alive

    def close(self) -> None:
        """No process is left when this returns."""
        self._end()

    def ask(self, request: object, is_cancelled: Callable[[], bool] = lambda: False) -> Any:
        """Raises Error if the process ends first, or is ended because the request is cancelled."""
        try:
            self._pipe.send(request)
            while not self._pipe.poll(_POLL_SECONDS):
                if is_cancelled() or self._process.poll() is not None:
                    raise EOFError
            return self._pipe.recv()
        except BaseException as error:
            # A late answer would be taken for the next one. A run saves itself on this signal.
            self._process.terminate()
            self.close()
            if not isinstance(error, EOFError | ConnectionError):
                raise
        code = self._process.returncode
        how = f"signal {-code} ({signal.strsignal(-code)})" if code < 0 else f"status {code}"
        raise Error(f"the process ended with {how}")


def _end(pipe: Connection, process: subprocess.Popen[bytes], owner: int) -> None:
    pipe.close()
    # A forked copy of the parent does not own the process.
    if os.getpid() == owner:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(_SECONDS_TO_SAVE)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _serve_calls(parent: int, pipe: Connection) -> None:
    # A call may take hours, so the process ends with the thread that started it.
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    while os.getppid() == parent:
        function, *arguments = pipe.recv()
        pipe.send(function(*arguments))


if __name__ == "__main__":
    with contextlib.suppress(EOFError, ConnectionError), Connection(int(sys.argv[1])) as to_parent:
        to_parent.recv()(to_parent)
