# SPDX-License-Identifier: GPL-2.0-only
"""Puts a report's files in a folder that may also hold the user's."""

import hashlib
import os
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from ..core.files import set_aside, staged, write_whole
from ..errors import Error

# Lists what earlier reports wrote. A file that has been edited since is the user's.
MANIFEST = ".dml-report"


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Replaces the earlier report. The files appear in the order given."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        earlier = _find_earlier_files(folder)
        for name in files:
            if name not in earlier and os.path.lexists(folder / name):
                raise Error(
                    f"'{folder / name}' is not a file that an earlier report left unchanged; "
                    "move it, or choose another folder"
                )
        entries = [_entry(name, content) for name, content in files.items()]
        with staged({folder / name: content for name, content in files.items()}):
            # Until the last rename, either report's files may be there.
            _write_manifest(folder, [*earlier.values(), *entries])
        for name in earlier.keys() - files.keys():
            (folder / name).unlink()
        _write_manifest(folder, entries)
    except OSError as error:
        cause = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise Error(f"cannot write the report to '{folder}': {cause}") from error


def retire_report(results: Path) -> None:
    """Takes the report out of a folder whose results change. One that was edited is kept aside."""
    folder = results / "report"
    if (folder / MANIFEST).exists():
        if set(os.listdir(folder)) == {MANIFEST, *_find_earlier_files(folder)}:
            shutil.rmtree(folder, ignore_errors=True)
        else:
            set_aside(results, [folder])


def _entry(name: str, content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()}  {name}"


def _find_earlier_files(folder: Path) -> dict[str, str]:
    """The manifest's entries by name, for the files that are still as they were written."""
    try:
        entries = set((folder / MANIFEST).read_text("ascii", "replace").splitlines())
    except FileNotFoundError:
        return {}
    names = {entry.partition("  ")[2] for entry in entries}
    present = {
        path.name: _entry(path.name, path.read_bytes())
        for path in folder.iterdir()
        if path.name in names and path.is_file() and not path.is_symlink()
    }
    return {name: entry for name, entry in present.items() if entry in entries}


def _write_manifest(folder: Path, entries: Iterable[str]) -> None:
    write_whole(folder / MANIFEST, "".join(f"{entry}\n" for entry in entries))
