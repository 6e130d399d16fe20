# SPDX-License-Identifier: GPL-2.0-only
"""Runs that fail, and sweeps that are cut short."""

import signal

import pytest

import ns3dml
from compare_support import (
    HOLD,
    is_gone,
    list_started,
    read_rows,
    start_command,
    wait_for,
    write_scenario,
)
from ns3dml.study.command import main


def test_a_failed_run_loses_no_other_and_is_tried_again(tmp_path, capsys):
    delay = """
    if os.path.exists(f"{HERE}/broken"):
        if self.job == "raises":
            raise KeyError("=oops")
        if self.job == "aborts":
            import resource
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            os.abort()
        if self.job == "leaves":
            os._exit(0)
    return 0
    """
    scenario, output = write_scenario(tmp_path, delay), tmp_path / "out"
    names = ["raises", "aborts", "leaves", "works"]
    (tmp_path / "broken").touch()
    vary = "--vary=jobs.0.name=" + ",".join(names)
    assert main([str(scenario), vary, "--seeds=1", "-o", str(output)]) == 1
    printed = capsys.readouterr()
    assert printed.out.count("1 failed") == 3
    assert "KeyError: '=oops'" in printed.err and "signal 6" in printed.err
    rows = read_rows(output / "runs.csv")
    assert [(row["status"], bool(row["directory"])) for row in rows] == [
        *[("failed", False)] * 3,
        ("finished", True),
    ]
    assert "mine.py" in next(output.glob("runs/raises*/seed-1.failed.log")).read_text()
    for name in ["raises", "aborts"]:
        saved = ns3dml.Results(next(output.glob(f"runs/{name}*/seed-1.cut-short")))
        assert saved.summary["outcome"] == "failed"
    (tmp_path / "broken").unlink()
    runs = ns3dml.compare(scenario, {"jobs.0.name": names}, 1, output).runs
    assert list(runs["mean_jct_s"]) == [0.02] * 4
    assert len(list_started(tmp_path)) == 4 + 3
    assert not list(output.glob("runs/*/seed-1.*"))


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_an_interrupted_sweep_leaves_no_process_and_resumes(tmp_path, number, status):
    scenario, output = write_scenario(tmp_path, HOLD), tmp_path / "out"
    vary = {"jobs.0.name": ["quick", "slow"]}
    (tmp_path / "hold").touch()
    with start_command(
        scenario, "--vary=jobs.0.name=quick,slow", "--seeds=1", "-o", output
    ) as sweep:
        try:
            wait_for(lambda: len(list_started(tmp_path)) == 2)
            # Not rglob, which fails when a folder in runs/.partial goes while it looks.
            wait_for(lambda: any(output.glob("runs/quick-*/seed-1/kept.json")))
            with pytest.raises(ns3dml.Error, match="another sweep is writing"):
                ns3dml.compare(scenario, seeds=1, output=output)
            sweep.send_signal(number)
            assert sweep.wait() == status
        finally:
            sweep.kill()
    wait_for(lambda: all(is_gone(pid) for pid, *_ in list_started(tmp_path)))
    assert ns3dml.Comparison(output).summary()["caveat"][1] == "1 not run"
    (tmp_path / "hold").unlink()
    assert list(ns3dml.compare(scenario, vary, 1, output).runs["mean_jct_s"]) == [0.02, 0.02]
    assert sorted(job for *_, job in list_started(tmp_path)) == ["quick", "slow", "slow"]
    assert not (output / "runs/.partial").exists()
