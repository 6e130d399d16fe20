# SPDX-License-Identifier: GPL-2.0-only
"""The compiled core, and what to do if it cannot be loaded."""

import ctypes
import importlib.util
import sys
from pathlib import Path

# Conda's PyTorch needs conda's C++ library, and a process keeps whichever it has loaded first.
_CONDA_LIBRARY = Path(sys.prefix, "lib", "libstdc++.so.6")
if _CONDA_LIBRARY.exists() and importlib.util.find_spec("torch"):
    ctypes.CDLL(str(_CONDA_LIBRARY))

try:
    from . import _core as bindings
except ImportError as error:
    if importlib.util.find_spec("._core", __package__) is None:
        advice = "its compiled part is missing. In a checkout, use ./dml python"
    else:
        advice = (
            "it needs the releases of ns-3 and yaml-cpp that it was built with. "
            "On Debian 12, run: sudo apt-get install libns3-dev libyaml-cpp-dev"
        )
    raise ImportError(f"ns3dml cannot simulate: {advice} ({error})") from None

__all__ = ["FOLDER", "bindings"]

# Beside the core lie `bin` and `share`.
FOLDER = Path(bindings.__file__).parent
