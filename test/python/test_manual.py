# SPDX-License-Identifier: GPL-2.0-only
"""Does what the manual says, from the pages themselves, and checks that it leaves out no name.

A fenced block is taken by the sentence before it, or else by its language:

- After "... this as `FILE`:" it is that file, and after "... this to `FILE`:" it is appended.
- `sh` and `python` are run, and must succeed.
- `text` has lines that the commands before it printed, in that order. A line `...` is skipped.
- `yaml` is part of a scenario, which must load.
- With `by-hand` after the language, it installs something or takes too long to be run here.
- Any other is an error, so that no code goes untried.
"""

import csv
import json
import os
import re
import shlex
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pytest

import ns3dml
from ns3dml.native import FOLDER

ROOT = Path(__file__).parents[2]
BUILD = (FOLDER / "bin").resolve().parent
PAGES = ["README.md", *sorted(str(page.relative_to(ROOT)) for page in ROOT.glob("doc/**/*.md"))]
# A default packet on the wire, over its payload.
WITH_HEADERS = (4096 + 82) / 4096
# What a part of a scenario is completed with.
SECTIONS = {
    "topology": "{kind: leaf-spine, leaves: 2, spines: 2, hosts_per_leaf: 4}",
    "jobs": "[{model: resnet18, workers: 2, iterations: 1}]",
}
LAUNCHER = """#!/bin/sh
case $1 in
python) shift; exec {python} "$@" ;;
plugin) exec {python} -P -m ns3dml "$@" -O0 -g0 ;;
*) exec {python} -P -m ns3dml "$@" ;;
esac
"""


class Block(NamedTuple):
    before: str
    language: str
    text: str


def read_blocks(page: str) -> Iterator[Block]:
    text = (ROOT / page).read_text()
    for found in re.finditer(r"^```([\w -]*)\n(.*?)^```$", text, re.MULTILINE | re.DOTALL):
        yield Block(text[: found.start()].rstrip(), found[1], found[2])


