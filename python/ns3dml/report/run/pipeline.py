# SPDX-License-Identifier: GPL-2.0-only
"""Finds pipelines' schedules in timeline.json."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .tables import damaged

_MOST_SCHEDULES = 4
_PASS = re.compile(r"(forward|backward|update)(?: (\d+)\b)?")


@dataclass
class Pass:
    """Times are seconds into the iteration."""

    rank: int
    kind: str
    micro_batch: str
    start: float
    end: float


@dataclass
class Schedule:
    job: str
    duration: float
    passes: list[Pass]


def read_schedules(path: Path) -> list[Schedule]:
    """Of the first few jobs that have a pipeline and a whole iteration in the file."""
    try:
        by_job = defaultdict(list)
        for event in json.loads(path.read_bytes())["traceEvents"]:
            by_job[event["pid"]].append(event)
        found = (_find_schedule(events) for events in by_job.values())
        return [schedule for schedule in found if schedule][:_MOST_SCHEDULES]
    except (ValueError, LookupError, TypeError) as error:
        raise damaged(path, "it is not as dml wrote it") from error


def _find_schedule(events: list[dict[str, Any]]) -> Schedule | None:
    names = {event.get("tid"): event["args"]["name"] for event in events if event["ph"] == "M"}
    spans = [event for event in events if event["ph"] == "X"]
    whole = next(
        (
            span
            for span in spans
            if names[span["tid"]] == "iterations"
            and span["name"].startswith("iteration")
            and span["ts"] + span["dur"] / 100 >= spans[0]["ts"]
        ),
        None,
    )
    if not whole or not any(name.endswith(" pipeline") for tid, name in names.items() if tid):
        return None
    passes: dict[tuple[int, str], Pass] = {}
    for span in spans:
        track, match = names[span["tid"]].split(), _PASS.match(span["name"])
        start = span["ts"] - whole["ts"]
        if track[-1] == "compute" and match and 0 <= start < whole["dur"]:
            rank, end = int(track[1]), (start + span["dur"]) / 1e6
            # A file's rows have names, not numbers, and come again in each micro-batch.
            key = (rank, span["name"] if match[2] else str(start))
            passes.setdefault(key, Pass(rank, match[1], match[2] or "", start / 1e6, end)).end = end
    return Schedule(names[None], whole["dur"] / 1e6, list(passes.values())) if passes else None
