# SPDX-License-Identifier: GPL-2.0-only
"""Every experiment under examples/."""

import warnings
from pathlib import Path

import pytest

import ns3dml
from compare_support import read_rows
from ns3dml.core.document import read_document
from ns3dml.study.experiment.command import main
from ns3dml.study.experiment.experiment import read_experiment
from ns3dml.study.experiment.settings import make_grid

FOLDERS = sorted(
    path.parent for path in Path(__file__).parents[2].glob("examples/*/experiment.yaml")
)
each_experiment = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)


@each_experiment
@pytest.mark.usefixtures("unsaved_figures")
def test_quick(folder, tmp_path, monkeypatch, capsys):
    if folder.name == "flash":
        pytest.skip("it needs PyTorch, and is in torch_test_learning.py")
    monkeypatch.chdir(tmp_path)
    assert main([str(folder), "--quick"]) == 0
    assert "no evidence" in capsys.readouterr().out
    output = tmp_path / "results" / folder.name
    for plan in read_experiment(str(folder), "quick").plans:
        for metric in [] if plan.layout.skip else plan.metrics:
            rows = read_rows(output / plan.name / f"{metric.name}.csv")
            assert rows and all(row["mean"] for row in rows)
            assert (
                f"{plan.name}/{metric.name}.png" in (output / "summary.md").read_text()
            ) == plan.layout.ranks


@each_experiment
def test_the_settings_that_quick_leaves_out_load_and_differ(folder):
    for plan in read_experiment(str(folder), "").plans:
        settings = [] if plan.layout.skip else make_grid(plan).settings
        resolved = set()
        for setting in settings:
            scenario = ns3dml.Scenario.load(plan.layout.scenario).with_overrides(setting.overrides)
            if setting.values[0] in plan.same_bytes:
                resolved.add(setting)
                continue
            with warnings.catch_warnings(action="ignore"), scenario.start() as simulation:
                resolved.add(simulation.resolved_yaml)
        assert len(resolved) == len(settings)


def test_harmonys_two_clusters_draw_the_same_jobs(examples):
    six, thirty = (
        read_document(examples / "harmony" / name).as_plain()["arrivals"]["mix"]
        for name in ["six.yaml", "thirty.yaml"]
    )
    assert six == thirty
