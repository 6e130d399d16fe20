# SPDX-License-Identifier: GPL-2.0-only
"""Compares the CPU time of fluid incasts of 1,000 and 10,000 flows, without loading and set-up.

Usage: ./dml python utils/bench/fluid_incast.py [ROUNDS], after a first ./dml run
"""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from ns3dml.native import FOLDER

# From one flow to the next: how many bytes larger it is, and how many microseconds later it starts.
KINDS = {"equal sizes": (0, 0), "different sizes": (997, 0), "staggered starts": (0, 1)}


def measure(flows: int, senders: int, growth: int, gap: int) -> float:
    scenario = {
        "topology": {"kind": "star", "hosts": senders + 1},
        "network": {"transport": "fluid"},
        "flows": [
            {"src": 1 + i % senders, "dst": 0, "size": 10**6 + i * growth, "start": f"{i * gap}us"}
            for i in range(flows)
        ],
    }
    with tempfile.TemporaryDirectory() as folder:
        path, results = Path(folder, "incast.yaml"), Path(folder, "results")
        path.write_text(json.dumps(scenario))
        command: list[str | Path] = [FOLDER / "bin" / "dml", "run", path, "-o", results]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return float(json.loads((results / "summary.json").read_text())["cpu_s"])


def main() -> None:
    rounds = int(sys.argv[1]) if len(sys.argv) > 1 else 5
    for senders in (100, None):
        for name, (growth, gap) in KINDS.items():
            times = [
                [measure(flows, senders or flows, growth, gap) for flows in (1000, 10_000)]
                for _ in range(rounds)
            ]
            small, large = (statistics.median(column) for column in zip(*times, strict=True))
            print(
                f"{senders or 'as many'} senders, {name}: {small * 1e3:.1f} ms and"
                f" {large * 1e3:.1f} ms, {large / small:.1f} times"
            )


if __name__ == "__main__":
    main()
