# SPDX-License-Identifier: GPL-2.0-only
"""What to do when a command needs PyTorch."""

import importlib.util
import os
import sys

from ..errors import Error


def require_torch(purpose: str) -> None:
    """In a checkout the command starts anew, in an environment that has it."""
    if importlib.util.find_spec("torch"):
        return
    if (launcher := os.environ.get("DML_LAUNCHER")) and not os.environ.get("DML_TORCH"):
        sys.stdout.flush()
        os.execve(launcher, [launcher, *sys.argv[1:]], {**os.environ, "DML_TORCH": "1"})
    raise Error(f"{purpose} needs PyTorch: pip install 'torch>=2.6'")
