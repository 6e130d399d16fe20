# SPDX-License-Identifier: GPL-2.0-only
"""`dml check` draws its figure under Python, and gives its table without."""

import io
import subprocess

import matplotlib.image
import pytest

from ns3dml.report import style, trials
from scenarios import PROGRAMS


def test_the_figure_needs_python_and_never_outlives_its_table(dml, tmp_path):
    words = ["check", "none", "-o", "out"]
    under_python = dml(*words, cwd=tmp_path)
    table = (tmp_path / "out/check.csv").read_bytes()
    assert under_python.stdout.endswith("Figure: out/check.png\n")
    assert matplotlib.image.imread(io.BytesIO((tmp_path / "out/check.png").read_bytes())).std() > 0

    options = {"cwd": tmp_path, "capture_output": True, "text": True, "check": True}
    alone = subprocess.run([PROGRAMS / "dml", *words], **options)
    assert alone.stdout.splitlines()[:-1] == under_python.stdout.splitlines()[:-1]
    assert "the figure needs Python" in alone.stderr
    assert {path.name: path.read_bytes() for path in tmp_path.glob("out/*")} == {"check.csv": table}


def test_the_figure_shows_the_samples(tmp_path, monkeypatch):
    (tmp_path / "check.csv").write_text(
        "trial,time_s,sender,rate_bps,peak_queue_bytes,fairness\n"
        "two,0.001,0,6000000000,2000,\n"
        "two,0.001,1,4000000000,2000,\n"
        "two,0.002,0,5000000000,50000,1\n"
        "two,0.002,1,5000000000,50000,1\n"
    )
    monkeypatch.setattr(style, "render", lambda figure, _: {"png": figure})
    rates, queue, fairness = trials.draw_trials(bytes(tmp_path / "check.csv"), 10e9).axes
    assert [line.get_xydata().tolist() for line in rates.lines] == [
        [[1, 6], [2, 5]],
        [[1, 4], [2, 5]],
    ]
    assert rates.get_ylim() == pytest.approx((0, 10.5))
    assert queue.lines[0].get_xydata().tolist() == [[1, 2], [2, 50]]
    assert fairness.lines[0].get_xydata()[1].tolist() == [2, 1]
