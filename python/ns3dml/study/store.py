# SPDX-License-Identifier: GPL-2.0-only
"""Finished runs, each with a record of what it depended on and of what it wrote."""

import contextlib
import json
import os
import re
import shutil
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from ..core.files import hash_file, hash_text, list_files, move, set_aside, staged, write_whole
from ..report.folder import retire_report
from .dependencies import Dependencies, Ledger
from .grid import Run
from .run import Reply

RUNS_FOLDER = "runs"
_RECORD_FILE = "kept.json"
_INPUTS_FOLDER = "scenario-inputs"
_MOST_UNSHARED_BYTES = 1 << 20
_LOG_FILE = "output.log"


@dataclass(frozen=True)
class Record:
    """`identity` is a hash of the scenario as it was loaded."""

    identity: str
    dependencies: Dependencies
    files: dict[str, str]
    warnings: list[str]


class StoredRun:
    """The place of one run in a comparison's folder."""

    def __init__(self, comparison: Path, run: Run) -> None:
        words = re.sub(r"[^A-Za-z0-9.]+", "-", " ".join(run.setting.values))[:60].strip("-.")
        unique = hash_text(repr(sorted(run.setting.overrides)))[:12]
        self.relative = Path(RUNS_FOLDER, f"{words or 'base'}-{unique}", f"seed-{run.seed}")
        self.folder = comparison / self.relative
        self._failure_log = self.folder.with_suffix(".failed.log")
        self._cut_short = self.folder.with_suffix(".cut-short")

    def find(self, identity: str, ledger: Ledger) -> Record | None:
        """The record of results that a run would give again now, if they are intact."""
        record = self._read_record()
        if record is None or record.identity != identity:
            return None
        if ledger.find_difference(record.dependencies):
            return None
        intact = all(hash_file(self.folder / name) == was for name, was in record.files.items())
        return record if intact else None

    def keep(self, identity: str, reply: Reply, results: Path, inputs: dict[str, Path]) -> None:
        """Moves the files of `results` here. The record comes last, and vouches for them.

        `inputs` has the sweep's copies of inputs by their hashes, so that runs can share them.
        """
        if reply.log:
            (results / _LOG_FILE).write_text(reply.log, encoding="utf-8")
        files = {name: hash_file(results / name) for name in list_files(results)}
        record = Record(identity, reply.dependencies, files, reply.warnings)
        self.folder.mkdir(parents=True, exist_ok=True)
        earlier = self._read_record()
        with staged({self.folder / _RECORD_FILE: json.dumps(asdict(record), indent=1) + "\n"}):
            if earlier:
                self._keep_edited_scenario(earlier)
            for name in ["summary.json", *(earlier.files if earlier else ()), _RECORD_FILE]:
                (self.folder / name).unlink(missing_ok=True)
            retire_report(self.folder)
            # Readers take the summary as the sign of complete results.
            for name in sorted(files, key=lambda name: name == "summary.json"):
                move(results / name, self.folder / name)
                if Path(name).is_relative_to(_INPUTS_FOLDER):
                    _share(self.folder / name, inputs.setdefault(files[name], self.folder / name))
        self._failure_log.unlink(missing_ok=True)
        shutil.rmtree(self._cut_short, ignore_errors=True)

    def keep_cut_short(self, results: Path) -> None:
        """What a run that failed or was interrupted has saved, if anything."""
        if (results / "summary.json").exists():
            shutil.rmtree(self._cut_short, ignore_errors=True)
            move(results, self._cut_short)

    def _keep_edited_scenario(self, earlier: Record) -> None:
        names = [
            name for name in earlier.files if name.startswith(("scenario.yaml", _INPUTS_FOLDER))
        ]
        edited = [name for name in names if hash_file(self.folder / name) != earlier.files[name]]
        set_aside(self.folder, [self.folder / name for name in edited])

    def note_failure(self, error: str, log: str) -> None:
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        write_whole(self._failure_log, f"{log}{error}\n")

    def _read_record(self) -> Record | None:
        try:
            content = json.loads((self.folder / _RECORD_FILE).read_bytes())
            record = Record(*(content[key.name] for key in fields(Record)))
        except (OSError, ValueError, TypeError, KeyError):
            return None
        inside = self.folder.resolve()
        is_safe = all(
            (inside / name).parent.resolve().is_relative_to(inside) for name in record.files
        )
        return record if is_safe else None


def _share(copy: Path, first: Path) -> None:
    """A trace of megabytes would otherwise be stored once for each run."""
    link = copy.with_name(f".{copy.name}.link")
    if copy != first and copy.stat().st_size > _MOST_UNSHARED_BYTES:
        with contextlib.suppress(OSError):
            os.link(first, link)
            link.replace(copy)
