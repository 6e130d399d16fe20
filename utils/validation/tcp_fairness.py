# SPDX-License-Identifier: GPL-2.0-only
"""Runs 2, 4 and 16 equal tcp flows that fill a link for 100 ms, with PFC and with a small buffer.

Usage: ./dml python utils/validation/tcp_fairness.py GBPS CC... [--flows N...] [--set KEY=VALUE]...
"""

import argparse
import csv
import json
import subprocess
import tempfile
from pathlib import Path

from ns3dml.native import FOLDER

PAYLOAD = 4096
WIRE_BITS = 8 * (PAYLOAD + 82)


def measure(gbps: int, network: dict[str, object], flows: int, overrides: list[str]) -> str:
    """How much later the last flow ends than the first, and than the link allows."""
    segments = round(0.1 * gbps * 1e9 / WIRE_BITS / flows)
    scenario = {
        "topology": {"kind": "star", "hosts": flows + 1, "rate": f"{gbps}Gbps"},
        "network": {"transport": "tcp", **network},
        "flows": [{"src": 1 + i, "dst": 0, "size": segments * PAYLOAD} for i in range(flows)],
    }
    with tempfile.TemporaryDirectory() as folder:
        path, results = Path(folder, "flows.yaml"), Path(folder, "results")
        path.write_text(json.dumps(scenario))
        command = [str(FOLDER / "bin" / "dml"), "run", str(path), "-o", str(results)]
        command += [word for override in overrides for word in ("--set", override)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        with (results / "flows.csv").open() as table:
            ends = [float(row["finish_s"]) for row in csv.DictReader(table)]
    bound = flows * segments * WIRE_BITS / (gbps * 1e9)
    return f"{max(ends) / min(ends) - 1:.0%}, {max(ends) / bound - 1:.0%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gbps", type=int)
    parser.add_argument("cc", nargs="+")
    parser.add_argument("--flows", type=int, nargs="+", default=[2, 4, 16])
    parser.add_argument("--set", action="append", default=[])
    options = parser.parse_args()
    lossy = {"pfc": False, "buffer": 200_000 * options.gbps // 40}
    for name in options.cc:
        cells = [
            measure(options.gbps, {"cc": name, **keys}, flows, options.set)
            for keys in ({}, lossy)
            for flows in options.flows
        ]
        print(f"| `{name}` | {options.gbps} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
