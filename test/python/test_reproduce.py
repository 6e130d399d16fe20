# SPDX-License-Identifier: GPL-2.0-only
"""`dml reproduce` on jobs whose completion times are known."""

import contextlib
import io
import math
import os
import statistics

import pytest
from scipy import stats

import ns3dml
from compare_support import SCENARIO, read_rows
from ns3dml.core.samples import estimate_change
from ns3dml.study.experiment.command import main
from ns3dml.study.experiment.experiment import read_experiment
from ns3dml.study.experiment.settings import make_grid
from ns3dml.study.runner import Sweep

# The job takes its iterations times its compute time.
EXPERIMENT = """
title: Trial <b>
schedulers:
  Fast: {jobs.a.iterations: 2}
  "=Slow|$x$": {jobs.a.iterations: 8}
sweeps: [one.yaml, two.yaml]
"""
SWEEP = "title: T\nscenario: s.yaml\n"
JCT = "metrics: [mean_jct_s]\n"


def write(folder, one=JCT, two=JCT, **others):
    files = {"s.yaml": SCENARIO, "experiment.yaml": EXPERIMENT}
    files |= {"one.yaml": SWEEP + one, "two.yaml": SWEEP + two}
    files |= {f"{name}.py": text for name, text in others.items()}
    for name, text in files.items():
        (folder / name).write_text(text)


def reproduce(folder, *words, status=0):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        assert main([str(folder), "-o", str(folder / "out"), *words]) == status
    return [" ".join(line.split()) for line in printed.getvalue().splitlines()]


def read_plan(folder, text, mode=""):
    write(folder, text)
    return read_experiment(str(folder), mode).plans[0]


def list_overrides(plan):
    return [list(setting.overrides) for setting in make_grid(plan).settings]


def test_tables_files_and_kept_runs(tmp_path):
    one = "seeds: 2\nvary: {network.transport: [rdma, fluid]}\n"
    write(tmp_path, one + JCT + "paper: {mean_jct_s: {Fast: {rdma: 0.01-0.03}}}")
    lines = reproduce(tmp_path, "--only", "one")
    start = lines.index("Mean JCT, packet level (lower is better)")
    assert lines[start + 2 : start + 4] == [
        "Fast 2 20.00 ± 0.00 ms 10-30 ms",
        "=Slow|$x$ 2 80.00 ± 0.00 ms -75.0% -75.0% to -75.0% better not available",
    ]
    assert "Mean JCT, fluid (lower is better)" in lines
    assert "Fast 20.00 ± 0.00 ms 20.00 ± 0.00 ms +0.0% +0.0% to +0.0%" in lines
    assert "Sweeps left out: two" in lines

    folder = tmp_path / "out/one"
    last = read_rows(folder / "mean_jct_s.csv")[-1]
    assert (last["scheduler"], last["transport"], last["partial"]) == ("'=Slow|$x$", "fluid", "0")
    numbers = [float(last[name]) for name in ["mean", "difference", "change", "gap"]]
    assert numbers == pytest.approx([0.08, -0.06, -0.75, 0])
    assert (folder / "mean_jct_s.png").read_bytes().startswith(b"\x89PNG")
    assert (folder / "mean_jct_s.pdf").read_bytes().startswith(b"%PDF")
    summary = (tmp_path / "out/summary.md").read_text()
    assert r"# Trial \<b\>" in summary and r"| =Slow\|\$x\$ | 2 |" in summary
    assert len(ns3dml.Comparison(folder).runs) == 8

    write(tmp_path, one + "metrics: [mean_iteration_s]")
    lines = reproduce(tmp_path, "--only", "one", "--quick")
    assert lines[-1].startswith("Runs: 4, of which 4 reused")
    assert any(line.startswith("4 of 4 runs gave results") for line in lines)
    assert not any("Fast" in line or "Paper" in line for line in lines)
    assert not list(folder.glob("mean_jct_s.*"))

    write(tmp_path, one + "metrics: [mean_iteration_s]\nquick: {ranks: true}")
    lines = reproduce(tmp_path, "--only", "one", "--quick")
    assert "Fast 1 10.00 ms" in lines and "Paper: not available" in lines
    assert any("no evidence" in line for line in lines)


