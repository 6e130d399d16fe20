# SPDX-License-Identifier: GPL-2.0-only
"""Runs a request in a process of its own, since a simulation can abort and keeps its plug-ins."""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from .hashes import library_hashes
from .messages import REPLY_FILE, Reply, Request

_LOG_BYTES = 64 * 1024
_POLL_SECONDS = 0.01
_SECONDS_TO_SAVE = 5


def run_in_process(request: Request, folder: Path, is_cancelled: Callable[[], bool]) -> Reply:
    """Leaves the results under `folder`. No process is left when this returns."""
    with (
        tempfile.TemporaryFile(dir=folder) as question,
        tempfile.TemporaryFile(dir=folder) as log,
    ):
        pickle.dump((request, library_hashes.copy()), question)
        question.seek(0)
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.child", str(os.getpid()), folder],
            stdin=question,
            stdout=log,
            stderr=log,
            env=_make_environment(request),
            # Ctrl-C is then the sweep's alone, and the group holds what a plug-in starts.
            start_new_session=True,
        )
        try:
            while not is_cancelled():
                with contextlib.suppress(subprocess.TimeoutExpired):
                    child.wait(_POLL_SECONDS)
                    break
        finally:
            # A run that is cancelled saves what it has simulated.
            child.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                child.wait(_SECONDS_TO_SAVE)
            with contextlib.suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
            child.wait()
        log.seek(max(0, log.seek(0, os.SEEK_END) - _LOG_BYTES))
        printed = log.read().decode(errors="replace")
    reply: Reply
    if child.returncode == 0 and (folder / REPLY_FILE).exists():
        reply, new_hashes = pickle.loads((folder / REPLY_FILE).read_bytes())
        library_hashes.update(new_hashes)
    else:
        reply = Reply(error=_explain_exit(child.returncode, printed))
    reply.log = printed
    return reply


def _make_environment(request: Request) -> dict[str, str]:
    return dict(os.environ) | {
        "PYTHONPATH": os.pathsep.join(request.import_path),
        # A plug-in that walks a set of names must meet the same order in every process.
        "PYTHONHASHSEED": "0",
        "PYTHONUNBUFFERED": "1",
    }


def _explain_exit(status: int, printed: str) -> str:
    how = f"signal {-status} ({signal.strsignal(-status)})" if status < 0 else f"status {status}"
    # After its own message, ns-3 ends with one of the C++ library.
    lines = [line for line in printed.strip().splitlines() if not line.startswith("terminate ")]
    return f"the process ended with {how}" + (f": {lines[-1][:500]}" if lines else "")
