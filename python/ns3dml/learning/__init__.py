# SPDX-License-Identifier: GPL-2.0-only
"""What needs PyTorch: real training behind a simulated job, and Harmony's learner."""

import importlib
from typing import TYPE_CHECKING

__all__ = ["History", "Task", "train"]

if TYPE_CHECKING:
    from .loop import History, train
    from .task import Task
else:
    # On first use, so that a command can look for PyTorch before it needs it.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
        return getattr(importlib.import_module(".loop", __name__), name)
