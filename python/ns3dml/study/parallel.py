# SPDX-License-Identifier: GPL-2.0-only
"""Many tasks at once in other processes, with a line of progress on a terminal."""

import contextlib
import os
import queue
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import TypeVar

from ..core.process import Child
from ..errors import Error

_Item = TypeVar("_Item")
_Child = TypeVar("_Child", bound=Child)
_Answer = TypeVar("_Answer")

IsCancelled = Callable[[], bool]
# Each answer with its task's position, as they come. Closing it cancels the other tasks.
Answers = Generator[tuple[int, _Answer], None, None]


def count_jobs(jobs: int | None) -> int:
    """How many runs go at a time."""
    if jobs is None:
        return len(os.sched_getaffinity(0))
    if not isinstance(jobs, int) or jobs < 1:
        raise Error(f"the number of runs at a time must be at least 1, not {jobs!r}")
    return jobs


def map_in_children(
    task: Callable[[_Child, _Item, IsCancelled], _Answer],
    items: Sequence[_Item],
    jobs: int,
    make_child: Callable[[], _Child],
) -> Answers[_Answer]:
    """A child that its task leaves open serves a later one."""
    cancelled = threading.Event()
    idle: queue.SimpleQueue[_Child] = queue.SimpleQueue()

    def serve(item: _Item) -> _Answer:
        try:
            child = idle.get_nowait()
        except queue.Empty:
            child = make_child()
        answer = task(child, item, cancelled.is_set)
        if child.is_open:
            idle.put(child)
        return answer

    pool = ThreadPoolExecutor(jobs)
    try:
        positions = {pool.submit(serve, item): index for index, item in enumerate(items)}
        for future in as_completed(positions):
            yield positions.pop(future), future.result()
    finally:
        cancelled.set()
        pool.shutdown(cancel_futures=True)
        while not idle.empty():
            idle.get().close()


@contextlib.contextmanager
def show_progress(
    answers: Answers[_Answer],
    what: str,
    total: int,
    has_failed: Callable[[_Answer], object],
    done: int = 0,
) -> Iterator[Answers[_Answer]]:
    """The line is cleared while an answer is handled, which may print a warning."""

    def count(done: int, failed: int) -> Answers[_Answer]:
        _show(f"{done} of {total} {what}")
        for index, answer in answers:
            _show("")
            yield index, answer
            done, failed = done + 1, failed + bool(has_failed(answer))
            _show(f"{done} of {total} {what}" + (f", {failed} failed" if failed else ""))

    try:
        yield count(done, 0)
    finally:
        answers.close()
        _show("")


def _show(line: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\033[K{line}", end="", file=sys.stderr, flush=True)
