# SPDX-License-Identifier: GPL-2.0-only
"""Runs scenarios with the dml command as it was last built, and reads their results."""

import csv
import json
import os
import subprocess
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from scenarios import Keys

ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Run:
    completion_times: list[float]
    estimated_errors: list[float]
    simulated: int
    skipped: int
    cpu_seconds: float
    flow_times: list[float]
    #: Each flow's two hosts, and when its last byte arrived.
    flow_ends: list[tuple[tuple[int, int], float]]
    packets: int
    packets_skipped: int
    exposed: dict[str, float]


class Runner:
    """Each run gets a folder with its scenario, which `./dml run` can repeat."""

    def __init__(self, folder: Path, keep: list[str]) -> None:
        self._folder = folder
        self._keep = keep
        self._pool = ThreadPoolExecutor(os.cpu_count())

    def start(self, mode: str, name: str, scenario: Keys) -> Future[Run]:
        return self._pool.submit(self._run, mode, name, scenario)

    def call(self, action: Callable[..., str], *arguments: object) -> Future[str]:
        """Takes its turn among the runs."""
        return self._pool.submit(action, *arguments)

    def _run(self, mode: str, name: str, scenario: Keys) -> Run:
        folder = self._folder / mode / name
        folder.mkdir(parents=True, exist_ok=True)
        file = folder / "input.yaml"
        text = json.dumps(scenario, indent=1)
        summary_file = folder / "summary.json"
        if not (mode in self._keep and summary_file.exists() and file.read_text() == text):
            summary_file.unlink(missing_ok=True)
            file.write_text(text)
            build = Path(os.environ.get("DML_BUILD_DIR", ROOT / "build"))
            command: list[str | Path] = [build / "bin/dml", "run", file, "-o", folder]
            ended = subprocess.run(command, capture_output=True, text=True, check=False)
            if ended.returncode != 0:
                raise SystemExit(f"{file}: {ended.stderr}")
        summary = json.loads(summary_file.read_text())
        with (folder / "jobs.csv").open(newline="") as table:
            jobs = list(csv.DictReader(table))
        with (folder / "flows.csv").open(newline="") as table:
            flows = list(csv.DictReader(table))
        with (folder / "communication.csv").open(newline="") as table:
            exposed = {row["kind"]: float(row["exposed_s"]) for row in csv.DictReader(table)}
        return Run(
            [float(job["jct_s"]) for job in jobs],
            [float(job["jct_error_s"]) for job in jobs],
            summary["iterations_simulated"],
            summary["iterations_skipped"],
            summary["cpu_s"],
            [float(flow["fct_s"] or "nan") for flow in flows],
            [((int(f["src"]), int(f["dst"])), float(f["finish_s"] or "nan")) for f in flows],
            summary["data_packets"],
            summary["packets_skipped"],
            exposed,
        )
