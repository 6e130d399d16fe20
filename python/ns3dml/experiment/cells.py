# SPDX-License-Identifier: GPL-2.0-only
"""The statistics of one metric, for each scheduler at each point."""

from dataclasses import dataclass

import pandas as pd

from ..sweep.comparison import can_rank, describe_caveats, get_by_seed, is_lower_bound
from ..sweep.intervals import Estimate, estimate_change, estimate_mean
from ..sweep.metrics import FLOW_METRICS
from .metric import Metric
from .outcome import Outcome
from .paper import Figure
from .plan import SCHEDULER, TRANSPORT


@dataclass(frozen=True, eq=False)
class Cell:
    """`partial` says that the mean leaves out runs or work, and so may flatter its row."""

    point: dict[str, str]
    transport: str
    sample: dict[int, float]
    estimate: Estimate
    partial: bool
    flags: str
    paper: Figure | None
    is_lower_bound: bool
    runs: pd.DataFrame


@dataclass(frozen=True)
class Contrast:
    """One cell against a base, over the seeds that count on both sides."""

    pairs: int
    difference: Estimate
    change: Estimate
    partial: bool


class Cells:
    def __init__(self, outcome: Outcome, metric: Metric) -> None:
        self.plan = outcome.plan
        self.metric = metric
        self._cells: dict[tuple[str, ...], Cell] = {}
        groups = dict(iter(outcome.runs.groupby("setting", sort=False)))
        for setting in outcome.grid.settings:
            runs = groups[setting.label]
            point = dict(zip(outcome.grid.vary, setting.values, strict=True))
            sample = get_by_seed(runs, metric.name)
            self._cells[setting.values] = Cell(
                point,
                outcome.transports[setting],
                sample,
                estimate_mean(list(sample.values())),
                len(sample) < len(runs) or _leaves_out_work(runs, metric),
                _list_flags(runs, metric, outcome.warned[setting]),
                self.plan.paper.find(metric.name, point),
                is_lower_bound(runs, metric.name),
                runs,
            )
        self.all = list(self._cells.values())

    def split(self) -> dict[str, list[Cell]]:
        """The cells of each table or panel, by a heading that names its points and transport."""
        others = [a for a in self.plan.layout.axes if a not in (SCHEDULER, self.plan.along)]
        groups: dict[tuple[str, ...], list[Cell]] = {}
        for cell in self.all:
            groups.setdefault(tuple(cell.point[axis] for axis in others), []).append(cell)
        panels = {}
        for cells in groups.values():
            point = cells[0].point
            words = [
                f"{axis} = {point[axis]}"
                for axis in others
                if axis != TRANSPORT or {cell.transport for cell in cells} != {point[axis]}
            ]
            words.append(" and ".join(dict.fromkeys(name_transport(c.transport) for c in cells)))
            panels[", ".join(words)] = cells
        return panels

    def compare_reference(self, cell: Cell) -> Contrast | None:
        """The reference against this cell."""
        reference = self._find(cell, SCHEDULER, self.plan.reference)
        return (
            _contrast(reference, cell, self.metric) if reference and reference is not cell else None
        )

    def find_packet_level(self, cell: Cell) -> Cell | None:
        """The `rdma` cell that belongs to a `fluid` one."""
        return self._find(cell, TRANSPORT, "rdma") if cell.point.get(TRANSPORT) == "fluid" else None

    def find_gap(self, cell: Cell) -> Contrast | None:
        packets = self.find_packet_level(cell)
        return _contrast(cell, packets, self.metric) if packets else None

    def judge(self, contrast: Contrast) -> str:
        """Whether the reference is better or worse, if the runs show it."""
        difference = contrast.difference
        if contrast.partial or not (difference.low > 0 or difference.high < 0):
            return "unclear"
        return "better" if (difference.low > 0) == (self.metric.better == "higher") else "worse"

    def _find(self, cell: Cell, axis: str, label: str) -> Cell | None:
        return self._cells.get(tuple((cell.point | {axis: label}).values()))


def name_transport(transport: str) -> str:
    return {"rdma": "packet level", "fluid": "fluid"}.get(transport, f"packet level ({transport})")


def _contrast(cell: Cell, base: Cell, metric: Metric) -> Contrast:
    is_ranked = can_rank(cell.runs, base.runs, metric.name)
    seeds = [seed for seed in cell.sample if seed in base.sample and is_ranked]
    ours, theirs = [cell.sample[seed] for seed in seeds], [base.sample[seed] for seed in seeds]
    difference = estimate_mean([a - b for a, b in zip(ours, theirs, strict=True)])
    change = estimate_change(ours, theirs)
    return Contrast(len(seeds), difference, change, cell.partial or base.partial)


def _leaves_out_work(runs: pd.DataFrame, metric: Metric) -> bool:
    # Rejecting a job is a fair way to gain utility, but not to shorten a mean time.
    rejects = metric.is_time and (runs["jobs_rejected"] > 0).any()
    cuts_flows = metric.name in FLOW_METRICS and is_lower_bound(runs, metric.name)
    # These count an unfinished job as what it is, or as worth nothing.
    is_count = metric.name in ("jobs_finished", "jobs_unfinished", "total_utility")
    return bool(rejects or cuts_flows or (not is_count and (runs["jobs_unfinished"] > 0).any()))


def _list_flags(runs: pd.DataFrame, metric: Metric, warned: int) -> str:
    counts = {
        "stopped": (runs["status"] == "stopped").sum(),
        "fast-forwarded": (runs["iterations_skipped"] > 0).sum(),
        "warned": warned,
    }
    flags = [f"{count} {what}" for what, count in counts.items() if count]
    return ", ".join(filter(None, [describe_caveats(runs, metric.name), *flags]))
