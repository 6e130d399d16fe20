# SPDX-License-Identifier: GPL-2.0-only
import gc
import json
import pickle
import signal
import subprocess
import sys
import threading

import numpy as np
import pytest

import ns3dml
from ns3dml import Error, Results, Scenario, SimulationWarning
from scenarios import BUSY, LIBRARIES, PROGRAMS, by_name, computing, on_star, read_tables


def run_program(program, *arguments, cwd=None):
    """In a process of its own, in which Ctrl-C works as it does on a terminal."""
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments],
        capture_output=True,
        text=True,
        cwd=cwd,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


def test_the_command_cpp_and_python_give_the_same_files(tmp_path, dml):
    file = tmp_path / "s.yaml"
    file.write_text(json.dumps(BUSY))
    subprocess.run([PROGRAMS / "dml", "run", file, "-o", tmp_path / "command"], check=True)
    subprocess.run([PROGRAMS / "dml-twin", tmp_path / "cpp"], check=True)
    dml("run", file, "-o", tmp_path / "installed")
    built = Scenario(BUSY).run(tmp_path / "built")
    Scenario.load(file).run(tmp_path / "loaded")
    Scenario.load(tmp_path / "built/scenario.yaml").run(tmp_path / "again")

    assert built.summary["ecn_marks"] > 0
    for way in ("cpp", "installed", "built", "loaded", "again"):
        assert read_tables(tmp_path / way) == read_tables(tmp_path / "command"), way
        assert Results(tmp_path / way).summary | {"cpu_s": 0} == built.summary | {"cpu_s": 0}


def test_an_estimate_scales_the_first_seconds_and_writes_nothing(tmp_path):
    job = {
        "model": {"gradient": 8 * 4096 * 100, "compute": "1ms"},
        "workers": 8,
        "iterations": 10**6,
    }
    (tmp_path / "s.yaml").write_text(
        json.dumps({"topology": {"kind": "star", "hosts": 8}, "jobs": [job]})
    )
    command = [PROGRAMS / "dml", "run", "s.yaml", "--estimate"]
    output = subprocess.run(
        command, cwd=tmp_path, check=True, capture_output=True, text=True
    ).stdout
    label, packets, _, seconds, *unit = output.splitlines()[-1].split()
    assert (label, unit) == ("estimate:", ["CPU", "s"])
    # Each of 8 ranks sends 14 messages of 100 packets in an iteration.
    assert int(packets) == pytest.approx(8 * 14 * 100 * 10**6, rel=0.02)
    assert float(seconds) > 4
    assert [path.name for path in tmp_path.iterdir()] == ["s.yaml"]


def test_tables_hold_numbers_and_keep_names_as_text():
    names = ["=1+1", "'a", "NA", "null", "007", 'a,"b"', "<script>", " -x", "模型🙂"]
    results = Scenario(on_star(1, *(computing(name, 2) for name in names), stop=17)).run()
    assert list(results.jobs.name) == list(results.iterations.job.unique()) == names
    assert list(results.jobs.jct_s[:8]) == [2, 4, 6, 8, 10, 12, 14, 16]
    assert np.isnan(results.jobs.jct_s[8])
    assert list(results.decisions.query("decision == 'place'").hosts) == ["0"] * 9
    assert results.flows.fct_s.sum() == 0


def test_settings_take_python_values_and_leave_the_original():
    scenario = Scenario(on_star(4, computing("a", np.int64(2))))
    changed = scenario.with_settings({"jobs.a.hosts": np.array([3]), "jobs.a.arrival": 1e-3})
    assert changed.run().decisions.hosts[1] == "3"
    assert by_name(changed.with_overrides(["jobs.0.iterations=5"]).run(), "finish_s") == {
        "a": 5.001
    }
    assert by_name(scenario.run(), "finish_s") == {"a": 2}


