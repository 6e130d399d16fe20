# SPDX-License-Identifier: GPL-2.0-only
"""Tells listeners what Python code reads. The C++ library lists its own as a run's `inputs`."""

import functools
import os
import site
import sys
import sysconfig
from collections.abc import Callable
from types import FrameType
from typing import Any

# What is read is named by one of these, and then by its path or name.
FILE = "file:"
FOLDER = "folder:"
MODULE = "module:"
VARIABLE = "environment variable:"
WORKING_FOLDER = "working folder:"

_STANDARD_LIBRARY = sysconfig.get_path("stdlib") + os.sep
_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
INSTALLED = tuple(
    folder + os.sep for folder in [*site.getsitepackages(), site.getusersitepackages(), _PACKAGE]
)

_listeners: list[Callable[[str], None]] = []
# Code that reads back what it has written does not depend on what was there before.
_written: set[str] = set()


def note(name: str) -> None:
    for listener in _listeners:
        listener(name)


def listen(listener: Callable[[str], None]) -> None:
    _add_hook()
    _listeners.append(listener)


def forget(listener: Callable[[str], None]) -> None:
    _listeners[:] = [other for other in _listeners if other != listener]
    if not _listeners:
        _written.clear()


@functools.cache
def _add_hook() -> None:
    """Once, since a hook cannot be removed."""
    sys.addaudithook(_audit)


@functools.cache
def watch_variables() -> None:
    """It cannot be undone, so it is for the processes of a sweep."""

    class WatchedEnvironment(type(os.environ)):  # type: ignore[misc]
        def __getitem__(self, name: str) -> str:
            if _is_users(sys._getframe().f_back):
                note(VARIABLE + name)
            return str(super().__getitem__(name))

    os.environ.__class__ = WatchedEnvironment


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if not _listeners or event not in ("exec", "open", "os.listdir", "os.scandir"):
        return
    # A module that comes from cached bytecode opens no source.
    given = getattr(arguments[0], "co_filename", arguments[0] or ".")
    if isinstance(given, int) or (given := os.fsdecode(given)).startswith("<"):
        return
    # Not normalised: after a symbolic link, `..` is not the folder before it.
    path = given if os.path.isabs(given) else os.path.join(os.getcwd(), given)
    flags = arguments[2] if event == "open" else os.O_RDONLY
    if flags & (os.O_TRUNC | os.O_EXCL):
        _written.add(path)
    if event in ("exec", "open"):
        if flags & os.O_ACCMODE == os.O_WRONLY or not _is_input(path):
            return
        note(FILE + path)
    else:
        # The import system lists folders too.
        caller = sys._getframe(1)
        if caller.f_code.co_name == "_fill_cache" or not _is_users(caller):
            return
        note(FOLDER + path)
    if path != given:
        note(WORKING_FOLDER)


def _is_input(path: str) -> bool:
    is_special = path.startswith(("/proc/", "/sys/", "/dev/")) or path.endswith(".pyc")
    return not (is_special or path in _written or _is_standard(path))


def _is_standard(path: str) -> bool:
    return path.startswith(_STANDARD_LIBRARY) and not path.startswith(INSTALLED)


def _is_users(frame: FrameType | None) -> bool:
    """Whether the nearest caller outside the standard library is a plug-in or its module."""
    while frame:
        source = frame.f_code.co_filename
        if not source.startswith("<frozen ") and not _is_standard(source):
            return not source.startswith(INSTALLED)
        frame = frame.f_back
    return False
