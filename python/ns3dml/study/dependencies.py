# SPDX-License-Identifier: GPL-2.0-only
"""What a run's results depend on, and whether it is still the same."""

import functools
import importlib
import os
import sys
from collections.abc import Mapping
from importlib.machinery import PathFinder

from ..core.files import hash_file, hash_text
from ..core.reads import FILE, FOLDER, MODULE, VARIABLE

LIBRARY = "library:"

# By a name as in `reads`, a hash of the content.
Dependencies = dict[str, str]


def read_state(dependency: str) -> str:
    kind, colon, name = dependency.partition(":")
    kind += colon
    if kind == LIBRARY and os.path.exists(name):
        status = os.stat(name)
        return _hash_library(name, status.st_size, status.st_ctime_ns)
    if kind in (FILE, LIBRARY):
        return hash_file(name)
    if kind == FOLDER:
        names = os.listdir(name) if os.path.isdir(name) else []
        return hash_text(repr(sorted(set(names) - {"__pycache__"})))
    if kind == MODULE:
        # Where a plugin in that folder would find it.
        folder, module = os.path.split(name)
        spec = PathFinder.find_spec(module, [folder, *map(os.path.abspath, sys.path)])
        return hash_text(repr(spec and spec.origin))
    return hash_text(repr(os.environ.get(name)) if kind == VARIABLE else os.getcwd())


@functools.cache
def _hash_library(path: str, *stamp: int) -> str:
    """Hashing the libraries takes longer than a short run."""
    return hash_file(path)


def describe(dependency: str) -> str:
    kind, _, name = dependency.partition(":")
    return f"the {kind} '{name}'" if name else f"the {kind}"


class Ledger:
    """The one state of each dependency that all runs of a sweep must have seen."""

    def __init__(self) -> None:
        importlib.invalidate_caches()
        self._get_state = functools.cache(read_state)

    def find_difference(self, seen: Mapping[str, str]) -> str | None:
        return next((name for name, state in seen.items() if self._get_state(name) != state), None)
