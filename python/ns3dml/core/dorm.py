# SPDX-License-Identifier: GPL-2.0-only
"""The MILP of the queue `dorm`. The core poses it, and fits its answer onto the hosts."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp

_Array = NDArray[np.float64]

# Not a time limit, which would make the answer depend on the machine.
_MOST_NODES = 20
# Against the use of one resource, which counts up to 1.
_COST_OF_EXCESS_UNFAIRNESS = 100.0
_COST_THAT_BREAKS_TIES = 1e-3


class DormJob(NamedTuple):
    """Resources are GPUs, CPUs, memory and bandwidth."""

    #: Zero if it waits.
    workers: int
    #: What DRF would give it.
    fair_workers: int
    max_workers: int
    servers_per_worker: float
    #: Zero if the servers follow the workers.
    fixed_servers: int
    worker_need: Sequence[float]
    server_need: Sequence[float]
    servers_need_gpu_hosts: bool
    servers_need_other_hosts: bool


class DormProblem(NamedTuple):
    jobs: Sequence[DormJob]
    #: Of the whole cluster.
    capacity: Sequence[float]
    #: What these jobs may share.
    room_on_gpu_hosts: Sequence[float]
    room_on_other_hosts: Sequence[float]
    unfairness: float
    resized_share: float
    gap: float


def solve(problem: DormProblem) -> list[int]:
    """Each job's workers. If the solver finds nothing, all stay as they are."""
    workers = [job.workers for job in problem.jobs]
    # A long queue would only slow the solver.
    chosen = [index for index, job in enumerate(problem.jobs) if job.workers or job.fair_workers]
    jobs = [problem.jobs[index] for index in chosen]
    if any(job.workers != job.max_workers for job in jobs):
        counts = _Programme(problem._replace(jobs=jobs)).solve()
        for index, count in zip(chosen, counts, strict=False):
            workers[index] = count
    return workers


class _Programme:
    """The variables are each job's workers, then each one's servers, whether it is resized and its
    distance from the fair share, and last the unfairness beyond the limit."""

    def __init__(self, problem: DormProblem) -> None:
        self._problem = problem
        jobs = problem.jobs
        self._now = np.array([job.workers for job in jobs], float)
        self._fair = np.array([job.fair_workers for job in jobs], float)
        self._most = np.array([max(job.max_workers, job.workers) for job in jobs], float)
        # Resources are shares of the cluster's from here on.
        self._capacity = np.maximum(np.array(problem.capacity, float), 1)
        self._worker = np.array([job.worker_need for job in jobs]) / self._capacity
        # A fixed set of servers counts as one, which the first worker brings.
        fixed = np.array([job.fixed_servers for job in jobs], float)
        self._server = np.array([job.server_need for job in jobs]) / self._capacity
        self._server *= np.maximum(fixed, 1)[:, None]
        self._ratio = np.where(fixed > 0, 1 / self._most, [job.servers_per_worker for job in jobs])
        self._use = self._worker + self._ratio[:, None] * self._server

    def solve(self) -> list[int]:
        count = len(self._now)
        nothing, ones = np.zeros(count), np.ones(count)
        ties = _COST_THAT_BREAKS_TIES * ones
        gain = self._use.sum(axis=1)
        result = milp(
            np.r_[-gain, nothing, ties / count, ties, _COST_OF_EXCESS_UNFAIRNESS],
            integrality=np.r_[ones, ones, ones, nothing, 0].astype(np.int8),
            bounds=Bounds(
                np.r_[self._now > 0, nothing, nothing, nothing, 0],
                np.r_[self._most, np.ceil(self._ratio * self._most), ones, np.inf * ones, np.inf],
            ),
            constraints=[
                *self._limit_resources(),
                *self._limit_unfairness(),
                *self._limit_resizes(),
            ],
            options={"mip_rel_gap": self._problem.gap, "node_limit": _MOST_NODES},
        )
        return [] if result.x is None else [round(float(value)) for value in result.x[:count]]

    def _at_most(
        self, limit: _Array | float, *, excess: float = 0, **blocks: _Array
    ) -> LinearConstraint:
        """Each block is a matrix with a column for each job."""
        shape = next(iter(blocks.values())).shape
        names = ("workers", "servers", "resized", "distance")
        columns = [blocks.get(name, np.zeros(shape)) for name in names]
        matrix = np.hstack([*columns, np.full((shape[0], 1), excess)])
        return LinearConstraint(sparse.csr_array(matrix), -np.inf, limit)

    def _limit_resources(self) -> list[LinearConstraint]:
        problem, worker, server = self._problem, self._worker.T, self._server.T
        with_gpus = np.array(problem.room_on_gpu_hosts) / self._capacity
        others = np.array(problem.room_on_other_hosts) / self._capacity
        along = np.array([job.servers_need_gpu_hosts for job in problem.jobs])
        apart = np.array([job.servers_need_other_hosts for job in problem.jobs])
        return [
            self._at_most(with_gpus, workers=worker, servers=server * along),
            self._at_most(others, servers=server * apart),
            self._at_most(with_gpus + others, workers=worker, servers=server),
            self._at_most(0, workers=np.diag(self._ratio), servers=-np.eye(len(self._now))),
        ]

    def _limit_unfairness(self) -> list[LinearConstraint]:
        share = self._use.max(axis=1)
        each = np.eye(len(share))
        limit = self._problem.unfairness * 2 * np.count_nonzero(self._use.any(axis=0))
        return [
            self._at_most(share * self._fair, workers=np.diag(share), distance=-each),
            self._at_most(-share * self._fair, workers=-np.diag(share), distance=-each),
            self._at_most(limit, distance=np.ones((1, len(share))), excess=-1),
        ]

    def _limit_resizes(self) -> list[LinearConstraint]:
        now, running = self._now, self._now > 0
        each = np.eye(len(now))[running]
        # Rounding must not add a job to a product that is whole.
        limit = math.ceil(self._problem.resized_share * len(each) - 1e-9)
        return [
            self._at_most(now[running], workers=each, resized=-each * (self._most - now)),
            self._at_most(-now[running], workers=-each, resized=-each * (now - 1)),
            self._at_most(limit, resized=np.ones((1, len(now)))),
        ]
