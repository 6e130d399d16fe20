# SPDX-License-Identifier: GPL-2.0-only
"""Earlier results and the user's files, when a command is killed or the disk is full."""

import contextlib
import os
import resource
import shutil
import subprocess
import sys

import pytest

import ns3dml
from compare_support import HOLD, SCENARIO, list_started, start_command, wait_for, write_scenario
from ns3dml import examples
from ns3dml.core.files import write_whole
from ns3dml.study.experiment import command as reproduce

pytestmark = pytest.mark.usefixtures("unsaved_figures")


@contextlib.contextmanager
def largest_file(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def test_a_sweep_that_gets_nowhere_leaves_the_earlier_comparison(tmp_path):
    scenario, output = write_scenario(tmp_path, HOLD), tmp_path / "out"
    ns3dml.compare(scenario, seeds=1, output=output)
    before = contents(output)

    # Its iterations.csv is over the limit, and nothing else is.
    with largest_file(200_000), pytest.raises(ns3dml.Error, match="File too large"):
        ns3dml.compare(scenario, {"jobs.0.iterations": [5000]}, 1, output)
    assert contents(output) == before

    (tmp_path / "hold").touch()
    with start_command(scenario, "--set=jobs.0.name=slow", "--seeds=1", "-o", output) as sweep:
        try:
            wait_for(lambda: list_started(tmp_path)[-1][2] == "slow")
        finally:
            sweep.kill()
    assert contents(output).items() >= before.items()


def run_experiment(folder, keys):
    (folder / "s.yaml").write_text(SCENARIO)
    (folder / "own.py").write_text("def one(results):\n    return 1\n")
    (folder / "w.yaml").write_text(f"title: T\nscenario: s.yaml\nseeds: 1\n{keys}")
    return reproduce.main([str(folder / "w.yaml"), "-o", str(folder / "out")])


def test_an_experiment_replaces_only_its_own_files_and_only_when_it_is_whole(tmp_path, monkeypatch):
    assert run_experiment(tmp_path, "measures: own.py\nmetrics: [one]") == 0
    sweep = tmp_path / "out/w"
    for name in ["one.csv", "one.png"]:
        shutil.copy(sweep / name, sweep / name.replace("one", "one_before"))
    (sweep / "measures.png").write_text("mine")
    before = contents(tmp_path / "out")

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(reproduce, "render_means", interrupt)
        run_experiment(tmp_path, "metrics: [drops]")
    after = contents(tmp_path / "out")
    mark, notice, _, tables = after["summary.md"].split(b"\n", 3)
    assert b"has not finished" in notice
    assert after | {"summary.md": mark + b"\n" + tables} == before

    assert run_experiment(tmp_path, "metrics: [drops]") == 0
    assert "has not finished" not in (tmp_path / "out/summary.md").read_text()
    assert set(os.listdir(sweep)) == {
        *["comparison.json", "runs", "runs.csv", "drops.csv", "drops.png", "drops.pdf"],
        *["one_before.csv", "one_before.png", "measures.png"],
    }


def test_an_experiment_keeps_a_users_picture_of_a_plots_name(tmp_path):
    (tmp_path / "out/w").mkdir(parents=True)
    (tmp_path / "out/w/drops.pdf").write_bytes(b"mine")
    with pytest.raises(ns3dml.Error, match=r"drops\.pdf' is not from an experiment"):
        run_experiment(tmp_path, "metrics: [drops]")
    assert contents(tmp_path / "out") == {"w/drops.pdf": b"mine"}


def test_the_examples_are_copied_whole_or_not_at_all(tmp_path):
    with largest_file(1000), pytest.raises(ns3dml.Error, match="File too large"):
        examples.main([str(tmp_path / "copy")])
    assert not os.listdir(tmp_path)
    assert examples.main([str(tmp_path / "copy")]) == 0
    (tmp_path / "copy/cluster.yaml").write_text("mine")
    with pytest.raises(ns3dml.Error, match="File exists"):
        examples.main([str(tmp_path / "copy")])
    assert (tmp_path / "copy/cluster.yaml").read_text() == "mine"
    assert os.listdir(tmp_path) == ["copy"]


def test_the_next_write_removes_what_a_killed_one_left(tmp_path):
    script = """
import os, pathlib
from ns3dml.core.files import staged
with staged({pathlib.Path("a.csv"): "new"}):
    os._exit(0)
"""
    mine = {"a.csv": b"old", ".a.csv.partial": b"mine", f".c.csv.{os.getpid()}.partial": b"live"}
    for name, content in mine.items():
        (tmp_path / name).write_bytes(content)
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert len(os.listdir(tmp_path)) == len(mine) + 1
    write_whole(tmp_path / "b.csv", "b")
    assert contents(tmp_path) == mine | {"b.csv": b"b"}