@pytest.mark.usefixtures("unsaved_figures")
def test_incomplete_runs_and_own_measures(tmp_path, capsys):
    one = """
seeds: 1
schedulers:
  Whole:  {}
  Cut: {stop: 50ms}
  Choosy: {jobs.b.workers: 3}
set:
  jobs:
    - {name: a, model: {gradient: 1MB, compute: 10ms}, workers: 1, iterations: 2}
    - {name: b, model: {gradient: 1MB, compute: 30ms}, workers: 1, iterations: 6}
vary: {n: {only: }}
measures: mine.py
metrics: [mean_jct_s, {name: steps, better: higher}]
paper: {steps: {Whole: 8}}
"""
    mine = "from helper import count\ndef steps(results):\n    return count(results.jobs)"
    helper = """
def count(jobs):
    assert "rejected" not in set(jobs["status"]), "picky"
    return jobs["iterations"].sum()
"""
    write(tmp_path, one, mine=mine, helper=helper)
    lines = reproduce(tmp_path, "--only", "one", status=1)
    assert "only Whole 1 100.0 ms" in lines
    assert "only Cut 1 ≥ 35.00 ms * - * 1 with unfinished jobs, 1 stopped" in lines
    assert "only Choosy 1 20.00 ms * - * 1 with rejected jobs, 1 warned" in lines
    assert "helper.py:3: AssertionError: picky" in capsys.readouterr().err
    folder = tmp_path / "out/one"
    assert [row["steps"] for row in read_rows(folder / "measures.csv")] == ["8.0", "3.0", ""]
    rows = read_rows(folder / "steps.csv")
    assert [(row["vary.n"], row["n"], row["partial"]) for row in rows] == [
        ("only", "1", "0"),
        ("only", "1", "1"),
        ("only", "0", "1"),
    ]
    # Each job counts once, however many iterations it has.
    assert float(read_rows(folder / "runs.csv")[0]["mean_iteration_s"]) == 0.02


@pytest.mark.usefixtures("unsaved_figures")
def test_an_unfinished_job_leaves_nothing_out_of_the_total_utility(tmp_path):
    one = """
seeds: 1
set:
  jobs:
    - {model: {gradient: 1, compute: 1s}, workers: 1, iterations: 2,
       utility: {kind: constant, value: 7}}
schedulers: {Whole: {}, Cut: {stop: 1s}}
metrics: [total_utility]
"""
    write(tmp_path, one)
    reproduce(tmp_path, "--only", "one")
    rows = read_rows(tmp_path / "out/one/total_utility.csv")
    assert [(float(row["mean"]), row["partial"]) for row in rows] == [(7, "0"), (0, "0")]


@pytest.mark.usefixtures("unsaved_figures")
def test_a_sweep_in_which_every_run_fails(tmp_path):
    plugin = """
import ns3dml
@ns3dml.register("bad")
class Bad(ns3dml.QueuePolicy):
    def admit(self, view):
        raise ValueError("no")
"""
    write(tmp_path, JCT + "schedulers: {Bad: {plugins: [bad.py], scheduler: bad}}", bad=plugin)
    lines = reproduce(tmp_path, "--only", "one", "--seeds", "1", status=1)
    assert "Bad 0 - * 1 failed" in lines
    assert "- failed: Bad, seed 1" in (tmp_path / "out/summary.md").read_text()


def test_a_bad_setting_in_the_last_sweep_stops_all(tmp_path):
    write(tmp_path, JCT + "schedulers: [Fast]", JCT + "schedulers: {Odd: {network.c: x}}")
    with pytest.raises(ns3dml.Error, match=r"in setting 'Odd' of .*two.yaml"):
        reproduce(tmp_path)
    assert not (tmp_path / "out").exists()


def test_a_foreign_summary_is_kept(tmp_path):
    write(tmp_path)
    (tmp_path / "out").mkdir()
    (tmp_path / "out/summary.md").write_text("mine")
    with pytest.raises(ns3dml.Error, match="is not from an experiment"):
        reproduce(tmp_path)
    assert os.listdir(tmp_path / "out") == ["summary.md"]


def test_a_row_of_matched_bytes_may_be_the_same_scenario_as_another(tmp_path):
    plan = read_plan(tmp_path, JCT + "schedulers: {A: {}, B: {}, C: {}}\nsame_bytes: {B: A}")
    warned = []
    scenario = ns3dml.Scenario.load(plan.layout.scenario)
    Sweep(scenario, make_grid(plan), tmp_path / "out", warned.append).check(jobs=2)
    assert warned == ["the settings 'A' and 'C' are one scenario"]


def test_overrides_combine_and_keep_their_spelling(tmp_path):
    text = """
set: {scheduler.placement: pack, a: [1e5, 010, on, "null", null], b: 1}
schedulers: {Named: {scheduler: jointps}, Own: {scheduler: {placement: spread}}}
vary: {b: [2]}
"""
    plan = read_plan(tmp_path, JCT + text)
    listed = 'a=["1e5", "010", "on", "null", null]'
    assert list_overrides(plan) == [
        [listed, "scheduler=jointps", "b=2", "scheduler.placement=pack"],
        [listed, 'scheduler={"placement": "spread"}', "b=2"],
    ]
    assert "'b' has no effect" in make_grid(plan).warnings[0]


