# SPDX-License-Identifier: GPL-2.0-only
"""The data behind a comparison's tables and figures."""

import numpy as np
import pytest

from ns3dml import Error, Scenario, compare
from ns3dml.core.samples import Estimate
from ns3dml.report import style
from ns3dml.report.comparison_page import build_comparison_page
from ns3dml.report.mean_chart import Mark, draw_means
from ns3dml.report.presentation import Presentation
from ns3dml.report.settings import find_numeric_key, make_axis
from ns3dml.report.units import Unit
from report_comparison import write_comparison
from report_support import chart, job, legend_labels, row_labels, section, share_at, simulate

# Student's t at 97.5% with two degrees of freedom, for three values that are 1 apart.
MARGIN = 4.3027 / 3**0.5


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Jobs that take 1, 2, 3 and 4 s."""
    jobs = [job(f"j{seconds}", seconds) for seconds in [1, 2, 3, 4]]
    topology = {"kind": "star", "hosts": 4}
    return simulate(tmp_path_factory.mktemp("run"), jobs=jobs, topology=topology)


def page_for(comparison, **presentation):
    with style.paper_style():
        return build_comparison_page(comparison, Presentation(**presentation))


def intervals(axes, coordinate, container=0):
    bars = axes.containers[container].lines[2][0].get_segments()
    return np.array([bar[:, coordinate] for bar in bars if len(bar)])


def test_means_and_paired_differences(tmp_path, run):
    times = [[10, 11, 12], [13, 15, 17], [20, None, None], [None, None, None]]
    page = page_for(write_comparison(tmp_path, {"queue": list("abcd")}, times, [run] * 4))

    axes = chart(page, "mean-jct").figure.axes[0]
    assert row_labels(axes) == list("abcd")
    np.testing.assert_equal(axes.lines[0].get_xdata().astype(float), [11, 15, 20, np.nan])
    expected = [[11 - MARGIN, 11 + MARGIN], [15 - 2 * MARGIN, 15 + 2 * MARGIN]]
    assert intervals(axes, 0) == pytest.approx(np.array(expected), abs=1e-3)
    assert axes.lines[-1].get_xydata().tolist() == [[20, 2]]  # The hollow one.
    assert [text.get_text() for text in axes.texts] == ["no value"]
    assert axes.get_xlim()[0] == 0

    axes = chart(page, "paired-differences").figure.axes[0]
    assert row_labels(axes) == list("bcd")
    assert intervals(axes, 0)[0] == pytest.approx([4 - MARGIN, 4 + MARGIN], abs=1e-3)

    rows = section(page, "Summary").tables[0].rows
    assert rows[1][:6] == ("b", "3", "15.00 ± 4.97 s", "3", "+4.000 ± 2.484 s", "+36.4%")
    assert rows[2][-1] == "2 failed"
    assert (
        section(page, "Other metrics")
        .notes[0]
        .endswith(
            "counts: jobs_finished 4, jobs_rejected 0, jobs_unfinished 0, iterations_skipped 0."
        )
    )
    assert "5 of 12 runs: 5 failed" in page.alerts[0]
    assert [row[2] for row in section(page, "Runs").tables[0].rows[:5]] == ["failed"] * 5
    assert "1 setting with no finished job" in chart(page, "job-completion").caption


def test_a_numeric_key_gives_lines_in_the_order_of_its_values(tmp_path, run):
    vary = {"cc": ["_x", "y", "z"], "rate": ["0.3Tbps", "100Gbps", "200Gbps"]}
    times = [[1], [3], [2], [4], [6], [5], [7], [7], [7]]
    page = page_for(write_comparison(tmp_path, vary, times, [run] * 9))
    figure = chart(page, "mean-jct").figure
    lines = [container.lines[0] for container in figure.axes[0].containers]
    assert legend_labels(figure) == ["_x", "y", "z"]
    assert figure.axes[0].get_xlabel() == "rate (Gbps)"
    assert [list(line.get_ydata()) for line in lines[:2]] == [[3, 2, 1], [6, 5, 4]]
    assert list(lines[1].get_xdata()) == pytest.approx([100, 200, 300])
    assert list(lines[0].get_xdata()) == pytest.approx([100, 200, 300], abs=4)

    box = chart(page, "job-completion").figure.axes[0].patches[0]
    assert (box.get_x(), box.get_width()) == (1, 2)


def test_panels_share_a_scale_that_holds_a_papers_figures():
    def mark(load, mean, paper=()):
        return Mark("A", load, Estimate(mean, mean, mean), False, paper)

    panels = {
        "small": [mark("heavy", 0.002), mark("light", 0.001)],
        "large": [mark("light", 0.003, (0.008, 0.01)), mark("heavy", 0.004)],
    }
    figure = draw_means(panels, "Time", Unit(1e-3, "ms"), make_axis("load", ["light", "heavy"]))
    small, large = figure.axes
    assert small.lines[0].get_xydata().astype(float) == pytest.approx(np.array([[0, 1], [1, 2]]))
    assert large.lines[-1].get_xydata() == pytest.approx(np.array([[0, 8], [0, 10]]))
    assert small.get_ylim() == large.get_ylim() == pytest.approx((0, 10.6))
    assert [label.get_text() for label in small.get_xticklabels()] == ["light", "heavy"]
    assert legend_labels(figure) == ["Paper"]


@pytest.mark.parametrize(
    ("values", "positions"),
    [
        (["1", "0.5", "1e1"], [1, 0.5, 10]),
        (["1ms", "500us", "2ms"], [1, 0.5, 2]),
        (["1KiB", "2KiB", "1MiB"], [1, 2, 1024]),
        (["1", "2"], None),
        (["1", "2", "auto"], None),
        (["1s", "1000ms", "2s"], None),
        (["1GB/s", "10Gb/s", "20Gb/s"], None),
        (["1", "2ms", "3ms"], None),
    ],
)
def test_only_comparable_quantities_make_an_axis(values, positions):
    axis = find_numeric_key({"key": values})
    assert (axis and list(axis.positions.values())) == positions


def test_a_comparison_in_which_all_failed_says_so(tmp_path, run):
    page = page_for(write_comparison(tmp_path, {"a": ["x"]}, [[None]], [run]))
    assert "1 failed" in page.alerts[0]
    assert all(part.notes or part.tables for part in page.sections)


def test_each_setting_of_a_real_sweep_gets_its_own_distribution(tmp_path):
    # On one GPU a host, the third job waits 2 s for the first two; on two, none waits.
    keys = {"topology": {"kind": "star", "hosts": 2}, "jobs": [job(name, 2) for name in "abc"]}
    page = page_for(compare(Scenario(keys), {"hosts.gpus": [1, 2]}, 1, tmp_path / "out"))
    figure = chart(page, "job-completion").figure
    assert legend_labels(figure) == ["1", "2"]
    assert [share_at(line, 3) for line in figure.axes[0].lines] == pytest.approx([2 / 3, 1])
    folder = section(page, "Runs").notes[0].split("dml report ")[1]
    assert (tmp_path / "out" / folder / "summary.json").is_file()


def test_labels_an_order_and_a_highlight(tmp_path, run):
    comparison = write_comparison(tmp_path, {"k": list("abc")}, [[10], [13], [20]], [run] * 3)
    page = page_for(comparison, labels={"b": "Ours"}, order=["c", "b"], highlight="b")
    axes = chart(page, "mean-jct").figure.axes[0]
    assert row_labels(axes) == ["c", "Ours", "a"]
    assert list(axes.lines[0].get_xdata()) == [20, 13, 10]
    assert [it.get_fontweight() == "bold" for it in axes.get_yticklabels()] == [False, True, False]
    assert list(chart(page, "paired-differences").figure.axes[0].lines[0].get_xdata()) == [-7, -10]
    first, ours, last = chart(page, "job-completion").figure.axes[0].lines
    assert first.get_linewidth() == last.get_linewidth() < ours.get_linewidth()
    assert list(comparison.runs["k"]) == list("abc")

    with pytest.raises(Error, match="unknown value 'd'"):
        page_for(comparison, highlight="d")
    with pytest.raises(Error, match="the same label"):
        page_for(comparison, labels={"b": "a"})


def test_recorded_queues_and_rates_are_overlaid(tmp_path):
    flows = [{"src": source, "dst": 0, "size": "500KB"} for source in (1, 2)]
    keys = {"topology": {"kind": "star", "hosts": 3}, "network": {"cc": "none"}, "flows": flows}
    scenario = Scenario(keys | {"record": {"queue": True, "rate": True, "interval": "1us"}})
    vary = {"topology.rate": ["10Gbps", "20Gbps"]}
    page = page_for(compare(scenario, vary=vary, seeds=1, output=tmp_path))

    # Two senders at full rate leave one flow's bytes in the queue, after 0.4 ms or 0.2 ms.
    figure = chart(page, "queues").figure
    assert legend_labels(figure) == vary["topology.rate"]
    slow, fast = (line.get_xydata()[line.get_ydata().argmax()] for line in figure.axes[0].lines)
    assert (slow[1], fast[1], slow[0] / fast[0]) == pytest.approx((510, 510, 2), rel=0.03)
    panels = chart(page, "rates").figure.axes
    assert [[line.get_ydata()[0] for line in axes.lines] for axes in panels] == [
        pytest.approx([10, 20])
    ] * 2


def test_an_overlay_has_gaps_where_iterations_were_skipped(tmp_path):
    ring = {"model": {"gradient": "100KB", "compute": "1ms"}, "workers": 2, "iterations": 1000}
    keys = {"topology": {"kind": "star", "hosts": 2}, "jobs": [ring], "record": {"rate": True}}
    vary = {"fast_forward": [False, True]}
    rates = chart(page_for(compare(Scenario(keys), vary=vary, seeds=1, output=tmp_path)), "rates")
    full, fast = (np.isnan(line.get_ydata()).mean() for line in rates.figure.axes[0].lines)
    assert full == 0 and fast > 0.9 and "gaps" in rates.caption
