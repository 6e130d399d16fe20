# SPDX-License-Identifier: GPL-2.0-only
"""Which tasks are where, and the features that an agent sees of that.

model/papers/harmony/dml-harmony-state.cc makes the same features, and a change to either needs a
new version of Harmony's policy file.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from .._core import ClusterView, Job, Resources

Array = NDArray[Any]

JOB_FEATURES = 12
HOST_FEATURES = 9
LARGEST_FEATURE = 4.0

# The columns of a job's row.
TRAFFIC, COMPUTE, WORKERS, SERVERS = range(4)
WORKER_NEED, SERVER_NEED = slice(4, 8), slice(8, 12)
ROW_LENGTH = 12
# The columns of a need or a capacity.
GPUS, CPUS, MEMORY, BANDWIDTH = range(4)

_TRAFFIC_UNIT = 8e9


class Features(NamedTuple):
    """By cluster, and then by job, by host, or by both. Rows without a job are zero."""

    jobs: Array
    hosts: Array
    workers: Array
    servers: Array


def _list_resources(resources: Resources) -> list[int]:
    return [resources.gpus, resources.cpus, resources.memory, resources.bandwidth]


def describe_job(job: Job) -> list[float]:
    is_alone = job.workers + job.servers == 1
    traffic = 0 if is_alone else 8 * job.gradient_bytes / max(job.compute, 1e-9)
    needs = _list_resources(job.worker_demand) + _list_resources(job.server_demand)
    return [traffic, job.compute, job.workers, job.servers, *needs]


@dataclass
class Clusters:
    """Several clusters of the same hosts. In each, job 0 is the one being placed, or is zero."""

    #: By host and resource.
    capacity: Array
    #: By cluster, job and column.
    jobs: Array
    #: Counts of tasks, by cluster, job and host.
    workers: Array
    servers: Array

    @classmethod
    def make_empty(cls, capacity: Array, count: int, jobs: int) -> Clusters:
        tasks = (count, jobs, len(capacity))
        return cls(capacity, np.zeros((count, jobs, ROW_LENGTH)), np.zeros(tasks), np.zeros(tasks))

    @classmethod
    def read(
        cls,
        view: ClusterView,
        job: Job | None = None,
        workers: Sequence[int] = (),
        servers: Sequence[int] = (),
    ) -> Clusters:
        """The running jobs, and `job` with those of its tasks that have hosts so far."""
        # Jobs that are being resized still count as running, on hosts that they have given up.
        running = [
            (other, other.hosts, other.server_hosts)
            for other in view.running
            if other != job
            and (len(other.hosts), len(other.server_hosts)) == (other.workers, other.servers)
        ]
        positions = {host: position for position, host in enumerate(view.hosts)}
        capacity = np.array([_list_resources(view.capacity(host)) for host in positions], float)
        state = cls.make_empty(capacity, 1, 1 + len(running))
        for row, (each, *placed) in enumerate([(job, workers, servers), *running]):
            if each is not None:
                state.jobs[0, row] = describe_job(each)
                for counts, hosts in zip([state.workers, state.servers], placed, strict=True):
                    np.add.at(counts[0, row], [positions[host] for host in hosts], 1)
        return state

    @classmethod
    def join(cls, parts: Sequence[Clusters]) -> Clusters:
        rows = max(part.jobs.shape[1] for part in parts)
        jobs, workers, servers = (
            np.concatenate([fit_rows(getattr(part, name), rows) for part in parts])
            for name in ("jobs", "workers", "servers")
        )
        return cls(parts[0].capacity, jobs, workers, servers)

    def select(self, chosen: Array) -> Clusters:
        """A copy of some clusters, without the last rows if they hold no job."""
        jobs = self.jobs[chosen]
        rows = 1 + np.flatnonzero(jobs[..., WORKERS].any(axis=0)).max(initial=0)
        tasks = self.workers[chosen, :rows], self.servers[chosen, :rows]
        return Clusters(self.capacity, jobs[:, :rows], *tasks)

    def sum_by_host(self, per_worker: Array, per_server: Array) -> Array:
        """Both are by cluster, job and kind."""
        total: Array = self.workers.transpose(0, 2, 1) @ per_worker
        total += self.servers.transpose(0, 2, 1) @ per_server
        return total

    def find_free(self) -> Array:
        free: Array = self.capacity - self.sum_by_host(
            self.jobs[..., WORKER_NEED], self.jobs[..., SERVER_NEED]
        )
        return free

    def list_uses(self) -> tuple[Array, Array]:
        """As a worker's and a server's needs, but with at least one CPU, and with their traffic."""
        worker, server = self.jobs[..., WORKER_NEED].copy(), self.jobs[..., SERVER_NEED].copy()
        traffic, servers = self.jobs[..., TRAFFIC], self.jobs[..., SERVERS]
        worker[..., CPUS] = np.maximum(worker[..., CPUS], 1)
        server[..., CPUS] = np.maximum(server[..., CPUS], 1)
        worker[..., BANDWIDTH] = traffic
        server[..., BANDWIDTH] = traffic * self.jobs[..., WORKERS] / np.maximum(servers, 1)
        return worker, server * (servers > 0)[..., None]

    def describe(self) -> Features:
        capacity = np.maximum(self.capacity, 1)
        most = capacity.max(axis=0)
        worker, server = self.list_uses()
        workers, servers = self.jobs[..., WORKERS], self.jobs[..., SERVERS]
        is_new = np.zeros_like(workers)
        is_new[:, 0] = 1
        jobs = [
            is_new,
            servers > 0,
            np.log1p(workers),
            np.log1p(servers),
            np.log1p(workers - self.workers.sum(axis=2)),
            np.log1p(servers - self.servers.sum(axis=2)),
            np.log1p(worker[..., BANDWIDTH] / _TRAFFIC_UNIT),
            np.log1p(server[..., BANDWIDTH] / _TRAFFIC_UNIT),
            np.log1p(4 * worker[..., BANDWIDTH] / most[BANDWIDTH]),
            worker[..., GPUS] / most[GPUS],
            worker[..., CPUS] / most[CPUS],
            server[..., CPUS] / most[CPUS],
        ]
        use = self.sum_by_host(worker, server)
        hosts = [
            *(use[..., kind] / capacity[:, kind] for kind in (GPUS, CPUS, MEMORY)),
            (self.capacity[:, GPUS] - use[..., GPUS]) / most[GPUS],
            np.log1p(use[..., BANDWIDTH] / _TRAFFIC_UNIT),
            np.log1p(4 * self._sum_link_traffic() / capacity[:, BANDWIDTH]),
            np.log1p(self.workers.sum(axis=1)),
            np.log1p(self.servers.sum(axis=1)),
            np.broadcast_to(self.capacity[:, BANDWIDTH] / most[BANDWIDTH], use.shape[:2]),
        ]
        return Features(
            _limit(np.stack(jobs, axis=-1) * (workers > 0)[..., None]),
            _limit(np.stack(hosts, axis=-1)),
            self.workers.astype(np.float32),
            self.servers.astype(np.float32),
        )

    def _sum_link_traffic(self) -> Array:
        """What crosses each host's link, with tasks that have no host yet taken as remote."""
        workers, servers = self.jobs[..., WORKERS, None], self.jobs[..., SERVERS, None]
        here, held = self.workers, self.servers / np.maximum(servers, 1)
        crossing = np.where(
            servers > 0,
            here * (1 - held) + held * (workers - here),
            ((here > 0) & (here < workers)) * (2 - 2 / np.maximum(workers, 1)),
        )
        total: Array = (crossing * self.jobs[..., TRAFFIC, None]).sum(axis=1)
        return total


def fit_rows(values: Array, rows: int) -> Array:
    """Cuts the second axis, or pads it with zeros."""
    fitted = np.zeros((len(values), rows, *values.shape[2:]), values.dtype)
    fitted[:, : values.shape[1]] = values[:, :rows]
    return fitted


def _limit(features: Array) -> Array:
    limited: Array = np.minimum(features, LARGEST_FEATURE).astype(np.float32)
    return limited
