# SPDX-License-Identifier: GPL-2.0-only
"""The command and the function, from a scenario to its table."""

import statistics
import subprocess
import sys

import pytest

import ns3dml
from compare_support import read_rows, write_scenario
from ns3dml.study.command import main
from ns3dml.study.grid import vary_keys


def squeeze(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def test_the_command_prints_means_and_writes_a_row_for_each_run(dml, tmp_path):
    models = "{gradient: 1MB, compute: 10ms},{gradient: 1MB, compute: 15ms}"
    words = ["--vary", f"jobs.a.model={models}", "--set", "jobs.a.iterations=4", "--seeds", 2]
    done = dml("compare", write_scenario(tmp_path), *words, cwd=tmp_path)
    assert squeeze(done.stdout)[1:3] == [
        "{gradient: 1MB, compute: 10ms} 2 40.00 ± 0.00 ms baseline",
        "{gradient: 1MB, compute: 15ms} 2 60.00 ± 0.00 ms 2 +20.00 ± 0.00 ms +50.0%",
    ]
    assert done.stderr == ""
    rows = read_rows(tmp_path / "results/s-compare/runs.csv")
    found = [(row["seed"], float(row["mean_jct_s"])) for row in rows]
    assert found == [("1", 0.04), ("2", 0.04), ("1", 0.06), ("2", 0.06)]


def test_a_run_equals_the_same_seed_alone(examples, tmp_path):
    scenario = ns3dml.Scenario.load(examples / "python/contended.yaml")
    vary = {"scheduler.placement": ["random"]}
    comparison = ns3dml.compare(scenario, vary, [7, 3], tmp_path / "out")
    assert comparison.runs["mean_jct_s"].nunique() == 2
    for run in comparison.runs.itertuples():
        settings = {"scheduler.placement": "random", "seed": run.seed}
        alone = scenario.with_settings(settings).run(tmp_path / "alone").directory / "jobs.csv"
        assert (comparison.results(run).directory / "jobs.csv").read_bytes() == alone.read_bytes()
        times = [float(job["jct_s"]) for job in read_rows(alone)]
        assert run.mean_jct_s == pytest.approx(statistics.mean(times))


def test_metrics_of_a_queue_on_one_gpu(tmp_path):
    job = {"model": {"gradient": 1000, "compute": 1}, "hosts": [0], "iterations": 1}
    keys = {
        "topology": {"kind": "star", "hosts": 2},
        "jobs": [job] * 20,
        "flows": [{"src": 0, "dst": 1, "size": 100_000}],
        "network": {"transport": "fluid"},
    }
    run = ns3dml.compare(ns3dml.Scenario(keys), seeds=1, output=tmp_path).runs.iloc[0]
    assert list(run[["mean_jct_s", "p95_jct_s", "p99_jct_s", "mean_wait_s"]]) == [10.5, 19, 20, 9.5]
    assert run["flows_finished"] == 1
    assert run["mean_slowdown"] == pytest.approx(1, abs=0.05)


def test_stopped_rejecting_and_stuck_runs_are_visible(tmp_path, capsys):
    job = "{model: {gradient: 1MB, compute: 10ms}, iterations: %d, workers: %d}"
    short = job % (1, 1)
    lists = [f"[{short}, {job % other}]" for other in [(1000, 1), (1, 9), (1, 2)]]
    cut = "faults=[{link: [host0, switch0], at: 0s, state: down}]"
    words = [str(write_scenario(tmp_path)), "-o", str(tmp_path / "out"), "--seeds=1", "--set", cut]
    assert main([*words, "--set=stop=5s", "--vary", "jobs=" + ",".join(lists[:2])]) == 0
    printed = capsys.readouterr()
    # One job took 10 ms, and the other has had 5 s.
    assert squeeze(printed.out)[1].endswith("≥ 2.505 s baseline 1 with unfinished jobs")
    assert squeeze(printed.out)[2].endswith("1 with rejected jobs")
    assert "warning" in printed.err
    assert main([*words, "--set", f"jobs={lists[2]}"]) == 3
    assert squeeze(capsys.readouterr().out)[1] == "s 0 - 1 stuck"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--vary=scheduler.placement=pack,sprad", "spread"),
        ("--vary=network.cx=none", "cx"),
        ("--vary=stop", "--vary takes"),
        ("--vary=stop=1s,", "missing"),
        ("--vary=stop=1s,1s", "repeated"),
        ("--vary=stop=1s --vary=stop=2s", "twice"),
        ("--vary=stop=1s --set=stop=2s", "both set and varied"),
        ("--vary=seed=1,2", "--seeds"),
        ("--seeds=0", "number of seeds"),
        ("--seeds=2,2", "repeated"),
        ("--seeds=many", "--seeds takes"),
        ("--metric=mean_jct", "mean_jct_s"),
        ("--jobs=0", "at least 1"),
        ("--nonsense", "--nonsense"),
    ],
)
def test_bad_input_is_refused_before_anything_runs(tmp_path, words, message):
    with pytest.raises(ns3dml.Error, match=message):
        main([str(write_scenario(tmp_path)), "-o", str(tmp_path / "new/out"), *words.split()])
    assert not (tmp_path / "new").exists()


def test_a_varied_section_does_not_undo_the_keys_within_it():
    grid = vary_keys("s", {"a.b": ["1"], "a": ["x"]}, 1, ["a.c=2", "ab=3"])
    assert grid.settings[0].overrides == ("ab=3", "a=x", "a.c=2", "a.b=1")
    assert not grid.warnings
    assert "'a.c' overrules" in vary_keys("s", {"a": ["{b: 1, c: 1}"]}, 1, ["a.c=2"]).warnings[0]


def test_settings_that_are_one_scenario_give_a_warning(tmp_path):
    vary = {"scheduler": ["fifo", {"placement": "pack"}]}
    with pytest.warns(ns3dml.SimulationWarning, match="one scenario"):
        ns3dml.compare(write_scenario(tmp_path), vary, 1, tmp_path / "out")


def test_a_users_table_of_the_same_name_is_not_replaced(tmp_path):
    (tmp_path / "runs.csv").write_text("mine\n")
    with pytest.raises(ns3dml.Error, match="not from a comparison"):
        ns3dml.compare(write_scenario(tmp_path), output=tmp_path)
    assert (tmp_path / "runs.csv").read_text() == "mine\n"


def test_a_run_does_not_import_pandas(tmp_path):
    scenario = write_scenario(tmp_path, "import sys; return int('pandas' in sys.modules)")
    assert ns3dml.compare(scenario, seeds=1, output=tmp_path / "out").runs["mean_wait_s"][0] == 0


def test_the_example_ends_in_a_plot(examples, tmp_path):
    subprocess.run([sys.executable, examples / "python/sweep.py", tmp_path], check=True)
    assert (tmp_path / "completion-time.png").read_bytes().startswith(b"\x89PNG")
