# SPDX-License-Identifier: GPL-2.0-only
"""Calls users' classes for the core, and turns their answers into plain, checked values."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, SupportsFloat, SupportsIndex

from ..errors import Error
from ..native import bindings
from .compressor import Compressor
from .congestion import CongestionControl, EcnProfile
from .gradient_source import GradientSource
from .interference import HostedTask, InterferenceModel
from .policies import PriorityPolicy, QueueDecision, Reshape, TrafficDecision, TrafficPlan

if TYPE_CHECKING:
    from .._core import ClusterView, Job, Resources, Sender


class _Answer:
    """Checks what a method returned, and names the method if that is wrong."""

    def __init__(self, method: Callable[..., object]) -> None:
        self._method = method

    def refuse(self, value: object, wanted: str) -> Error:
        name = getattr(self._method, "__qualname__", self._method)
        return Error(f"{name} gave {value!r:.60} where {wanted} belongs")

    def items(self, values: object, wanted: str) -> Iterator[object]:
        if not isinstance(values, Iterable) or isinstance(values, str | Mapping):
            raise self.refuse(values, f"a list of {wanted}")
        return iter(values)

    def number(self, value: object, wanted: str, bits: int = 32) -> int:
        if not isinstance(value, SupportsIndex) or not 0 <= operator.index(value) < 1 << bits:
            raise self.refuse(value, wanted)
        return operator.index(value)

    def real(self, value: object, wanted: str, *, may_be_infinite: bool = False) -> float:
        if not isinstance(value, SupportsFloat) or not (
            math.isfinite(value) or (may_be_infinite and float(value) == math.inf)
        ):
            raise self.refuse(value, wanted)
        return float(value)

    def time(self, value: object, name: str) -> float | None:
        return None if value is None else self.real(value, f"{name}, in seconds,")

    def job(self, value: object) -> int:
        if not isinstance(value, bindings.Job):
            raise self.refuse(value, "a job")
        return value.id

    def jobs(self, values: object) -> list[int]:
        return [self.job(value) for value in self.items(values, "jobs")]

    def hosts(self, values: object) -> list[int]:
        return [self.number(value, "a host") for value in self.items(values, "hosts")]

    def reshape(self, value: object) -> tuple[object, ...]:
        if not isinstance(value, Reshape):
            raise self.refuse(value, "a Reshape")
        return (
            self.job(value.job),
            self.number(value.workers, "a number of workers"),
            self.number(value.servers, "a number of servers"),
            self.hosts(value.hosts),
            self.hosts(value.server_hosts),
        )

    def traffic_plan(self, value: object) -> tuple[object, ...]:
        if not isinstance(value, TrafficPlan):
            raise self.refuse(value, "a TrafficPlan")
        rate = value.worker_rate
        if rate is not None:
            rate = self.real(rate, "worker_rate, in bits a second,", may_be_infinite=True)
        memory = value.aggregator_memory
        if memory is not None:
            memory = self.number(memory, "aggregator_memory, in whole bytes,", 64)
        return (
            self.job(value.job),
            rate,
            self.time(value.delay, "delay"),
            [self.number(route, "a route") for route in self.items(value.routes, "routes")],
            memory,
        )


class PolicyAdapter:
    def __init__(self, get_policy: Callable[[str], Any]) -> None:
        self._get_policy = get_policy

    def admit(self, view: ClusterView) -> tuple[object, ...]:
        method = self._get_policy("queue").admit
        answer, decision = _Answer(method), method(view)
        if not isinstance(decision, QueueDecision):
            decision = QueueDecision(decision)
        return (
            answer.jobs(decision.start),
            bool(decision.backfill),
            answer.jobs(decision.reject),
            answer.jobs(decision.preempt),
            [answer.reshape(item) for item in answer.items(decision.reshape, "Reshape")],
            answer.time(decision.wake_at, "wake_at"),
        )

    def place_workers(self, job: Job, view: ClusterView) -> list[int]:
        method = self._get_policy("placement").place_workers
        return _Answer(method).hosts(method(job, view))

    def place_servers(self, job: Job, workers: list[int], view: ClusterView) -> list[int] | None:
        method = self._get_policy("placement").place_servers
        hosts = method(job, workers, view)
        return None if hosts is None else _Answer(method).hosts(hosts)

    def share_parameters(
        self, job: Job, workers: list[int], servers: list[int], view: ClusterView
    ) -> list[float]:
        method = self._get_policy("placement").share_parameters
        answer, given = _Answer(method), method(job, workers, servers, view)
        if given is None:
            return []
        shares = [answer.real(share, "a share") for share in answer.items(given, "shares")]
        if len(shares) != job.servers or min(shares) < 0 or max(shares) == 0:
            wanted = f"a list of {job.servers} shares, none negative and not all zero,"
            raise answer.refuse(shares, wanted)
        return shares

    def plans_traffic(self) -> bool:
        method = self._get_policy("priority").plan_traffic
        return getattr(method, "__func__", None) is not PriorityPolicy.plan_traffic

    def plan_traffic(self, view: ClusterView) -> tuple[object, ...]:
        method = self._get_policy("priority").plan_traffic
        answer, decision = _Answer(method), method(view)
        if not isinstance(decision, TrafficDecision):
            decision = TrafficDecision(decision)
        return (
            [answer.traffic_plan(plan) for plan in answer.items(decision.plans, "TrafficPlan")],
            answer.time(decision.wake_at, "wake_at"),
        )

    def prioritize(self, view: ClusterView) -> list[tuple[int, int]]:
        method = self._get_policy("priority").prioritize
        answer, classes = _Answer(method), method(view)
        if not isinstance(classes, Mapping):
            raise answer.refuse(classes, "a dict from jobs to classes")
        return [(answer.job(job), answer.number(rank, "a class")) for job, rank in classes.items()]


class CompressorAdapter:
    def __init__(self, get_compressor: Callable[[str], Any]) -> None:
        self._compressor: Compressor = get_compressor("compressor")

    def __call__(self, size: int, values: int, summed: int) -> int:
        method = self._compressor.compress
        return _Answer(method).number(method(size, values, summed), "a whole number of bytes", 64)


class InterferenceAdapter:
    def __init__(self, get_model: Callable[[str], Any]) -> None:
        self._model: InterferenceModel = get_model("interference")

    def __call__(self, host: Resources, tasks: list[tuple[Job, bool, int, float]]) -> list[float]:
        method = self._model.slowdowns
        answer, given = _Answer(method), method(host, [HostedTask(*task) for task in tasks])
        return [answer.real(value, "a slowdown") for value in answer.items(given, "slowdowns")]


class SourceAdapter:
    def __init__(self, source: GradientSource) -> None:
        self._source = source

    def __call__(self, name: str, now: float, worker: int, iteration: int, most_bytes: int) -> int:
        self._source.now = now
        method = getattr(self._source, name)
        size = method(worker, iteration, most_bytes)
        return _Answer(method).number(size, "a whole number of bytes", 64)

    def note_arrival(self, now: float, worker: int, iteration: int) -> None:
        self._source.now = now
        self._source.note_arrival(worker, iteration)

    def take_back(self, now: float, worker: int, is_pull: bool, *span: int) -> bool:
        self._source.now = now
        return bool(self._source.take_back(worker, is_pull, *span))


class ControlAdapter:
    def __init__(self, get_control: Callable[[str], Any]) -> None:
        self.control: CongestionControl = get_control("cc")
        # The hooks that run for every packet.
        self.watches_sends = type(self.control).on_send is not CongestionControl.on_send
        self.chooses_paths = type(self.control).choose_path is not CongestionControl.choose_path

    def choose_path(self, sequence: int) -> int | None:
        method = self.control.choose_path
        path = method(sequence)
        return None if path is None else _Answer(method).number(path, "a path from 0 to 255", 8)

    def start(self, sender: Sender) -> None:
        self.control._dml_sender = sender
        self.control.on_start()

    def ecn_profile(self) -> tuple[float, float, float] | None:
        profile = self.control.ecn_profile()
        if profile is None:
            return None
        if not (
            isinstance(profile, EcnProfile)
            and 0 <= profile.min_bytes <= profile.max_bytes
            and 0 <= profile.max_probability <= 1
        ):
            wanted = "an EcnProfile with min_bytes <= max_bytes and a probability from 0 to 1"
            raise _Answer(self.control.ecn_profile).refuse(profile, wanted)
        return float(profile.min_bytes), float(profile.max_bytes), float(profile.max_probability)
