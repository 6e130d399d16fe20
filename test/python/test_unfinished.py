# SPDX-License-Identifier: GPL-2.0-only
"""Times of runs that stop with work unfinished, also as version 0.1.0 stored them."""

import shutil
from pathlib import Path

import pytest

import ns3dml
from compare_support import read_rows
from ns3dml import Scenario
from ns3dml.core.metrics import measure
from ns3dml.study import command as compare
from ns3dml.study.experiment import command as reproduce

pytestmark = pytest.mark.usefixtures("unsaved_figures")

RELEASED = Path(__file__).parents[1] / "released/0.1.0"

# One after another. In order they end at 10 and 1010 s; shortest first, at 10, 70 and 130 s.
SURVIVORS = """
topology: {kind: star, hosts: 2}
network: {transport: fluid}
stop: 150s
jobs:
  - {model: &m {gradient: 0, compute: 1s}, workers: 2, iterations: 10}
  - {model: *m, workers: 2, iterations: 1000}
  - {model: *m, workers: 2, iterations: 60}
  - {model: *m, workers: 2, iterations: 60}
"""
FIFO, SRTF = (10 + 3 * 150) / 4, (10 + 70 + 130 + 150) / 4


@pytest.fixture
def survivors(tmp_path):
    (tmp_path / "s.yaml").write_text(SURVIVORS)
    return tmp_path / "s.yaml"


def test_a_run_counts_the_time_so_far(dml, survivors, tmp_path):
    assert "time at least 115.0" in dml("run", survivors, "-o", tmp_path / "out").stdout
    results = ns3dml.Results(tmp_path / "out")
    assert results.summary["mean_jct_s"] == FIFO and results.summary["mean_jct_is_lower_bound"]
    metrics = measure(results)
    assert (metrics["p99_jct_s"], metrics["mean_wait_s"]) == (150, (0 + 10 + 150 + 150) / 4)

    whole = Scenario.load(survivors).with_settings({"stop": None}).run().summary
    assert (whole["mean_jct_s"], whole["mean_jct_is_lower_bound"]) == (805, False)
    # A job that has yet to arrive could be as short as any, and a rejected one has no time.
    changes = {"jobs.2.arrival": 200, "jobs.3.workers": 3}
    with pytest.warns(ns3dml.SimulationWarning, match="rejected"):
        summary = Scenario.load(survivors).with_settings(changes).run().summary
    assert summary["mean_jct_s"] == pytest.approx((10 + 150 + 0) / 3)


def test_flows_count_their_time_so_far():
    # The second would take a second alone, and has had a tenth of it.
    flows = [{"src": 0, "dst": 1, "size": "1KB"}, {"src": 2, "dst": 3, "size": "12.5GB"}]
    keys = {"topology": {"kind": "star", "hosts": 4}, "stop": "100ms", "flows": flows}
    metrics = measure(Scenario(keys | {"network": {"transport": "fluid"}}).run())
    assert metrics["mean_fct_s"] == pytest.approx(0.05, rel=1e-3)
    assert metrics["mean_slowdown"] == pytest.approx((1 + 0.1) / 2, rel=0.02)


def test_no_comparison_ranks_by_a_lower_bound(survivors, tmp_path, capsys):
    vary = "--vary=scheduler.queue=fifo,srtf"
    assert compare.main([str(survivors), vary, "--seeds=1", "-o", str(tmp_path / "out")]) == 0
    printed = capsys.readouterr().out
    assert "≥ 115.0 s" in printed and "≥ 90.00 s" in printed and "%" not in printed
    comparison = ns3dml.Comparison(tmp_path / "out")
    assert comparison.summary()["difference"].isna().all()
    assert comparison.summary("jobs_finished")["difference"][1] == 2

    sweep = "title: T\nscenario: s.yaml\nseeds: 1\nmetrics: [mean_jct_s]\n"
    (tmp_path / "w.yaml").write_text(
        sweep + "schedulers: {A: {scheduler.queue: fifo}, B: {scheduler.queue: srtf}}\n"
    )
    assert reproduce.main([str(tmp_path / "w.yaml"), "-o", str(tmp_path / "paper")]) == 0
    assert "≥ 115.0 s" in capsys.readouterr().out
    rows = read_rows(tmp_path / "paper/w/mean_jct_s.csv")
    assert [(float(row["mean"]), row["change"]) for row in rows] == [(FIFO, ""), (SRTF, "")]


def test_no_comparison_ranks_by_what_is_left_after_a_rejection(survivors, tmp_path):
    scenario = Scenario.load(survivors).with_settings({"stop": None})
    with pytest.warns(ns3dml.SimulationWarning, match="rejected"):
        comparison = ns3dml.compare(scenario, {"jobs.1.workers": [2, 3]}, 1, tmp_path / "out")
    assert list(comparison.summary()["mean"]) == [805, 70]
    assert list(comparison.summary()["pairs"]) == [1, 0]


def test_a_run_of_the_first_release_opens(tmp_path):
    results = ns3dml.Results(RELEASED / "run")
    # One job took 2 s, and the other had been there from 1 s to 5 s.
    assert results.summary["mean_jct_s"] == pytest.approx(3, rel=1e-4)
    assert results.summary["mean_jct_is_lower_bound"]
    for name in ["jobs", "flows", "iterations", "decisions", "links", "messages"]:
        assert len(results.table(name)) == len(read_rows(RELEASED / f"run/{name}.csv")) > 0
    assert "≥ 3" in ns3dml.write_report(results, tmp_path).read_text()


def test_a_comparison_of_the_first_release_opens(tmp_path):
    comparison = ns3dml.Comparison(RELEASED / "comparison")
    # It is SURVIVORS at a tenth of the length.
    summary = comparison.summary()
    assert list(summary["mean"]) == pytest.approx([FIFO / 10, SRTF / 10], rel=1e-3)
    assert summary["is_lower_bound"].all() and summary["change"].isna().all()
    again = Scenario.load(comparison.results(1).directory / "scenario.yaml").run()
    assert again.summary["mean_jct_s"] == pytest.approx(SRTF / 10, rel=1e-3)
    assert "≥ 11.5" in ns3dml.write_report(comparison, tmp_path / "report").read_text()

    shutil.copytree(comparison.directory, tmp_path / "bare", ignore=lambda *_: ["runs"])
    assert ns3dml.Comparison(tmp_path / "bare").summary()["mean"].isna().all()
