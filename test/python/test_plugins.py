# SPDX-License-Identifier: GPL-2.0-only
import json
import os
import signal
import subprocess
import sys
import time
import types

import pytest

from ns3dml import Error, Results, Scenario
from scenarios import PROGRAMS, computing, on_star

# It delays each job by the value of a module beside it, and more if it has run before.
PLUGIN = """
from ns3dml import QueueDecision, QueuePolicy, register
import settings

@register("delay")
class Delay(QueuePolicy):
    def admit(self, view):
        if view.now > 0:
            return view.waiting
        settings.runs += 1
        return QueueDecision(wake_at=settings.delay * settings.runs)
"""
KEYS = on_star(1, computing("a", 1), plugins=["mine.py"], scheduler="delay")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "mine.py").write_text(PLUGIN)
    (tmp_path / "settings.py").write_text("delay = 2\nruns = 0\n")
    (tmp_path / "s.yaml").write_text(json.dumps(KEYS))
    return tmp_path


def test_a_plugin_and_its_modules_are_fresh_for_each_run(folder):
    scenario = Scenario.load(folder / "s.yaml")
    assert [scenario.run().jobs.start_s[0] for _ in range(2)] == [2, 2]

    settings = folder / "settings.py"
    subprocess.run([sys.executable, "-m", "py_compile", settings], check=True)
    before = settings.stat()
    settings.write_text("delay = 7\nruns = 0\n")
    os.utime(settings, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert scenario.run().jobs.start_s[0] == 7


def test_a_plugin_gets_the_module_of_its_own_folder(folder, monkeypatch):
    scripts = types.ModuleType("settings")
    monkeypatch.setitem(sys.modules, "settings", scripts)
    assert Scenario(KEYS, folder).run().jobs.start_s[0] == 2
    assert sys.modules["settings"] is scripts

    (folder / "b").mkdir()
    (folder / "b/other.py").write_text("import settings")
    (folder / "b/settings.py").write_text("")
    with pytest.raises(Error, match="each hold a module 'settings'"):
        Scenario(KEYS | {"plugins": ["mine.py", "b/other.py"]}, folder).run()


def test_the_command_fixes_the_order_of_sets(folder, dml, monkeypatch):
    monkeypatch.delenv("PYTHONHASHSEED", raising=False)
    (folder / "settings.py").write_text("delay = 1 + hash('a') % 10**6\nruns = 0\n")
    for output in "ab":
        dml("run", "s.yaml", "-o", output, cwd=folder)
    assert Results(folder / "a").jobs.start_s[0] == Results(folder / "b").jobs.start_s[0]


def test_a_plugin_that_exits_is_a_failure(folder, dml):
    (folder / "settings.py").write_text("import sys\ndef __getattr__(name): sys.exit()")
    assert "sys.exit" in dml("run", "s.yaml", cwd=folder, status=1).stderr


def test_a_repeated_signal_ends_a_plugin_that_hangs(folder):
    (folder / "settings.py").write_text(
        "import time\ndef __getattr__(name): print('in', flush=True); time.sleep(600)"
    )
    command = [sys.executable, "-m", "ns3dml", "run", "s.yaml"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        while process.poll() is None:
            process.terminate()
            time.sleep(0.1)
    assert process.returncode == -signal.SIGTERM


def test_a_plugins_names_end_with_its_run(folder):
    Scenario(KEYS, folder).run()
    with pytest.raises(Error, match="unknown scheduler 'delay'"):
        Scenario(KEYS | {"plugins": []}).run()


def test_two_plugins_cannot_claim_one_name(folder):
    (folder / "other.py").write_text(PLUGIN)
    with pytest.raises(Error, match="taken by an earlier plugin"):
        Scenario(KEYS | {"plugins": ["mine.py", "other.py"]}, folder).run()


def test_files_beside_a_plugin_hide_no_library(folder):
    (folder / "colorsys.py").write_text("raise SystemExit")
    (folder / "cycler").mkdir()
    (folder / "mine.py").write_text("import colorsys\nfrom cycler import cycler\n" + PLUGIN)
    assert Scenario(KEYS, folder).run().jobs.start_s[0] == 2


def test_the_command_runs_and_lists_a_plugin(folder, dml):
    dml("run", "s.yaml", cwd=folder)
    assert Results(folder / "results/s").jobs.start_s[0] == 2
    assert "delay" in dml("list", "queues", "--plugin", "mine.py", cwd=folder).stdout


def test_a_plugin_that_does_not_load_is_bad_input(folder, dml):
    (folder / "settings.py").write_text("\ndelay = 1 / 0\n")
    assert dml("run", "s.yaml", cwd=folder, status=2).stderr == (
        "dml: s.yaml:1: plugins: cannot load 'mine.py': "
        "settings.py:2: ZeroDivisionError: division by zero\n"
    )
    assert not (folder / "results").exists()


def test_an_error_in_a_callback_gives_a_traceback_and_a_failed_run(folder, dml):
    (folder / "settings.py").write_text("")
    assert 'mine.py", line 10, in admit' in dml("run", "s.yaml", cwd=folder, status=1).stderr
    assert Results(folder / "results/s").summary["outcome"] == "failed"


def test_the_cpp_program_hands_over_to_python_or_says_that_it_cannot(folder):
    command = [PROGRAMS / "dml", "run", "s.yaml", "-o", "a b"]
    alone = subprocess.run(command, cwd=folder, env={}, capture_output=True, text=True)
    assert (alone.returncode, "is Python" in alone.stderr) == (2, True)

    launcher = folder / "launcher"
    launcher.write_text(f'#!/bin/sh\nshift\nexec "{sys.executable}" "$@"\n')
    launcher.chmod(0o755)
    subprocess.run(command, cwd=folder, env={"DML_LAUNCHER": launcher}, check=True)
    assert Results(folder / "a b").jobs.start_s[0] == 2


def test_examples_are_copied_but_never_over_a_folder(tmp_path, dml, examples):
    dml("examples", cwd=tmp_path)
    copy = tmp_path / "dml-examples/cluster.yaml"
    assert copy.read_text() == (examples / "cluster.yaml").read_text()
    copy.write_text("mine")
    dml("examples", cwd=tmp_path, status=2)
    assert copy.read_text() == "mine"
