# SPDX-License-Identifier: GPL-2.0-only
"""How the CPU time of an overloaded queue grows with ten times the jobs.

Usage: ./dml python utils/bench/queue_cost.py [JOBS [ROUNDS]], after a first ./dml run
"""

import statistics
import sys
from pathlib import Path

from ns3dml import Scenario

SCENARIO = Path(__file__).with_name("overload.yaml")
KINDS_OF_JOB = 7
QUEUES = ["fifo", "srtf", "tiresias", "tetris", "rrh", "mrtf", "drf", "optimus"]
THRESHOLDS = [
    "attributes.ns3::dml::TiresiasQueue::FirstThreshold=100",
    "attributes.ns3::dml::TiresiasQueue::SecondThreshold=400",
]
PRIORITIES = ["least-remaining", "pias", "pfabric", "varys", "aalo", "crux", "cassini", "job-aware"]


def measure(overrides: list[str], jobs: int) -> float:
    scenario = Scenario.load(SCENARIO).with_overrides([*overrides, f"arrivals.count={jobs}"])
    return float(scenario.run().summary["cpu_s"])


def compare(name: str, overrides: list[str], jobs: int, rounds: int) -> None:
    pairs = [(measure(overrides, jobs), measure(overrides, 10 * jobs)) for _ in range(rounds)]
    few, many = (statistics.median(seconds) for seconds in zip(*pairs, strict=True))
    print(f"{name:30}{jobs:8}{few:8.2f}{many:12.2f}{many / few:8.1f}", flush=True)


def choose_rrh(utility: str) -> list[str]:
    value = f"{{kind: {utility}, value: 1, target: 100s, scale: 20s}}"
    kinds = [f"arrivals.mix.{kind}.utility={value}" for kind in range(KINDS_OF_JOB)]
    return ["scheduler.queue=rrh", *kinds]


def main() -> None:
    jobs = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
    rounds = int(sys.argv[2]) if len(sys.argv) > 2 else 3
    backfill = "scheduler.backfill=true"
    cases = {
        **{queue: [f"scheduler.queue={queue}"] for queue in QUEUES},
        "tiresias": ["scheduler.queue=tiresias", *THRESHOLDS],
        "fifo, backfill": [backfill],
        "fifo, backfill, consolidate": [backfill, "scheduler.placement=consolidate"],
        "jointps": ["scheduler=jointps"],
        **{
            f"srtf, {priority}": ["scheduler.queue=srtf", f"scheduler.priority={priority}"]
            for priority in PRIORITIES
        },
        **{f"rrh, {kind} utilities": choose_rrh(kind) for kind in ("linear", "sigmoid")},
    }
    print(f"{'scheduler':30}{'jobs':>8}{'CPU s':>8}{'10 x jobs':>12}{'ratio':>8}")
    for name, overrides in cases.items():
        compare(name, overrides, jobs, rounds)


if __name__ == "__main__":
    main()
