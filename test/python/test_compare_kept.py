# SPDX-License-Identifier: GPL-2.0-only
"""What is reused, and what never is."""

import py_compile
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import ns3dml
import ns3dml.native
from compare_support import SCENARIO, edit_in_disguise, list_started, write_scenario
from scenarios import LIBRARIES


def sweep(folder, vary=None, seeds=1, **options):
    return ns3dml.compare(folder / "s.yaml", vary, seeds, folder / "out", **options)


def wait(folder):
    return sweep(folder).runs["mean_wait_s"].item()


def test_a_wider_grid_runs_only_what_is_new_and_keeps_other_files(tmp_path):
    write_scenario(tmp_path, "return 0")
    first = sweep(tmp_path, {"jobs.0.name": ["a"]})
    notes = [tmp_path / "out/notes.txt", first.results(0).directory / "notes.txt"]
    for path in notes:
        path.write_text("mine")
    sweep(tmp_path, {"jobs.0.name": ["b", "a"]}, seeds=2)
    assert sorted(job for *_, job in list_started(tmp_path)) == ["a", "a", "b", "b"]
    with pytest.raises(ns3dml.Error, match="another sweep has replaced"):
        first.results(0)
    edit_in_disguise(tmp_path / "s.yaml", "10ms", "30ms")
    assert sweep(tmp_path, {"jobs.0.name": ["a"]}).runs["mean_jct_s"].item() == 0.06
    assert [path.read_text() for path in notes] == ["mine", "mine"]


def test_a_setting_depends_on_nothing_that_was_checked_before_it(tmp_path):
    write_scenario(tmp_path, "return 0")
    (tmp_path / "s.yaml").write_text(SCENARIO)
    settings = [["mine.py"], [LIBRARIES / "libaimd.so"], []]
    first = sweep(tmp_path, {"plugins": settings}, jobs=1)
    records = [first.results(run).directory / "kept.json" for run in range(3)]
    written = [record.stat().st_mtime_ns for record in records]
    sweep(tmp_path, {"plugins": settings[::-1]}, jobs=1)
    assert [record.stat().st_mtime_ns for record in records] == written


def test_a_changed_input_file(tmp_path):
    (tmp_path / "trace.csv").write_text("name,arrival,model,workers,iterations\nt,0,vgg16,1,2\n")
    (tmp_path / "s.yaml").write_text("topology: {kind: star, hosts: 2}\ntrace: {file: trace.csv}")
    before = sweep(tmp_path).runs["mean_jct_s"].item()
    edit_in_disguise(tmp_path / "trace.csv", "1,2", "1,6")
    assert sweep(tmp_path).runs["mean_jct_s"].item() == pytest.approx(3 * before)


def test_all_that_a_plugin_reads_in_a_callback(tmp_path, monkeypatch):
    delay = """
    import glob, pathlib, late, elsewhere
    try:
        optional = int(open(f"{HERE}/optional.txt").read())
    except FileNotFoundError:
        optional = 0
    number = int(pathlib.Path(HERE, "number.txt").read_text())
    listed = len(glob.glob(f"{HERE}/listed/*"))
    return 1 + late.X + elsewhere.X + optional + number + listed + int(os.getenv("DELAY", 0))
    """
    write_scenario(tmp_path, delay)
    for folder in ("library", "listed"):
        (tmp_path / folder).mkdir()
    for module in ("late.py", "library/elsewhere.py"):
        (tmp_path / module).write_text("X = 0")
    (tmp_path / "number.txt").write_text("0")
    monkeypatch.syspath_prepend(tmp_path / "library")
    # Python then runs the module without opening its source.
    py_compile.compile(tmp_path / "library/elsewhere.py")
    assert wait(tmp_path) == wait(tmp_path) == 1
    assert len(list_started(tmp_path)) == 1
    changes = [
        lambda: edit_in_disguise(tmp_path / "mine.py", "return 1", "return 2"),
        lambda: edit_in_disguise(tmp_path / "late.py", "0", "1"),
        lambda: (tmp_path / "library/elsewhere.py").write_text("X = 1.0"),
        lambda: (tmp_path / "elsewhere.py").write_text("X = 2"),
        lambda: edit_in_disguise(tmp_path / "number.txt", "0", "1"),
        lambda: (tmp_path / "optional.txt").write_text("1"),
        lambda: (tmp_path / "listed/new").touch(),
        lambda: monkeypatch.setenv("DELAY", "1"),
    ]
    for expected, change in enumerate(changes, start=2):
        change()
        assert wait(tmp_path) == expected


def test_a_changed_build(tmp_path, monkeypatch):
    scenario = write_scenario(tmp_path, "return 0")
    scenario.write_text(scenario.read_text().replace("[mine.py]", "[mine.py, libouter.so]"))
    (tmp_path / "empty.c").write_text("int unused;")
    link = ["-L.", "-Wl,--no-as-needed,-rpath,$ORIGIN", "-linner"]
    for words in (["libinner.so"], ["libouter.so", *link]):
        subprocess.run(["cc", "-shared", "empty.c", "-o", *words], cwd=tmp_path, check=True)
    shutil.copytree(Path(ns3dml.__file__).parent, tmp_path / "copy/ns3dml")
    monkeypatch.syspath_prepend(tmp_path / "copy")
    loaded = {line.split()[-1] for line in Path("/proc/self/maps").read_text().splitlines()}
    libraries = [
        shutil.copy(path, tmp_path)
        for path in loaded
        if re.search(r"/lib(dml|ns3.*-core.*)\.so", path)
    ]
    libraries += [tmp_path / "libinner.so", tmp_path / "copy/ns3dml/core/simulation.py"]
    monkeypatch.setenv("LD_PRELOAD", ":".join(libraries[:-2]))
    assert wait(tmp_path) == wait(tmp_path) == 0
    for runs, path in enumerate(libraries, start=2):
        with open(path, "ab") as stream:
            stream.write(b"\n")
        sweep(tmp_path)
        assert len(list_started(tmp_path)) == runs, path


def test_damaged_results_are_made_again(tmp_path):
    write_scenario(tmp_path, "return 0")
    first = sweep(tmp_path, seeds=5)
    folders = [first.results(index).directory for index in range(5)]
    edit_in_disguise(folders[0] / "summary.json", "0.02", "0.07")
    (folders[1] / "links.csv").unlink()
    (folders[2] / "kept.json").write_text((folders[2] / "kept.json").read_text()[:500])
    shutil.copytree(folders[4], folders[3], dirs_exist_ok=True)
    (tmp_path / "out/runs.csv").write_text("")
    second = sweep(tmp_path, seeds=5)
    assert list(second.runs["mean_jct_s"]) == [0.02] * 5
    assert second.results(3).summary["seed"] == 4
    assert len(list_started(tmp_path)) == 5 + 4


def test_a_file_that_changes_during_the_sweep_is_not_mixed_in(tmp_path):
    delay = """
    number = open(f"{HERE}/number.txt").read()
    if self.job == "b" and number == "1":
        os.system(f"printf 2 > {HERE}/number.txt")
    return int(number)
    """
    write_scenario(tmp_path, delay)
    (tmp_path / "number.txt").write_text("1")
    vary = {"jobs.0.name": ["a", "b", "c"]}
    with pytest.warns(ns3dml.SimulationWarning, match="number.txt' changed during"):
        runs = sweep(tmp_path, vary, jobs=1).runs
    assert runs["status"][1] == "failed"
    assert runs["mean_wait_s"].nunique() == 1
    assert list(sweep(tmp_path, vary).runs["mean_wait_s"]) == [2, 2, 2]
