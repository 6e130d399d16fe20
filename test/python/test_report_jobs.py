# SPDX-License-Identifier: GPL-2.0-only
"""The data behind the figures of jobs."""

import numpy as np
import pytest

from ns3dml.core import tables
from report_support import (
    chart,
    job,
    legend_labels,
    page_of,
    row_labels,
    section,
    share_at,
    simulate,
)


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    """Two hosts, for 20 s.

    `paused` does 2 iterations, is pre-empted from 2.5 s to 6 s, restarts for 1 s and does its other
    2 by 9 s. `moved` waits for its host until 2.5 s, does 1 iteration, migrates at 4 s, restarts
    for 0.5 s and does its last by 5.5 s. `grown` is resized at 12.5 s and restarts for 2 s.
    """
    pause = [{"at": 2.5, "action": "preempt"}, {"at": 6, "action": "resume"}]
    move = [{"at": 4, "action": "migrate", "hosts": [1]}]
    grow = [{"at": 12.5, "action": "resize", "workers": 2}]
    jobs = [
        job("paused", 4, hosts=[0], costs={"preempt": 1}, changes=pause),
        job("moved", 2, hosts=[0], arrival=1, costs={"migrate": 0.5}, changes=move),
        job("too-big", 1, workers=3, arrival=8),
        job("grown", 100, arrival=10, costs={"resize": 2}, changes=grow),
        job("starved", 1, arrival=15),
        job("late", 1, arrival=30),
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tables, "_CHUNK_ROWS", 3)
        return page_of(simulate(tmp_path_factory.mktemp("life"), jobs=jobs, stop=20))


def test_the_timeline_follows_every_change(page):
    axes = chart(page, "timeline").figure.axes[0]
    names = row_labels(axes)
    bars = {
        (names[round((box.y0 + box.y1) / 2)], bars.get_label(), box.x0, box.x1)
        for bars in axes.collections
        for box in (path.get_extents() for path in bars.get_paths())
    }
    assert bars == {
        ("paused", "Running", 0, 2.5),
        ("paused", "Pre-empted", 2.5, 6),
        ("paused", "Restarting", 6, 7),
        ("paused", "Running", 7, 9),
        ("moved", "Waiting", 1, 2.5),
        ("moved", "Running", 2.5, 4),
        ("moved", "Restarting", 4, 4.5),
        ("moved", "Running", 4.5, 5.5),
        ("grown", "Running", 10, 12.5),
        ("grown", "Restarting", 12.5, 14.5),
        ("grown", "Running", 14.5, 20),
        ("starved", "Waiting", 15, 20),
    }
    marks = {
        (names[round(y)], line.get_label(), x) for line in axes.lines for x, y in line.get_xydata()
    }
    assert marks == {
        ("moved", "Migrated", 4),
        ("too-big", "Rejected", 8),
        ("grown", "Resized", 12.5),
        ("grown", "Unfinished", 20),
        ("starved", "Unfinished", 20),
    }
    assert axes.get_xlabel() == "Simulated time (s)"
    assert "1 job that had not arrived" in chart(page, "timeline").caption


def test_the_areas_of_the_job_counts_are_the_times_in_each_state(page):
    areas = {}
    for axes in chart(page, "job-counts").figure.axes:
        for patch in axes.patches:
            values, edges, baseline = patch.get_data()
            areas[patch.get_label()] = ((values - baseline) * np.diff(edges)).sum()
    expected = {"Running": 15, "Restarting": 3.5, "Waiting": 6.5, "Pre-empted": 3.5}
    assert areas == pytest.approx(expected)


def test_completion_times_end_at_the_share_of_jobs_that_finished(page):
    found = chart(page, "job-completion")
    completion, waited = found.figure.axes[0].lines
    assert [share_at(completion, t) for t in [4.51, 8.99, 9.01]] == [1 / 6, 1 / 6, 2 / 6]
    assert completion.get_xdata()[0] == 4.5
    assert [share_at(waited, t) for t in [1.51, 3.49, 3.51]] == [1 / 6, 1 / 6, 2 / 6]
    assert legend_labels(found.figure)[0] == "Completion time (2/6 done)"
    assert "4 jobs did not finish" in found.caption


