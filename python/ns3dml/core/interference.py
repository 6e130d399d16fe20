# SPDX-License-Identifier: GPL-2.0-only
"""How the tasks on a host slow each other."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .._core import Job, Resources


class HostedTask(NamedTuple):
    """`cpus` is what it reserves, or 1. `traffic` is its bits a second if its job only computes."""

    job: Job
    is_server: bool
    cpus: int
    traffic: float


class InterferenceModel(ABC):
    """It is asked whenever a host's tasks have changed."""

    @abstractmethod
    def slowdowns(self, host: Resources, tasks: list[HostedTask]) -> Iterable[float]:
        """For each task, how many times as long it computes: at least 1."""
