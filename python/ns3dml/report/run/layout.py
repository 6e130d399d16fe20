# SPDX-License-Identifier: GPL-2.0-only
"""Places a topology's nodes in layers, by their distance from the hosts."""

import re
from collections import defaultdict
from statistics import fmean

import pandas as pd


def host_number(name: str) -> int | None:
    match = re.fullmatch(r"host([0-9]+)", name)
    return int(match[1]) if match else None


def _natural_order(name: str) -> tuple[str, int, str]:
    return name.rstrip("0123456789"), len(name), name


def lay_out(links: pd.DataFrame) -> pd.DataFrame:
    """For each node by name: its `layer`, from 0 for hosts, its `x` in (0, 1), and its `kind`."""
    neighbours: defaultdict[str, set[str]] = defaultdict(set)
    for source, target in zip(links["from"], links["to"], strict=True):
        neighbours[source].add(target)
    layer = sorted((n for n in neighbours if host_number(n) is not None), key=_natural_order)
    places: dict[str, tuple[int, float]] = {}
    depth = 0
    while len(places) < len(neighbours):
        # Switches that no host reaches go on top.
        layer = layer or sorted(neighbours.keys() - places.keys(), key=_natural_order)
        places |= {node: (depth, (i + 0.5) / len(layer)) for i, node in enumerate(layer)}
        above = set().union(*(neighbours[node] for node in layer)).difference(places)
        # Over the middle of what it serves, which keeps racks and pods together.
        middles = {n: fmean(places[m][1] for m in neighbours[n] if m in places) for n in above}
        layer = sorted(above, key=lambda node: (round(middles[node], 9), _natural_order(node)))
        depth += 1
    nodes = pd.DataFrame(list(places.values()), list(places), ["layer", "x"])
    return nodes.assign(kind=[name.rstrip("0123456789") or "switch" for name in places])