def test_paths_are_relative_to_the_directory_and_listed(tmp_path):
    (tmp_path / "t.csv").write_text("name,arrival,workers,iterations,model\na,0,1,1,resnet18\n")
    with Scenario(on_star(1, trace={"file": "t.csv"}), tmp_path).start() as simulation:
        assert simulation.inputs == [tmp_path / "t.csv"]
        assert list(simulation.run().jobs.model) == ["resnet18"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (on_star(1, computing("a", 1, wrokers=1)), "wrokers.*'workers'"),
        (on_star(1, computing("a", 1), network={"cc": "dcqn"}), "network.cc.*'dcqcn'"),
        (on_star(1, computing("a", 1), stop=float("nan")), "cannot hold"),
        (on_star(1, computing("a", 1), scheduler=int), "register it"),
        (on_star(1, computing("a", 1), attributes={"ns3::dml::Dcqcn::Gain": "x"}), "Gain"),
        (on_star(1, trace={"file": "absent.csv"}), "cannot read"),
        ("s.yaml", "Scenario.load"),
    ],
)
def test_bad_input_raises_and_frees_the_simulator(keys, message):
    with pytest.raises(Error, match=message):
        Scenario(keys).run()
    assert Scenario(on_star(1, computing("a", 1))).run().summary["makespan_s"] == 1


def test_a_users_file_in_the_output_is_refused_before_the_run(tmp_path):
    (tmp_path / "jobs.csv").write_text("mine")
    with pytest.raises(Error, match="would be overwritten"):
        Scenario(BUSY).start(tmp_path)
    assert (tmp_path / "jobs.csv").read_text() == "mine"


def test_a_rejection_and_a_stuck_run_warn():
    with pytest.warns(SimulationWarning, match="huge") as caught:
        Scenario(on_star(1, computing("huge", 1, workers=2))).run()
    assert caught[0].filename == __file__
    cut = {"topology": {"kind": "star", "hosts": 2, "loss": 1}}
    with pytest.warns(SimulationWarning, match="stuck"):
        results = Scenario(cut | {"flows": [{"src": 0, "dst": 1, "size": 1}]}).run()
    assert results.summary["outcome"] == "stuck"


@pytest.mark.parametrize("transport", ["rdma", "tcp", "fluid"])
def test_runs_in_one_process_are_independent(tmp_path, dml, transport):
    scenario = Scenario(BUSY).with_settings({"network.transport": transport, "stop": "4ms"})
    others = {"seed": 8, "attributes.ns3::dml::Dcqcn::Gain": 0.5, "simulator": "default"}
    other = scenario.with_settings(others).run()
    with scenario.start() as abandoned:
        abandoned.step("2ms")
    here = scenario.run()
    dml("run", here.directory / "scenario.yaml", "-o", tmp_path)
    assert read_tables(here.directory) == read_tables(tmp_path) != read_tables(other.directory)


def test_a_cpp_plugin_loads_under_python():
    plugins = {"plugins": [LIBRARIES / "libaimd.so"], "network": {"cc": "aimd"}}
    assert Scenario(BUSY | plugins).run().summary["jobs_finished"] == 3


def test_temporary_results_go_with_their_object():
    results = Scenario(on_star(1, computing("a", 1))).run()
    folder = results.directory
    del results
    gc.collect()
    assert not folder.exists()


def test_temporary_results_survive_pickling_and_need_a_folder_for_a_report():
    results = pickle.loads(pickle.dumps(Scenario(on_star(1, computing("a", 3))).run()))
    gc.collect()
    assert by_name(results, "jct_s") == {"a": 3}
    with pytest.raises(Error, match="temporary"):
        ns3dml.write_report(results)


def test_a_cpp_plugin_never_runs_another_ones_code(tmp_path):
    program = """
import shutil, sys, ns3dml
def load(name):
    keys = {"topology": {"kind": "star", "hosts": 2}, "flows": [{"src": 0, "dst": 1, "size": 1}]}
    try:
        print(ns3dml.Scenario(keys | {"plugins": [name]}).run().summary["outcome"])
    except ns3dml.Error as error:
        print(error)
for name in "abc":
    shutil.copy(sys.argv[1], name + ".so")
with open("b.so", "ab") as other_build:
    other_build.write(b"0")
for name in "acbb":
    load(name + ".so")
shutil.move(shutil.copy(sys.argv[2], "new"), "a.so")
load("a.so")
"""
    lines = run_program(
        program, LIBRARIES / "libaimd.so", LIBRARIES / "libfair-rate.so", cwd=tmp_path
    )
    expected = ["finished", "finished", "defines Aimd", "defines Aimd", "has changed since"]
    assert all(words in line for words, line in zip(expected, lines, strict=True))


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda text: text.replace(",", ";"), "no column of numbers"),
        (lambda text: text.replace(",1000,", ',"1,000",'), "'iterations' is no column of numbers"),
        (lambda text: text + "Total,,,,,1000\n", "summary's 1 rows"),
    ],
)
def test_a_table_that_a_spreadsheet_has_changed_is_refused(tmp_path, edit, message):
    Scenario(on_star(1, computing("a", 1000))).run(tmp_path)
    (tmp_path / "jobs.csv").write_text(edit((tmp_path / "jobs.csv").read_text()))
    with pytest.raises(Error, match=message):
        _ = Results(tmp_path).jobs


