# SPDX-License-Identifier: GPL-2.0-only
"""The JSON file that says what a folder of results holds."""

import json
from pathlib import Path
from typing import Any

from ..errors import Error

FORMAT_VERSION = 1


class Description:
    """Each run or sweep writes a new one, by which a reader knows that its folder has changed."""

    def __init__(self, path: Path, contents: str, writer: str) -> None:
        self._path = path
        self._complaint = f"another {writer} has replaced the {contents} in '{path.parent}'"
        self._stamp = self._read_stamp()
        if self._stamp is None:
            raise Error(f"'{path.parent}' holds no {contents}: {path.name} is missing")
        try:
            self.keys: dict[str, Any] = json.loads(path.read_bytes())
        except (OSError, ValueError) as error:
            raise Error(f"cannot read '{path}': {error}") from error
        if not isinstance(self.keys, dict) or not isinstance(self.keys.get("format_version"), int):
            raise Error(f"'{path}' does not describe a {writer}")
        if self.keys["format_version"] > FORMAT_VERSION:
            raise Error(f"'{path}' is from a later release of dml; upgrade to read it")

    def require_unchanged(self) -> None:
        if self._read_stamp() != self._stamp:
            raise Error(self._complaint)

    def _read_stamp(self) -> tuple[int, int] | None:
        try:
            status = self._path.stat()
        except OSError:
            return None
        return status.st_ino, status.st_mtime_ns
