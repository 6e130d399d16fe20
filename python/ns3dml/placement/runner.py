# SPDX-License-Identifier: GPL-2.0-only
"""The process behind `Episodes`."""

import contextlib
import signal
import sys
import traceback
from multiprocessing.connection import Connection

import numpy as np

from ..errors import Error
from ..native import core
from ..policies import PlacementPolicy
from ..registry import register
from ..scenario import Scenario
from .episodes import Ending, Question, Survey
from .state import Clusters


class _AbandonedError(Exception):
    """Its argument is the request that came in place of an answer."""


class _JobClock:
    """Adds up the time that jobs are present."""

    def __init__(self) -> None:
        self.present = 0
        self._seconds = self._until = 0.0

    def read(self, now: float) -> float:
        self._seconds += self.present * (now - self._until)
        self._until = now
        return self._seconds


def _survey(scenario: Scenario) -> Survey:
    with scenario.start() as simulation:
        return Survey(simulation.view.hosts, simulation.view.free_gpus)


def _run(scenario: Scenario, pipe: Connection) -> Ending:
    clock = _JobClock()

    def place(
        job: core.Job, workers: list[int], room: dict[int, int], view: core.ClusterView
    ) -> list[int]:
        """The job's servers if its `workers` are given, or else those."""
        hosts = view.hosts
        left = np.array([room.get(host, 0) for host in hosts])
        chosen: list[int] = []
        while len(chosen) < (job.servers if workers else job.workers) <= sum(room.values()):
            state = Clusters.read(view, job, workers or chosen, chosen if workers else [])
            times = view.now, clock.read(view.now)
            pipe.send(Question(state.describe(), left > 0, job.name, bool(workers), *times))
            if not isinstance(position := pipe.recv(), int):
                raise _AbandonedError(position)
            left[position] -= 1
            chosen.append(hosts[position])
        return sorted(chosen)

    @register("placement-agent")
    class Agent(PlacementPolicy):
        def place_workers(self, job: core.Job, view: core.ClusterView) -> list[int]:
            return place(job, [], {host: view.worker_room(job, host) for host in view.hosts}, view)

        def place_servers(
            self, job: core.Job, workers: list[int], view: core.ClusterView
        ) -> list[int]:
            return place(job, workers, view.server_room(job, workers), view)

    with scenario.with_settings({"scheduler.placement": "placement-agent"}).start() as simulation:
        goes_on = True
        while goes_on:
            goes_on = simulation.step()
            view = simulation.view
            seconds = clock.read(view.now)
            clock.present = len(view.waiting) + len(view.running)
        return Ending(Clusters.read(view).describe(), simulation.run(), seconds)


def _serve(pipe: Connection) -> None:
    request = None
    while True:
        (kind, scenario), request = request or pipe.recv(), None
        try:
            pipe.send(_survey(scenario) if kind == "survey" else _run(scenario, pipe))
        except _AbandonedError as error:
            [request] = error.args
        except Error as error:
            pipe.send(str(error))
        except Exception:
            pipe.send(traceback.format_exc())


if __name__ == "__main__":
    # So that temporary files are removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(EOFError, OSError, KeyboardInterrupt):
        _serve(Connection(int(sys.argv[1])))
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
