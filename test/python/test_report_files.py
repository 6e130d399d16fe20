# SPDX-License-Identifier: GPL-2.0-only
"""What the report does with the user's files, with bad input and with the caller's Matplotlib."""

import errno
import os
import re
import shutil

import matplotlib
import pytest

from ns3dml import Error, Results, write_report
from ns3dml.report.folder import MANIFEST, write_files
from report_support import job, simulate


@pytest.fixture(scope="module")
def intact(tmp_path_factory):
    return simulate(tmp_path_factory.mktemp("run"), jobs=[job("a", 2), job("b", 3)])


@pytest.fixture
def run(intact, tmp_path):
    return shutil.copytree(intact, tmp_path / "run")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != MANIFEST}


def test_only_the_earlier_reports_own_files_go(tmp_path):
    write_files(tmp_path, {"stale.png": b"1", "edited.png": b"1", "index.html": b"1"})
    (tmp_path / "edited.png").write_bytes(b"mine")
    shutil.copy(tmp_path / "stale.png", tmp_path / "copy.png")
    write_files(tmp_path, {"index.html": b"2"})
    assert contents(tmp_path) == {"edited.png": b"mine", "copy.png": b"1", "index.html": b"2"}


@pytest.mark.parametrize("earlier", [{}, {"index.html": b"1"}], ids=["foreign", "edited"])
def test_a_users_file_is_not_overwritten(tmp_path, earlier):
    write_files(tmp_path, earlier)
    (tmp_path / "index.html").write_bytes(b"mine")
    with pytest.raises(Error, match=r"index\.html.*move it"):
        write_files(tmp_path, {"a.png": b"2", "index.html": b"2"})
    assert contents(tmp_path) == {"index.html": b"mine"}


def test_a_full_disk_leaves_the_earlier_report(tmp_path, monkeypatch):
    write_files(tmp_path, {"a.png": b"1", "index.html": b"1"})
    room = [None]

    def fill_up(_):
        if not room:
            raise OSError(errno.ENOSPC, "No space left on device")
        room.pop()

    monkeypatch.setattr(os, "fsync", fill_up)
    with pytest.raises(Error, match="No space left"):
        write_files(tmp_path, {"a.png": b"2", "index.html": b"2"})
    assert contents(tmp_path) == {"a.png": b"1", "index.html": b"1"}


def test_an_output_that_cannot_be_a_folder_is_an_error(run):
    with pytest.raises(Error, match=r"cannot write the report.*not a folder"):
        write_files(run / "jobs.csv", {"index.html": b""})
    with pytest.raises(Error, match="the output is a folder"):
        write_report(run, run / "page.html")


def without_last_row(text):
    return "".join(text.splitlines(keepends=True)[:-1])


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("summary.json", None),
        ("summary.json", lambda text: text.replace("simulated_s", "other")),
        ("jobs.csv", None),
        ("jobs.csv", without_last_row),
        ("jobs.csv", lambda text: text.replace("arrival_s", "other")),
        ("jobs.csv", lambda text: text.replace("2.000000000", "two")),
        ("flows.csv", lambda text: ""),
        ("iterations.csv", without_last_row),
        ("iterations.csv", lambda text: text[:-3]),
        ("iterations.csv", lambda text: text.replace("\nb,", "\nc,")),
        ("iterations.csv", lambda text: text.replace("1.000000000", "inf")),
        ("decisions.csv", lambda text: text.splitlines(keepends=True)[0]),
        ("decisions.csv", lambda text: text.replace("place,0", "place,zero")),
        ("links.csv", without_last_row),
    ],
)
def test_a_missing_or_damaged_file_is_named(run, name, damage):
    if damage:
        (run / name).write_text(damage((run / name).read_text()))
    else:
        (run / name).unlink()
    with pytest.raises(Error, match=re.escape(name)):
        write_report(run)
    assert not (run / "report").exists()


def test_results_that_another_run_has_replaced_are_refused(tmp_path):
    results = Results(simulate(tmp_path, jobs=[job("a", 2)]))
    simulate(tmp_path, jobs=[job("a", 2), job("b", 1)])
    with pytest.raises(Error, match="another run has replaced"):
        write_report(results)


def test_the_command_gives_one_line_for_bad_input(dml, tmp_path):
    assert dml("report", tmp_path / "nothing", status=2).stderr.count("\n") == 1


def test_figures_fit_a_paper_whatever_the_callers_settings(tmp_path):
    results = Results(simulate(tmp_path, jobs=[job("too-big", 1, workers=3)]))
    with matplotlib.rc_context({"text.usetex": True, "pdf.fonttype": 3, "savefig.dpi": 10}):
        before = matplotlib.rcParams.copy()
        page = write_report(results, tmp_path / "elsewhere")
        assert matplotlib.rcParams.copy() == before
    assert page == tmp_path / "elsewhere" / "index.html"
    pdf = (page.parent / "topology.pdf").read_bytes()
    assert b"/FontFile2" in pdf
    assert b"/Type3" not in pdf
    assert b"/MediaBox [ 0 0 239.76 " in pdf  # 3.33 inches
    assert int.from_bytes((page.parent / "topology.png").read_bytes()[16:20]) == 999


def test_the_report_of_100000_jobs_stays_under_10_mb(tmp_path):
    mix = [job("short", 1), job("long", 3)]
    keys = {"topology": {"kind": "star", "hosts": 8}}
    run = simulate(tmp_path, arrivals={"count": 100_000, "mean_gap": 0.3, "mix": mix}, **keys)
    page = write_report(run)
    assert sum(path.stat().st_size for path in page.parent.iterdir()) < 10_000_000
    assert "400 of 100,000 jobs" in page.read_text("utf-8")
    assert "Only 1,000 of 100,000 jobs" in page.read_text("utf-8")
