# SPDX-License-Identifier: GPL-2.0-only
"""Runs requests on a Dask cluster. Results travel through Dask, not through a shared folder."""

import functools
import os
import tempfile
import zlib
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from pathlib import Path
from typing import Any

from ..core.files import list_files
from ..core.process import Surroundings
from ..errors import Error
from .parallel import Answers
from .run import Reply, Request, Simulator


def _import_dask() -> Any:
    try:
        import distributed
    except ImportError as error:
        raise Error("a sweep on a cluster needs Dask: pip install 'ns3dml[dask]'") from error
    return distributed


def _run_on_worker(request: Request, surroundings: Surroundings) -> tuple[Reply, dict[str, bytes]]:
    distributed = _import_dask()
    worker = distributed.get_worker()
    task = worker.state.tasks[worker.get_current_task()]

    # Dask cannot stop a running task; it only marks one that no client wants any more.
    def is_cancelled() -> bool:
        return task.state == "cancelled" or worker.status.name in ("closing", "closed")

    with tempfile.TemporaryDirectory(dir=worker.local_directory) as scratch:
        results = Path(scratch, "results")
        reply = Simulator(surroundings).carry_out(request._replace(output=results), is_cancelled)
        if reply.error and is_cancelled():
            # A worker that is retired must hand its run on, not report it as failed.
            raise distributed.Reschedule
        reply.worker = worker.address
        names = list_files(results)
        return reply, {name: zlib.compress((results / name).read_bytes(), 1) for name in names}


class Cluster:
    """A connection to a scheduler."""

    def __init__(self, address: str, warn: Callable[[str], None]) -> None:
        self._dask = _import_dask()
        try:
            # A client with a malformed address takes a minute to close.
            self._dask.comm.get_address_host_port(address)
            self._client = self._dask.Client(address, set_as_default=False)
        except (OSError, ValueError) as error:
            raise Error(f"no Dask scheduler answers at '{address}': {error}") from error
        if not self._client.nthreads():
            warn(f"the Dask scheduler at '{address}' has no workers yet; runs wait for one")

    def close(self) -> None:
        self._client.close()

    def run(self, requests: Sequence[Request]) -> Answers[Reply]:
        """Dask repeats the runs of a worker that is lost."""
        task = functools.partial(_run_on_worker, surroundings=Surroundings.read())
        futures = self._client.map(task, list(requests), pure=False)
        positions = {future.key: index for index, future in enumerate(futures)}
        for future in self._dask.as_completed(futures, loop=self._client.loop):
            try:
                reply, files = future.result()
            except (Exception, CancelledError) as error:
                reply, files = Reply(error=f"Dask: {type(error).__name__}: {error}"), {}
            future.release()
            index = positions[future.key]
            for name, packed in files.items():
                # Whatever a worker calls a file, it stays within the folder.
                path = Path(f"{requests[index].output}{os.path.normpath(f'/{name}')}")
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(zlib.decompress(packed))
            yield index, reply
