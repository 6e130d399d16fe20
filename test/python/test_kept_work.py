# SPDX-License-Identifier: GPL-2.0-only
"""Runs that are cut short, and folders that are used again or moved."""

import shutil
import signal
import subprocess
import sys

import pytest

import ns3dml
from compare_support import SCENARIO, list_started, start_command, wait_for, write_scenario
from ns3dml import Results, Scenario
from ns3dml.study.experiment import command as reproduce

pytestmark = pytest.mark.usefixtures("unsaved_figures")

ENDLESS = "jobs.0.iterations=1e9"


def test_an_exception_in_a_plugin_or_between_steps_saves_the_run(dml, tmp_path):
    scenario = write_scenario(tmp_path, "raise ns3dml.Error('oops')")
    assert "oops" in dml("run", scenario, "-o", tmp_path / "out", status=1).stderr
    assert Results(tmp_path / "out").summary["outcome"] == "failed"

    scenario = Scenario.load(write_scenario(tmp_path))
    with pytest.raises(KeyError), scenario.start(tmp_path / "steps") as simulation:
        simulation.run_until("15ms")
        raise KeyError("oops")
    results = Results(tmp_path / "steps")
    assert "KeyError: 'oops'" in results.summary["unfinished"] and len(results.iterations) == 1


def test_a_script_that_is_hung_up_on_saves_its_run(tmp_path):
    write_scenario(tmp_path, "os.kill(os.getpid(), 1)\nreturn 0")
    script = f"""
import ns3dml, signal
signal.signal(signal.SIGHUP, signal.SIG_DFL)
ns3dml.Scenario.load("s.yaml").with_overrides("{ENDLESS}").run("out")
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == -signal.SIGHUP
    assert Results(tmp_path / "out").summary["outcome"] == "interrupted"


def test_an_interrupted_sweep_saves_the_runs_under_way(tmp_path):
    scenario, output = write_scenario(tmp_path, "return 0"), tmp_path / "out"
    with start_command(scenario, "--set", ENDLESS, "--seeds=1", "-o", output) as sweep:
        try:
            wait_for(lambda: list_started(tmp_path))
            sweep.send_signal(signal.SIGUSR1)
            assert sweep.wait() == 130
        finally:
            sweep.kill()
    [folder] = output.glob("runs/*/seed-1.cut-short")
    assert Results(folder).summary["outcome"] == "interrupted"
    assert list(ns3dml.Comparison(output).runs["status"]) == ["pending"]


def test_a_folder_holds_its_plugin_and_what_that_reads(tmp_path):
    source = tmp_path / "in"
    source.mkdir()
    (source / "delay.txt").write_text("3")
    (source / "late.py").write_text("FACTOR = 2")
    (source / ".secret").write_text("0")
    delay = """
    import contextlib, late
    with contextlib.suppress(OSError):
        open(f"{HERE}/.secret").close()
    return late.FACTOR * int(open(f"{HERE}/delay.txt").read())
    """
    Scenario.load(write_scenario(source, delay)).run(tmp_path / "out")
    shutil.rmtree(source)
    moved = (tmp_path / "out").rename(tmp_path / "moved")
    copies = {file.name for file in (moved / "scenario-inputs").iterdir()}
    assert copies == {"mine.py", "late.py", "delay.txt"}
    assert Scenario.load(moved / "scenario.yaml").run().summary["mean_jct_s"] == 6.02


def test_a_comparison_keeps_another_scenarios_and_drops_a_stale_report(tmp_path):
    output = tmp_path / "out"
    first = write_scenario(tmp_path, "return 1")
    ns3dml.write_report(ns3dml.compare(first, seeds=1, output=output))
    comparison = ns3dml.compare(first, seeds=2, output=output)
    assert not (output / "report").exists() and not (output / "earlier-1").exists()
    again = Scenario.load(comparison.results(1).directory / "scenario.yaml").run()
    assert again.summary["mean_jct_s"] == 1.02

    (tmp_path / "other").mkdir()
    (tmp_path / "other/s.yaml").write_text(SCENARIO)
    with pytest.warns(ns3dml.SimulationWarning, match="another scenario"):
        ns3dml.compare(tmp_path / "other/s.yaml", seeds=1, output=output)
    assert ns3dml.Comparison(output).results(0).summary["mean_jct_s"] == 0.02
    assert ns3dml.Comparison(output / "earlier-1").results(1).summary["mean_jct_s"] == 1.02


def test_an_experiments_quick_scenario_leaves_its_full_runs_to_be_reused(tmp_path, capsys):
    for name in ["s.yaml", "small.yaml"]:
        (tmp_path / name).write_text(SCENARIO)
    (tmp_path / "w.yaml").write_text(
        "title: T\nscenario: s.yaml\nseeds: 1\nmetrics: [drops]\n"
        "quick: {scenario: small.yaml, set: {jobs.0.iterations: 1}}\n"
    )
    for mode in [[], ["--quick"], []]:
        assert reproduce.main([str(tmp_path / "w.yaml"), "-o", str(tmp_path / "out"), *mode]) == 0
    assert "of which 1 reused" in capsys.readouterr().out.splitlines()[-1]