def test_results_never_mix_two_runs(tmp_path):
    first = Scenario(on_star(1, computing("a", 1))).run(tmp_path)
    Scenario(on_star(1, computing("a", 2))).run(tmp_path)
    with pytest.raises(Error, match="another run has replaced"):
        _ = first.jobs


def test_one_simulation_is_open_at_a_time_and_any_thread_may_run_it():
    scenario = Scenario(on_star(1, computing("a", 3)))
    done = []
    with scenario.start() as simulation:
        with pytest.raises(Error, match="one simulation at a time"):
            scenario.run()
        simulation.step(1)
        thread = threading.Thread(target=lambda: done.append(simulation.run()))
        thread.start()
        thread.join()
    assert done[0].summary["makespan_s"] == 3


def test_stepping_changes_no_result():
    whole = Scenario(BUSY).run()
    for duration in (None, "77us"):
        with Scenario(BUSY).start() as simulation:
            while simulation.step(duration):
                assert simulation.view.free_gpus <= 8
            stepped = simulation.run()
        assert read_tables(stepped.directory) == read_tables(whole.directory)


def test_a_step_ends_at_the_next_change():
    seen = []
    with Scenario(on_star(1, computing("a", 5), computing("b", 2, arrival=1.5))).start() as run:
        while run.step():
            view = run.view
            seen.append((view.now, [job.name for job in view.running + view.waiting]))
    assert seen == [(0, ["a"]), (1.5, ["a", "b"]), (5, ["b"])]


def test_a_stepped_run_survives_misuse_and_can_be_stopped():
    with Scenario(on_star(1, computing("a", 10))).start() as simulation:
        assert simulation.run_until(3)
        view = simulation.view
        job = view.running[0]
        for misuse in (lambda: simulation.run_until(2), lambda: simulation.step(0)):
            with pytest.raises(Error):
                misuse()
        simulation.step(1.5)
        assert (job.iterations_done, simulation.view.running[0].iterations_done) == (3, 4)
        with pytest.raises(Error, match="out of date"):
            _ = view.running
        results = simulation.stop()
    assert (results.summary["outcome"], results.summary["simulated_s"]) == ("stopped", 4.5)
    with pytest.raises(Error, match="closed"):
        simulation.step()


ENDLESS = """
import os, signal, sys, threading, time, ns3dml
job = {"model": "vgg16", "workers": 4, "iterations": 10**7}
scenario = ns3dml.Scenario({"topology": {"kind": "star", "hosts": 4}, "jobs": [job]})
def interrupt(call, *arguments):
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    try:
        call(*arguments)
    except KeyboardInterrupt:
        print("interrupted")
"""


def test_ctrl_c_raises_and_leaves_partial_results(tmp_path):
    program = """
interrupt(scenario.start(sys.argv[1]).run)
print(scenario.with_settings({"stop": "1ms"}).run().summary["outcome"])
"""
    assert run_program(ENDLESS + program, tmp_path) == ["interrupted", "stopped"]
    assert Results(tmp_path).summary["outcome"] == "interrupted"


def test_ctrl_c_ends_only_a_step():
    program = """
simulation = scenario.start()
interrupt(simulation.step, "1d")
print(simulation.step("1ms"), simulation.stop().summary["outcome"])
"""
    assert run_program(ENDLESS + program) == ["interrupted", "True stopped"]


def test_python_exits_cleanly_from_a_fork_and_with_a_run_in_a_daemon_thread():
    program = """
simulation = scenario.start()
simulation.step("1ms")
if os.fork() == 0:
    try:
        simulation.run()
    except ns3dml.Error:
        sys.exit(7)
print(os.waitstatus_to_exitcode(os.wait()[1]))
threading.Thread(target=simulation.run, daemon=True).start()
time.sleep(0.3)
"""
    assert run_program("import warnings; warnings.simplefilter('ignore')" + ENDLESS + program) == [
        "7"
    ]


def test_a_run_does_not_import_pandas():
    program = f"import ns3dml, sys; ns3dml.Scenario({BUSY}).run(); print('pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program]) == b"False\n"


def test_every_public_name_exists():
    assert all(callable(getattr(ns3dml, name)) for name in ns3dml.__all__)
