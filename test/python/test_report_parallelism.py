# SPDX-License-Identifier: GPL-2.0-only
"""The timeline and the report of a pipeline whose schedule can be worked out by hand."""

import itertools
import json

import pytest

from ns3dml.report.run.pipeline import read_schedules
from report_support import chart, page_of, section, simulate

SHAPE = {"layers": 2, "hidden": 1024, "heads": 16, "vocabulary": 1, "tied": False}
ACTIVATION = 2 * 2048 * 1024


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Two stages and three micro-batches, which take 1 s forward and 2 s backward."""
    job = {"model": {"transformer": SHAPE, "compute": "9s"}, "hosts": [0, 1], "iterations": 2}
    return simulate(
        tmp_path_factory.mktemp("pipeline"),
        jobs=[job | {"parallel": {"pipeline": 2}, "batch": {"global": 3}}],
        record={"timeline": True},
    )


def test_the_schedule_is_one_forward_one_backward(run):
    (schedule,) = read_schedules(run / "timeline.json")
    starts = {
        (each.rank, each.kind[0] + each.micro_batch): round(each.start, 1)
        for each in schedule.passes
    }
    first = {"f0": 0, "f1": 1, "b0": 4, "f2": 6, "b1": 7, "b2": 10}
    second = {"f0": 1, "b0": 2, "f1": 4, "b1": 5, "f2": 7, "b2": 8}
    assert starts == {
        (rank, name): start
        for rank, own in enumerate([first, second])
        for name, start in own.items()
    }
    assert schedule.duration == pytest.approx(12, rel=0.01)


def test_the_spans_of_a_thread_do_not_overlap_as_perfetto_requires(run):
    events = json.loads((run / "timeline.json").read_text())["traceEvents"]
    spans = sorted((e["tid"], e["ts"], e["dur"]) for e in events if e["ph"] == "X")
    assert {span[0] for span in spans} == {e["tid"] for e in events if e["name"] == "thread_name"}
    for (thread, start, length), (next_thread, next_start, _) in itertools.pairwise(spans):
        assert thread != next_thread or start + length <= next_start + 1e-3


def test_the_report_draws_the_schedule_and_the_traffic(run):
    page = page_of(run)
    assert len(chart(page, "pipeline-1").figure.axes[0].texts) == 12
    matrix = chart(page, "traffic-matrix").figure.axes[0].images[0].get_array()
    megabytes = 2 * 3 * ACTIVATION / 1e6
    assert matrix.filled(0).ravel().tolist() == pytest.approx([0, megabytes, megabytes, 0])
    assert len(section(page, "Communication").tables) == 2
