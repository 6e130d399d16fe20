# SPDX-License-Identifier: GPL-2.0-only
"""Includes point up the table of layers in CONTRIBUTING.md, and the builds know every file."""

import re
import runpy
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MODEL_LAYERS = re.findall(r"^\| `([a-z]+)/` \|", (ROOT / "CONTRIBUTING.md").read_text(), re.M)
LAYERS = [*MODEL_LAYERS, "helper"]


def list_sources(root):
    return [
        path
        for folder in ("model", "helper")
        for path in sorted((root / folder).rglob("*"))
        if path.suffix in (".h", ".cc")
    ]


def find_includes_of_later_layers(root):
    def get_layer(path):
        parts = path.relative_to(root).parts
        return LAYERS.index(parts[1] if parts[0] == "model" else parts[0])

    sources = list_sources(root)
    by_name = {path.name: path for path in sources}
    return [
        f"{path.name} includes {name}"
        for path in sources
        for name in re.findall(r'#\s*include\s*["<](?:.*/)?(dml-[\w-]+\.h)[">]', path.read_text())
        if get_layer(by_name[name]) > get_layer(path)
    ]


def test_the_table_names_every_folder():
    assert sorted(MODEL_LAYERS) == sorted(path.name for path in (ROOT / "model").glob("*/"))


def test_no_folder_includes_a_later_one():
    assert find_includes_of_later_layers(ROOT) == []


def test_such_an_include_would_be_found(tmp_path):
    for name, text in {
        "model/base/dml-low.h": '#include "ns3/dml-high.h"',
        "model/algorithms/queue/dml-high.h": '#include "ns3/dml-low.h"\n#include <ns3/dml-top.h>',
        "helper/dml-top.h": '#include "ns3/dml-high.h"',
    }.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
    assert find_includes_of_later_layers(tmp_path) == [
        "dml-high.h includes dml-top.h",
        "dml-low.h includes dml-high.h",
    ]


def test_headers_can_share_one_flat_folder():
    """ns-3 skips a header whose name is taken, in silence."""
    names = [path.name for path in list_sources(ROOT) if path.suffix == ".h"]
    assert len(set(names)) == len(names)
    assert all(name.startswith("dml-") for name in names)


def test_ns3_runs_every_example():
    listed = runpy.run_path(ROOT / "test/examples-to-run.py")["cpp_examples"]
    programs = {path.stem for path in ROOT.glob("examples/dml-*.cc")} | {"dml-command"}
    assert {command.split()[0] for command, *_ in listed} == programs