def test_iteration_lines_break_while_a_job_is_away(page):
    line = chart(page, "iteration-times").figure.axes[0].lines[0]
    np.testing.assert_equal(line.get_xdata(), [0, 1, 1, 2, np.nan, 7, 8, 8, 9])
    assert np.nanmin(line.get_ydata()) == np.nanmax(line.get_ydata()) == 1


def test_each_placement_has_a_row(page):
    axes = chart(page, "placement").figure.axes[0]
    names = [label.replace("\N{NO-BREAK SPACE}", " ") for label in row_labels(axes)]
    assert [(names[int(y)], x) for x, y in axes.collections[0].get_offsets()] == [
        ("paused, from 0 s", 0),
        ("moved, from 2.5 s", 0),
        ("moved, from 4 s", 1),
        ("paused, from 6 s", 0),
        ("grown, from 10 s", 0),
        ("grown, from 12.5 s", 0),
        ("grown, from 12.5 s", 1),
    ]


def test_occupancy_adds_up_to_the_time_that_each_host_was_held(page):
    workers = chart(page, "host-occupancy").figure.axes[0].images[0].get_array().filled(0)
    assert list(workers.mean(axis=1) * 20) == pytest.approx([4 + 3 + 10, 1.5 + 7.5])


def test_what_did_not_finish_is_prominent(page):
    assert "stopped" in page.alerts[0]
    assert "1 rejected and 3 unfinished" in page.alerts[1]
    table = section(page, "Jobs").tables[0]
    assert [row[1] for row in table.rows[2:]] == ["rejected", *["unfinished"] * 2, "not arrived"]
    assert {it.name: it.cells[0] for it in table.columns}["Waited"] == "3.5\N{NO-BREAK SPACE}s"


def test_a_skipped_stretch_is_drawn_at_its_mean(tmp_path):
    page = page_of(simulate(tmp_path, jobs=[job("a", 5000)], fast_forward=True))
    found = chart(page, "iteration-times")
    levels = np.concatenate([line.get_ydata() for line in found.figure.axes[0].lines])
    assert levels[~np.isnan(levels)] == pytest.approx(1)
    assert legend_labels(found.figure) == ["a", "Fast-forwarded"]
    assert "of 5,000" in page.facts["Iterations fast-forwarded"]


def test_many_jobs_count_by_their_iterations_also_if_skipped(tmp_path):
    slow = job("slow", 9900, model={"gradient": "1kB", "compute": "2s"})
    jobs = [slow] + [job(f"quick{index}", 2) for index in range(50)]
    page = page_of(simulate(tmp_path, jobs=jobs, fast_forward=True))
    (line,) = chart(page, "iteration-times").figure.axes[0].lines
    assert [share_at(line, t) for t in [1.01, 1.99, 2.01]] == pytest.approx([0.01, 0.01, 1])


def test_an_iteration_splits_into_compute_and_communication(tmp_path):
    # A ring of two sends the whole gradient each way: 12.5 GB at 100 Gb/s, and 82 B per 4,096 B.
    ring = job("ring", 2, workers=2, model={"gradient": "12.5GB", "compute": "3s"})
    page = page_of(simulate(tmp_path, jobs=[ring]))
    compute, exposed = chart(page, "iteration-parts").figure.axes[0].patches
    assert (compute.get_width(), exposed.get_x()) == (3, 3)
    assert exposed.get_width() == pytest.approx(1 + 82 / 4096, rel=1e-3)


@pytest.mark.parametrize(
    "keys",
    [
        {"jobs": [job("too-big", 1, workers=3)]},
        {"jobs": [job("late", 1, arrival=5)], "stop": 1},
        {"flows": [{"src": 0, "dst": 1, "size": "1TB"}], "stop": 1},
    ],
    ids=["rejected", "not-arrived", "flow-only"],
)
def test_a_section_without_data_says_why(tmp_path, keys):
    page = page_of(simulate(tmp_path, **keys))
    assert page.alerts
    assert all(part.notes or part.charts or part.tables for part in page.sections)
    for title in ["Completion times", "Iterations", "Placement", "Queues, marks and pauses"]:
        assert not section(page, title).charts
