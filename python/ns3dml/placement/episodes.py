# SPDX-License-Identifier: GPL-2.0-only
"""Runs that stop at each task to ask for its host.

They have a process of their own: ns-3 allows one run in a process, and it calls its placement
policy, while an agent wants to call the simulator.
"""

import contextlib
import signal
import traceback
from multiprocessing.connection import Connection
from typing import NamedTuple

import numpy as np

from ..core.policies import PlacementPolicy
from ..core.registry import register
from ..core.results import Results
from ..core.scenario import Scenario
from ..errors import Error
from ..native import bindings
from .state import Array, Clusters, Features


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


def _survey(scenario: Scenario) -> tuple[list[int], int]:
    """Its hosts, and how many GPUs they have."""
    with scenario.start() as simulation:
        return simulation.view.hosts, simulation.view.free_gpus


def _run(scenario: Scenario, pipe: Connection) -> Ending:
    clock = _JobClock()

    def place(
        job: bindings.Job, workers: list[int], room: dict[int, int], view: bindings.ClusterView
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
        def place_workers(self, job: bindings.Job, view: bindings.ClusterView) -> list[int]:
            return place(job, [], {host: view.worker_room(job, host) for host in view.hosts}, view)

        def place_servers(
            self, job: bindings.Job, workers: list[int], view: bindings.ClusterView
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


def serve_episodes(pipe: Connection) -> None:
    """A request is ("survey", scenario), ("run", scenario), or the position of a host.

    Text in place of a reply is an error.
    """
    # So that temporary files are removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    request = None
    with contextlib.suppress(KeyboardInterrupt):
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
