# SPDX-License-Identifier: GPL-2.0-only
"""Distributed machine learning on ns-3: scenarios, policies, comparisons and reports."""

import importlib
import pkgutil
from typing import TYPE_CHECKING

from .core.compressor import Compressor
from .core.congestion import CongestionControl, EcnProfile
from .core.gradient_source import GradientSource
from .core.interference import HostedTask, InterferenceModel
from .core.policies import (
    PlacementPolicy,
    PriorityPolicy,
    QueueDecision,
    QueuePolicy,
    Reshape,
    TrafficDecision,
    TrafficPlan,
)
from .core.results import Results
from .errors import Error, SimulationWarning

if TYPE_CHECKING:
    from ._core import (
        Ack,
        AggregatorUse,
        ClusterView,
        FlowContext,
        Job,
        JobFlow,
        Link,
        Nack,
        PathInfo,
        Resources,
    )
    from .core.comparison import Comparison
    from .core.registry import register
    from .core.scenario import Scenario
    from .core.simulation import Simulation
    from .placement.environment import PlacementEnv
    from .report.page import write_report
    from .study.compare import compare

# In a checkout, the compiled part of the package lies in the build folder.
__path__ = pkgutil.extend_path(__path__, __name__)

__all__ = [
    "Ack",
    "AggregatorUse",
    "ClusterView",
    "Comparison",
    "Compressor",
    "CongestionControl",
    "EcnProfile",
    "Error",
    "FlowContext",
    "GradientSource",
    "HostedTask",
    "InterferenceModel",
    "Job",
    "JobFlow",
    "Link",
    "Nack",
    "PathInfo",
    "PlacementEnv",
    "PlacementPolicy",
    "PriorityPolicy",
    "QueueDecision",
    "QueuePolicy",
    "Reshape",
    "Resources",
    "Results",
    "Scenario",
    "Simulation",
    "SimulationWarning",
    "TrafficDecision",
    "TrafficPlan",
    "compare",
    "register",
    "write_report",
]

# Loaded on first use: a run then needs no pandas, and reading results needs no ns-3.
_LATE_MODULES = {
    "Comparison": ".core.comparison",
    "PlacementEnv": ".placement.environment",
    "Scenario": ".core.scenario",
    "Simulation": ".core.simulation",
    "compare": ".study.compare",
    "register": ".core.registry",
    "write_report": ".report.page",
}


def _load(name: str) -> object:
    if name in _LATE_MODULES:
        return getattr(importlib.import_module(_LATE_MODULES[name], __name__), name)
    if name in __all__:
        return getattr(importlib.import_module(".native", __name__).bindings, name)
    raise AttributeError(f"module '{__name__}' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__


# Hidden from type checkers, which would otherwise accept any name.
if not TYPE_CHECKING:
    __getattr__ = _load