def test_quick_and_full_blocks(tmp_path):
    text = """
set: {network.transport: fluid, a: 1}
vary: {b: [1, 2], c: [3, 4]}
quick: {set: {a: 2}, vary: {b: null, c: [5]}, without: [Fast]}
full: {seeds: [3, 7], schedulers: {Fast: , Own: {network: {transport: tcp}}}, vary: {b: , c: }}
"""
    quick, full = (read_plan(tmp_path, JCT + text, mode) for mode in ["quick", "full"])
    assert (quick.layout.seeds, full.layout.seeds) == ([1], [3, 7])
    assert list_overrides(quick) == [
        ["a=2", "c=5", "network.transport=fluid", "jobs.a.iterations=8"]
    ]
    assert list_overrides(full) == [
        ["a=1", "network.transport=rdma", "jobs.a.iterations=2"],
        ["a=1", 'network={"transport": "tcp"}'],
    ]


def test_a_figure_holds_for_the_axes_that_it_does_not_name(tmp_path):
    text = """
vary: {b: [1, 2], c: [x, y]}
paper: {mean_jct_s: {Fast: {x: 1e-3, y: {2: "1,500"}}}}
"""
    paper = read_plan(tmp_path, JCT + text).paper

    def find(b, c):
        return paper.find("mean_jct_s", {"scheduler": "Fast", "b": b, "c": c})

    assert find("1", "x").span == find("2", "x").span == (0.001, 0.001)
    assert find("1", "y") is None
    assert (find("2", "y").text, find("2", "y").span) == ("1,500", None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed: 3", "one.yaml:4: unknown key 'seed'; did you mean 'seeds'"),
        ("title: U", "one.yaml:4: the key 'title' is given twice"),
        ("seeds: 0", "seeds must be from 1"),
        ("seeds: [1, 1]", "repeated in the seeds"),
        ("seeds: 1.5", "expected a number of seeds"),
        ("set: {seed: 1}", "sets the seed itself"),
        ("schedulers: [fast]", "did you mean 'Fast'"),
        ("reference: Nobody", "unknown row 'Nobody'"),
        ("vary: {a: 1}", "expected a list of values"),
        ("vary: {a: [1, 1]}", "'1' is repeated"),
        ("vary: {jobs.a.iterations: [1]}", "both the scheduler 'Fast' and the point '1'"),
        ("vary: {a: [{b: 1}], a.b: [2]}", "give 'a.b'"),
        ("quick: {metrics: [drops]}", "quick: unknown key 'metrics'"),
        ("full: {scenario: none.yaml}", "cannot read"),
        ("quick: {vary: {a: null}}", "unknown axis 'a'"),
        ("paper: {mean_jct: 1}", "did you mean 'mean_jct_s'"),
        ("paper: {mean_jct_s: {Fast: {1: 2}}}", "no further axis"),
        ("vary: {a: [1]}\npaper: {mean_jct_s: {Fast: {2: 2}}}", "unknown point '2'"),
        ("set: &a {b: *a}", "an alias may not stand within"),
        ("set: {a: [}", "one.yaml:4: not valid YAML"),
        ("set:\n\ta: 1", "line 5 is indented with a tab"),
        ("seeds:\xa03", r"one.yaml:4: unknown key 'seeds:\\xa03'"),
        ("---\nseeds: 1", "a second YAML document"),
    ],
)
def test_bad_files(tmp_path, text, message):
    with pytest.raises(ns3dml.Error, match=message):
        make_grid(read_plan(tmp_path, JCT + text))


@pytest.mark.parametrize("sign", [1, -1])
def test_the_limits_of_a_change_are_where_a_paired_test_gives_five_percent(sign):
    base = [sign * value for value in [10.0, 14.0, 9.0, 12.0, 11.0]]
    sample = [6.0, 9.5, 4.0, 8.0, 5.0]
    change, low, high = estimate_change(sample, base)
    assert change == pytest.approx((6.5 - statistics.mean(base)) / 11.2)
    assert low < change < high
    for limit in (low, high):
        scaled = [value + limit * abs(value) for value in base]
        assert stats.ttest_rel(sample, scaled).pvalue == pytest.approx(0.05)


def test_a_change_against_a_mean_that_could_be_zero():
    assert estimate_change([1.0, 2.0], [1.0, 3.0]) == (-0.25, -math.inf, math.inf)
    assert math.isnan(estimate_change([1.0, 2.0], [0.0, 0.0]).mean)
