# SPDX-License-Identifier: GPL-2.0-only
"""Runs requests on this machine's cores."""

import shutil
import tempfile
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from .messages import Reply, Request
from .process import run_in_process

# A request's position, its reply, and a folder that lasts until the next is asked for.
Answers = Generator[tuple[int, Reply, Path], None, None]


def run_locally(
    requests: Sequence[Request],
    scratch: Path,
    jobs: int,
    on_cancelled: Callable[[int, Path], None] = lambda *_: None,
) -> Answers:
    """Yields answers as they come. Closing the generator ends every process.

    `on_cancelled` then gets the position and the folder of each whose answer was not taken.
    """
    cancelled = threading.Event()
    under_way: dict[int, Path] = {}

    def answer(index: int) -> tuple[int, Reply, Path]:
        folder = under_way[index] = Path(tempfile.mkdtemp(dir=scratch))
        return index, run_in_process(requests[index], folder, cancelled.is_set), folder

    pool = ThreadPoolExecutor(jobs)
    try:
        for future in as_completed(pool.submit(answer, index) for index in range(len(requests))):
            index, reply, folder = future.result()
            del under_way[index]
            yield index, reply, folder
            shutil.rmtree(folder, ignore_errors=True)
    finally:
        cancelled.set()
        pool.shutdown(cancel_futures=True)
        for index, folder in under_way.items():
            on_cancelled(index, folder)
