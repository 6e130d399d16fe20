# SPDX-License-Identifier: GPL-2.0-only
"""Means, intervals and pairs, from tables that are written here."""

import math

import pytest

from ns3dml import Comparison, Error
from ns3dml.report.summary_table import tabulate_summary
from ns3dml.study.folder import Row, write_comparison
from ns3dml.study.grid import split_values, vary_keys

# Student's t at 97.5% has closed forms for one and two degrees of freedom.
T1 = math.tan(0.475 * math.pi)
T2 = 0.95 * math.sqrt(2 / (1 - 0.95**2))


def row(value, status="finished", **metrics):
    return Row(status, "folder", "", {"mean_jct_s": value} | metrics)


def make(folder, vary, seeds, rows):
    grid = vary_keys("test", vary, seeds)
    rows = [each if isinstance(each, Row) else row(each) for each in rows]
    write_comparison(folder, grid, dict(zip(grid.runs, rows, strict=True)))
    return Comparison(folder)


def test_pairing_removes_what_the_seeds_share(tmp_path):
    comparison = make(tmp_path, {"k": ["z", "a"]}, 3, [10, 20, 30, 11, 22, 33])
    first, second = comparison.summary().to_dict("records")
    assert (first["setting"], first["n"], first["mean"], first["caveat"]) == ("z", 3, 20, "")
    assert first["high"] == pytest.approx(20 + T2 * 10 / math.sqrt(3))
    assert first["low"] == pytest.approx(20 - T2 * 10 / math.sqrt(3))
    assert (second["baseline"], second["pairs"], second["difference"]) == ("z", 3, 2)
    assert second["difference_low"] == pytest.approx(2 - T2 / math.sqrt(3))
    assert second["difference_high"] == pytest.approx(2 + T2 / math.sqrt(3))
    assert second["change"] == pytest.approx(0.1)
    line = " ".join(tabulate_summary(comparison, "mean_jct_s").align().splitlines()[2].split())
    assert line == "a 3 22.00 ± 27.33 s 3 +2.000 ± 2.484 s +10.0%"


def test_intervals_include_the_error_of_fast_forward(tmp_path):
    rows = [row(100, mean_jct_error_s=3, makespan_s=200, drops=7)] * 3
    rows += [row(time, mean_jct_error_s=4) for time in (100, 110, 120)]
    comparison = make(tmp_path, {"k": ["a", "b"]}, 3, rows)
    first, second = comparison.summary().to_dict("records")
    assert (first["low"], first["high"], first["difference_high"]) == (97, 103, 0)
    margin = T2 * 10 / math.sqrt(3)
    assert second["high"] == pytest.approx(110 + math.hypot(margin, 4))
    assert second["difference_low"] == pytest.approx(10 - math.hypot(margin, 5))
    assert comparison.summary("makespan_s")["high"][0] == pytest.approx(206)
    assert comparison.summary("drops")["high"][0] == 7


def test_pairs_use_only_seeds_that_count_on_both_sides(tmp_path):
    rows = [Row("failed"), 20, 30, 1000, 5, 21, 33, row(0.1, "stuck")]
    first, second = make(tmp_path, {"k": ["a", "b"]}, 4, rows).summary().to_dict("records")
    assert (first["n"], first["caveat"]) == (3, "1 failed")
    assert (second["n"], second["caveat"]) == (3, "1 stuck")
    assert second["mean"] == pytest.approx(59 / 3)
    assert (second["pairs"], second["difference"]) == (2, 2)
    assert second["difference_high"] == pytest.approx(2 + T1)
    assert second["change"] == pytest.approx(2 / 25)


def test_the_table_shows_what_a_mean_leaves_out(tmp_path):
    rows = [row(1, "stopped", jobs_unfinished=4), row(1, jobs_rejected=2), row(None), Row()]
    table = tabulate_summary(make(tmp_path, {}, 4, rows), "mean_jct_s").align()
    assert "1 not run, 1 without a value, 1 with unfinished jobs, 1 with rejected jobs" in table


def test_counts_of_packets_say_when_fast_forward_left_some_out(tmp_path):
    rows = [row(1, drops=9, iterations_skipped=0), row(1, drops=1, iterations_skipped=800)]
    comparison = make(tmp_path, {"k": ["a", "b"]}, 1, rows)
    assert list(comparison.summary("drops").caveat) == ["", "1 without their skipped packets"]
    assert list(comparison.summary("mean_jct_s").caveat) == ["", ""]


def test_one_seed_has_no_interval_and_zero_has_no_change(tmp_path):
    second = make(tmp_path, {"one": ["x"], "k": ["a", "b"]}, 1, [0, 3]).summary().iloc[1]
    assert (second["mean"], second["difference"]) == (3, 3)
    assert second[["low", "high", "difference_low", "difference_high", "change"]].isna().all()


@pytest.mark.parametrize(
    ("baseline", "differences"),
    [
        (None, [0, 0, 3, 6]),
        ("b", [-3, -6, 0, 0]),
        ({"x.load": 2}, [-1, 0, -4, 0]),
        ("a, load=2", [-1, 0, 2, 6]),
    ],
)
def test_baselines_with_two_keys(tmp_path, baseline, differences):
    comparison = make(tmp_path, {"k": ["a", "b"], "x.load": ["1", "2"]}, 1, [1, 2, 4, 8])
    assert list(comparison.summary(baseline=baseline)["difference"]) == differences


def test_text_stays_text(tmp_path):
    values = ["=1+1", "007", "NA", '"a;b"', "-1"]
    comparison = make(tmp_path, {"k": values}, 1, [1] * 5)
    assert list(comparison.runs["k"]) == list(comparison.summary()["setting"]) == values
    assert '\n"\'=1+1","\'=1+1",' in (tmp_path / "runs.csv").read_text()


def test_misuse_and_damage_are_errors(tmp_path):
    with pytest.raises(Error, match="holds no comparison"):
        Comparison(tmp_path)
    comparison = make(tmp_path, {"k": ["a", "b"]}, 1, [1, Row("failed")])
    with pytest.raises(Error, match="unknown metric"):
        comparison.summary("seed")
    with pytest.raises(Error, match="baseline k=c"):
        comparison.summary(baseline="c")
    with pytest.raises(Error, match="no results: failed"):
        comparison.results(1)
    table = tmp_path / "runs.csv"
    table.write_text("".join(table.read_text().splitlines(keepends=True)[:-1]))
    with pytest.raises(Error, match="does not hold the 2 runs"):
        Comparison(tmp_path)


@pytest.mark.parametrize(
    "values",
    [["a", "b"], ["{a: 1, b: [2, 3]}", "[0, 1]"], ['"a,\\"}"', "'b,'',c'"], ["it's", "it's not"]],
)
def test_commas_within_a_value_do_not_split_it(values):
    assert split_values(",".join(values)) == values
