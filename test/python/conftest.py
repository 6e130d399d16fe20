# SPDX-License-Identifier: GPL-2.0-only
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[2] / "examples"


@pytest.fixture
def unsaved_figures(monkeypatch):
    """Figures are drawn, but their files are empty. Saving one takes longer than most tests."""
    empty = {"png": b"", "pdf": b""}
    monkeypatch.setattr("ns3dml.report.style.render", lambda figure: empty)


@pytest.fixture(scope="session")
def dml():
    """Runs the package's command, and checks its exit status."""

    def run(*words, status=0, **options):
        command = [sys.executable, "-m", "ns3dml", *map(str, words)]
        done = subprocess.run(command, capture_output=True, text=True, **options)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run
