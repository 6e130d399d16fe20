# SPDX-License-Identifier: GPL-2.0-only
"""The three choices of a scheduler. One class may make several of them."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .._core import ClusterView, Job


@dataclass
class Reshape:
    """A job's new size or new hosts. What is left out stays, or is up to the placement policy."""

    job: Job
    _: KW_ONLY
    workers: int = 0
    servers: int = 0
    hosts: Iterable[int] = ()
    server_hosts: Iterable[int] = ()


@dataclass
class QueueDecision:
    """It is carried out in this order: reject, preempt, reshape, start."""

    start: Iterable[Job] = ()
    _: KW_ONLY
    backfill: bool = False
    reject: Iterable[Job] = ()
    preempt: Iterable[Job] = ()
    reshape: Iterable[Reshape] = ()
    wake_at: float | None = None


@dataclass
class TrafficPlan:
    """How a running job is to send, apart from its class. What is left out stays."""

    job: Job
    _: KW_ONLY
    # Bits a second on the wire, for each worker and direction. Infinity lifts the limit.
    worker_rate: float | None = None
    # The next iteration that no worker has begun begins so much later.
    delay: float | None = None
    # One for each of `view.flows(job)`.
    routes: Iterable[int] = ()
    # Under `sync: in-network`, the most bytes that it may have in each switch.
    aggregator_memory: int | None = None


@dataclass
class TrafficDecision:
    """Plans, and a later time at which to run the policies again, unless they run before."""

    plans: Iterable[TrafficPlan] = ()
    _: KW_ONLY
    wake_at: float | None = None


class QueuePolicy(ABC):
    """Who runs."""

    @abstractmethod
    def admit(self, view: ClusterView) -> QueueDecision | Iterable[Job]:
        """The waiting jobs to start, in order, up to the first that cannot be placed."""


class PlacementPolicy(ABC):
    """Where. It is not asked about tasks that were placed by hand."""

    @abstractmethod
    def place_workers(self, job: Job, view: ClusterView) -> Iterable[int]:
        """Each worker's host, or an empty list if the job must wait."""

    def place_servers(
        self, job: Job, workers: list[int], view: ClusterView
    ) -> Iterable[int] | None:
        """The same for servers. None puts them on the workers' hosts in turn."""
        return None

    def share_parameters(
        self, job: Job, workers: list[int], servers: list[int], view: ClusterView
    ) -> Iterable[float] | None:
        """Each server's share, when a job without `shards` starts there. None is equal shares."""
        return None


class PriorityPolicy(ABC):
    """Whose packets go first."""

    def plan_traffic(self, view: ClusterView) -> TrafficDecision | Iterable[TrafficPlan]:
        """Rate limits, delays and routes. They are carried out just before `prioritize`."""
        return ()

    @abstractmethod
    def prioritize(self, view: ClusterView) -> Mapping[Job, int]:
        """Running jobs' traffic classes, where 0 goes first. A job that is left out keeps its."""