def split_lines(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def assert_shows(shown: str, whole: str) -> None:
    wanted = [line for line in split_lines(shown) if line != "..."]
    assert wanted, f"an empty block stands for:\n{whole}"
    left = iter(split_lines(whole))
    for line in wanted:
        assert line in left, f"the page has\n{line}\nwhich is not in its place in\n{whole}"


class Checkout:
    """A folder that looks like the top of a checkout, but whose `./dml` builds nothing."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        (folder / "build").symlink_to(BUILD)
        (folder / "examples").symlink_to(ROOT / "examples")
        launcher = folder / "dml"
        launcher.write_text(LAUNCHER.format(python=shlex.quote(sys.executable)))
        launcher.chmod(0o755)

    def run(self, commands: str) -> str:
        done = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", commands],
            cwd=self.folder,
            # NumPy's idle threads would add to each short process's CPU time.
            env={**os.environ, "PYTHONUTF8": "1", "OPENBLAS_NUM_THREADS": "1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        assert done.returncode == 0, commands + done.stdout
        return done.stdout

    def read_rows(self, table: str) -> list[dict[str, str]]:
        with (self.folder / "results" / table).open() as file:
            return list(csv.DictReader(file))

    def load(self, part: str) -> None:
        given = re.findall(r"^(\w+):", part, re.MULTILINE)
        rest = "".join(f"{key}: {value}\n" for key, value in SECTIONS.items() if key not in given)
        (self.folder / "part.yaml").write_text(part + rest)
        self.run("build/bin/dml run part.yaml --set stop=1us")

    def follow(self, page: str) -> None:
        printed = ""
        for before, language, text in read_blocks(page):
            if saved := re.search(r"this\s(as|to)\s`([^`]+)`:\Z", before):
                with (self.folder / saved[2]).open("w" if saved[1] == "as" else "a") as file:
                    file.write(text)
            elif language == "sh":
                printed = self.run(text)
            elif language == "python":
                printed = self.run(f"./dml python -c {shlex.quote(text)}")
            elif language == "text":
                assert_shows(text, printed)
            elif language == "yaml":
                self.load(text)
            elif not language.endswith(" by-hand"):
                pytest.fail(f"{page} does not say what to do with\n{text}")


@pytest.fixture
def checkout(tmp_path: Path) -> Checkout:
    return Checkout(tmp_path)


def check_first_scenario(checkout: Checkout) -> None:
    # With priority, the ring of four sends 1.5 gradients at line rate.
    exchange = 1.5 * 4 * 11_689_512 * WITH_HEADERS * 8 / 10e9
    short = checkout.read_rows("priority/jobs.csv")[0]
    assert float(short["mean_iteration_s"]) == pytest.approx(0.068 + exchange, rel=0.005)


def check_first_paper(checkout: Checkout) -> None:
    summary = (checkout.folder / "results/rival/summary.md").read_text()
    assert "rival/mean_jct_s.png" in summary


def check_first_congestion_control(checkout: Checkout) -> None:
    samples = checkout.read_rows("check-backlog/check.csv")
    queues = [float(row["peak_queue_bytes"]) for row in samples if row["trial"] == "incast of 16"]
    # Each sender's backlog, and up to a packet more since windows are filled with whole ones.
    assert 16 * 20_000 <= statistics.median(queues) / WITH_HEADERS <= 16 * (20_000 + 4096)
    exchange = 2 * 8 * 10e6 * WITH_HEADERS * 8 / 100e9
    job = checkout.read_rows("incast/jobs.csv")[0]
    assert float(job["mean_iteration_s"]) == pytest.approx(0.005 + exchange, rel=0.001)


def check_scheduler(checkout: Checkout) -> None:
    runs = checkout.read_rows("busy-compare/runs.csv")
    run = next(run for run in runs if run["scheduler.placement"] == "one-rack")
    decisions = checkout.read_rows(f"busy-compare/{run['directory']}/decisions.csv")
    placements = [row["hosts"].split() for row in decisions if row["decision"] == "place"]
    racks = [{int(host) // 4 for host in hosts} for hosts in placements]
    assert [len(used) for used in racks] == [1] * 30


def check_trace(checkout: Checkout) -> None:
    # The first job shares no link, so it takes its row's three hours.
    first = checkout.read_rows("fifo/jobs.csv")[0]
    assert float(first["jct_s"]) == pytest.approx(3 * 3600, rel=0.001)
    assert (checkout.folder / "jct.pdf").read_bytes().startswith(b"%PDF")


def check_other_simulators(checkout: Checkout) -> None:
    # Two iterations of a ring, in which 8 workers send 2 x 7 gradients.
    assert int(checkout.read_rows("astra/jobs.csv")[0]["bytes_sent"]) == 2 * 2 * 7 * 10_000_000


# Beyond what the pages print.
CHECKS = {
    "doc/start/first-scenario.md": check_first_scenario,
    "doc/start/first-paper.md": check_first_paper,
    "doc/start/first-congestion-control.md": check_first_congestion_control,
    "doc/guides/scheduler.md": check_scheduler,
    "doc/guides/trace.md": check_trace,
    "doc/guides/other-simulators.md": check_other_simulators,
}


@pytest.mark.parametrize("page", sorted({*PAGES, *CHECKS}))
def test_the_page_works(checkout: Checkout, page: str) -> None:
    checkout.follow(page)
    if page in CHECKS:
        CHECKS[page](checkout)


def test_the_tests_and_scripts_behind_the_evidence_exist(checkout: Checkout) -> None:
    evidence = "".join(page.read_text() for page in ROOT.glob("doc/evidence/*.md"))
    for path in re.findall(r"\butils/[\w/.-]+\w", evidence):
        assert (ROOT / path).exists()
    listing = "build/bin/dml-tests --gtest_list_tests"
    for patterns in re.findall(r"--gtest_filter='(.*?)'", evidence):
        for pattern in patterns.split(":"):
            assert "\n  " in checkout.run(f"{listing} --gtest_filter='{pattern}'"), pattern


def test_the_code_points_to_pages_that_exist() -> None:
    sources = [
        path
        for folder in ("model", "helper", "python", "utils", "examples", "test")
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".h", ".cc", ".py")
    ]
    texts = [path.read_text() for path in sources]
    pages = {page for text in texts for page in re.findall(r"\bdoc/[\w/-]+\.md", text)}
    assert pages <= set(PAGES)


def find_missing(names: list[str], *pages: str) -> list[str]:
    text = "".join((ROOT / "doc/reference" / page).read_text() for page in pages)
    words = {word for code in re.findall(r"`(.+?)`", text) for word in re.findall(r"[\w-]+", code)}
    assert names
    return sorted(set(names) - words)


def test_the_reference_has_every_column_and_key(checkout: Checkout) -> None:
    checkout.run(
        "./dml run examples/background.yaml --set stop=3ms --set record.window=true -o out"
    )
    out = checkout.folder / "out"
    headers = [table.read_text().partition("\n")[0] for table in out.glob("*.csv")]
    summary = json.loads((out / "summary.json").read_text())
    assert find_missing([*",".join(headers).split(","), *summary], "results.md") == []
    keys = re.findall(r"(?<![\w:])([a-z_]+):\s", (out / "scenario.yaml").read_text())
    assert find_missing(keys, "scenario.md") == []


def test_the_reference_has_every_algorithm(checkout: Checkout) -> None:
    names = re.findall(r"^  ([a-z][\w-]*)  ns3::", checkout.run("./dml list"), re.MULTILINE)
    assert find_missing(names, "algorithms.md", "network.md") == []


def test_the_reference_has_every_python_name_and_real_headers() -> None:
    assert find_missing(ns3dml.__all__, "api.md") == []
    for header in re.findall(r"dml-[\w-]+\.h", (ROOT / "doc/reference/api.md").read_text()):
        assert (BUILD / "include/ns3" / header).exists()
