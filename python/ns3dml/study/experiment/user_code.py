# SPDX-License-Identifier: GPL-2.0-only
"""Calls on the user's measures and tasks, in processes of their own, since a solver can abort."""

import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from ...core.plugins import describe_failure
from ...core.process import Child
from ...errors import Error
from ..parallel import IsCancelled, map_in_children, show_progress

# Standard output is for the command's tables.
_STANDARD_ERROR = 2


def call_apart(
    function: Callable[..., object],
    code: Path,
    calls: Sequence[tuple[object, ...]],
    jobs: int,
    what: str,
) -> Iterator[tuple[int, Any]]:
    """Each call's position and answer, or text if it failed. `function` first gets the module."""

    def call(child: Child, arguments: tuple[object, ...], is_cancelled: IsCancelled) -> Any:
        try:
            return child.ask((_answer, function, code.resolve(), *arguments), is_cancelled)
        except Error as error:
            return str(error)

    answers = map_in_children(call, calls, jobs, lambda: Child(log=_STANDARD_ERROR))
    with show_progress(answers, what, len(calls), lambda it: isinstance(it, str)) as counted:
        yield from counted


def _answer(function: Callable[..., object], code: Path, *arguments: object) -> object:
    # Python's cache of bytecode misses an edit that keeps a file's size and second.
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(code.parent))
    module = sys.modules["ns3dml_measures"] = ModuleType("ns3dml_measures")
    module.__file__ = str(code)
    try:
        exec(compile(code.read_bytes(), code, "exec"), vars(module))
        return function(module, *arguments)
    except (Exception, SystemExit) as error:
        return describe_failure(error, code)
