# SPDX-License-Identifier: GPL-2.0-only
"""The most utility that a scheduler which knew all jobs could plan for, in OASiS's model.

It is for jobs of `arrivals: {kind: oasis}`, whose servers are on the hosts without GPUs.
"""

import math
import warnings
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp

from ns3dml import ClusterView, Job, QueueDecision, QueuePolicy, Resources, Scenario, register

# Not a time limit, which would make the answer depend on the machine.
MOST_NODES = 200


@dataclass
class Request:
    """Needs and capacities are GPUs, CPUs, memory and bandwidth."""

    #: In worker-slots.
    work: int
    most_workers: int
    worker: Sequence[float]
    server: Sequence[float]
    #: Of finishing in each slot from its arrival to the last.
    utilities: Mapping[int, float]


@dataclass
class Problem:
    requests: Sequence[Request]
    hosts: Sequence[Sequence[float]]


@register("list-jobs")
class ListJobs(QueuePolicy):
    def admit(self, view: ClusterView) -> QueueDecision:
        return QueueDecision([])


def read_problem(path: Path) -> Problem:
    scenario = Scenario.load(path).with_settings({"scheduler": "list-jobs"})
    # The run itself has given the same warnings.
    with warnings.catch_warnings(action="ignore"), scenario.start() as simulation:
        keys = simulation.resolved
        simulation.run_until(keys["arrivals"]["slot"])
        slot = simulation.now
        simulation.run_until(keys["stop"])
        view = simulation.view
        slots = round(simulation.now / slot)
        return Problem(
            [_describe(job, slot, slots) for job in view.waiting],
            [_list_amounts(view.free(host)) for host in view.hosts],
        )


def _list_amounts(resources: Resources) -> list[float]:
    return [resources.gpus, resources.cpus, resources.memory / 1e9, resources.bandwidth / 1e9]


def _describe(job: Job, slot: float, slots: int) -> Request:
    batch = job.compute + 2 * 8 * job.gradient_bytes / job.worker_demand.bandwidth
    return Request(
        math.ceil(job.batches / math.floor(slot / batch)),
        job.max_workers,
        _list_amounts(job.worker_demand),
        _list_amounts(job.server_demand),
        {
            last: job.utility((last + 1) * slot - job.arrival) or 0
            for last in range(round(job.arrival / slot), slots)
        },
    )


class _Programme:
    """A maximum over whole numbers from zero up, which have names."""

    def __init__(self) -> None:
        self.gains: dict[Hashable, float] = {}
        self._rows: list[Mapping[Hashable, float]] = []
        self._limits: list[float] = []

    def at_most(self, limit: float, terms: Mapping[Hashable, float]) -> None:
        self._rows.append(terms)
        self._limits.append(limit)

    def bound(self) -> float:
        names = dict.fromkeys(name for row in self._rows for name in row)
        columns = {name: column for column, name in enumerate(names)}
        matrix = sparse.dok_array((len(self._rows), len(columns)))
        for index, row in enumerate(self._rows):
            for name, factor in row.items():
                matrix[index, columns[name]] = factor
        result = milp(
            [-self.gains.get(name, 0) for name in names],
            integrality=[1] * len(names),
            bounds=Bounds(0, math.inf),
            constraints=LinearConstraint(matrix.tocsr(), -math.inf, self._limits),
            options={"mip_rel_gap": 0.005, "node_limit": MOST_NODES},
        )
        if result.mip_dual_bound is None:
            raise RuntimeError(result.message)
        return -result.mip_dual_bound


def bound_optimum(problem: Problem) -> float:
    """The solver's upper bound, so that a search cut short does not flatter OASiS."""
    programme = _Programme()
    loads: dict[tuple[int, int, int], dict[Hashable, float]] = defaultdict(dict)
    for job, request in enumerate(problem.requests):
        ends = {slot: ("end", job, slot) for slot in request.utilities}
        programme.gains |= {end: request.utilities[slot] for slot, end in ends.items()}
        programme.at_most(1, dict.fromkeys(ends.values(), 1))
        work: dict[Hashable, float] = dict.fromkeys(ends.values(), request.work)
        for slot in ends:
            workers: list[Hashable] = []
            servers: list[Hashable] = []
            for host, capacity in enumerate(problem.hosts):
                tasks, need = (
                    (workers, request.worker) if capacity[0] else (servers, request.server)
                )
                tasks.append((job, slot, host))
                for kind, amount in enumerate(need):
                    loads[slot, host, kind][job, slot, host] = amount
            ending: dict[Hashable, float] = {
                end: -request.most_workers for last, end in ends.items() if last >= slot
            }
            programme.at_most(0, {**dict.fromkeys(workers, 1), **ending})
            programme.at_most(
                0,
                dict.fromkeys(workers, request.worker[3])
                | dict.fromkeys(servers, -request.server[3]),
            )
            work |= dict.fromkeys(workers, -1)
        programme.at_most(0, work)
    for (_, host, kind), load in loads.items():
        programme.at_most(problem.hosts[host][kind], load)
    return programme.bound() if programme.gains else 0
