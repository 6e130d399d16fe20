# SPDX-License-Identifier: GPL-2.0-only
"""The data behind the figures of links, queues and flows."""

import numpy as np
import pandas as pd
import pytest

from ns3dml import Results
from ns3dml.core import tables
from ns3dml.report.run.completion import slowdown_by_size
from ns3dml.report.run.layout import lay_out
from ns3dml.report.run.queues import read_longest_queues
from ns3dml.report.run.topology import find_cables, group_by_tier
from report_support import chart, job, legend_labels, page_of, section, simulate


def links_of(cables):
    """Each cable is its two ends and the utilization there and back."""
    rows = [row for a, b, there, back in cables for row in [(a, b, there), (b, a, back)]]
    return pd.DataFrame(rows, columns=["from", "to", "utilization"])


def test_switches_stand_over_the_hosts_that_they_serve():
    cables = [("host10", "leaf0"), ("host9", "leaf0"), ("host2", "leaf1"), ("host1", "leaf1")]
    cables += [("leaf0", "top"), ("leaf1", "top"), ("lost0", "lost1")]
    nodes = lay_out(links_of([(a, b, 0, 0) for a, b in cables]))
    assert {name: (node.layer, node.x) for name, node in nodes.iterrows()} == {
        "host1": (0, 1 / 8),
        "host2": (0, 3 / 8),
        "host9": (0, 5 / 8),
        "host10": (0, 7 / 8),
        "leaf1": (1, 1 / 4),
        "leaf0": (1, 3 / 4),
        "top": (2, 1 / 2),
        "lost0": (3, 1 / 4),
        "lost1": (3, 3 / 4),
    }


def test_parallel_cables_keep_their_own_loads():
    links = links_of([("host0", "switch0", 0.5, 0.1), ("host0", "switch0", 0.2, 0.3)])
    assert find_cables(links)[["cable", "load"]].to_numpy().tolist() == [[1, 0.3], [0, 0.5]]
    tiers = group_by_tier(links, lay_out(links))
    assert [(name, list(loads)) for name, loads in tiers.items()] == [
        ("host → switch", [0.5, 0.2]),
        ("switch → host", [0.1, 0.3]),
    ]


@pytest.mark.parametrize("start", [0, 2])
def test_cables_have_the_colour_of_their_load(tmp_path, start):
    # Two flows share the middle cable, so each fills half of its hosts' cables.
    flows = [{"src": host, "dst": host + 3, "size": "1GB", "start": start} for host in [0, 1]]
    topology = {"kind": "dumbbell", "hosts_per_side": 3}
    page = page_of(simulate(tmp_path, topology=topology, flows=flows))
    (lines,) = chart(page, "topology").figure.axes[0].collections
    loads = {
        int(route[0, 0] * 6) if route[0, 1] == 0 else "middle": load
        for route, load in zip(lines.get_segments(), lines.get_array().filled(0), strict=True)
    }
    assert loads == pytest.approx({0: 50, 1: 50, 2: 0, 3: 50, 4: 50, 5: 0, "middle": 100}, abs=0.1)
    (dots,) = chart(page, "flow-slowdown").figure.axes[0].lines
    assert dots.get_xydata() == pytest.approx(np.array([[1, 2], [1, 2]]), rel=1e-3)
    assert "fluid" in section(page, "Queues, marks and pauses").notes[0]


def test_an_incast_builds_its_queue_in_both_figures(tmp_path):
    # Two senders at line rate: when both have sent their 500 kB, one's worth is waiting.
    flows = [{"src": host, "dst": 2, "size": "500kB"} for host in [0, 1]]
    keys = {"topology": {"kind": "star", "hosts": 3}, "network": {"cc": "none", "pfc": False}}
    folder = simulate(tmp_path, flows=flows, record={"queue": True, "interval": "1us"}, **keys)
    page = page_of(folder)
    for stem in ["congestion", "port-queues"]:
        axes = chart(page, stem).figure.axes[0]
        values, edges, _ = axes.patches[0].get_data()
        assert axes.get_ylabel().endswith("(kB)")
        assert values.max() == pytest.approx(510, abs=9)
        assert edges[values.argmax()] == pytest.approx(40.8 + 1, abs=2)

    (folder / "congestion.csv").unlink()
    assert "no congestion.csv" in section(page_of(folder), "Queues, marks and pauses").notes[0]


def test_counts_land_in_their_panels_and_skips_are_shaded(tmp_path):
    ring = job("a", 1000, workers=2)
    folder = simulate(tmp_path, jobs=[ring], network={}, fast_forward=True)
    intervals = Results(folder).congestion
    intervals.loc[0, ["ecn_marks", "pfc_pauses", "drops"]] = totals = [7, 5, 3]
    intervals.to_csv(folder / "congestion.csv", index=False)
    links = Results(folder).links
    links.loc[0, ["ecn_marks", "pfc_pauses", "drops"]] = totals
    links.to_csv(folder / "links.csv", index=False)
    summary = (folder / "summary.json").read_text()
    for key, total in zip(["ecn_marks", "pfc_pauses", "drops"], totals, strict=True):
        summary = summary.replace(f'"{key}": 0', f'"{key}": {total}')
    (folder / "summary.json").write_text(summary)

    figure = chart(page_of(folder), "congestion").figure
    drawn = {a.get_ylabel().split("\n")[0]: a.patches[0].get_data()[0][0] for a in figure.axes[1:]}
    assert drawn == {"ECN marks": 7, "PFC pauses": 5, "Drops": 3}
    assert legend_labels(figure) == ["Packets of fast-forwarded jobs are missing"]
    shaded = sum(path.get_extents().width for path in figure.axes[0].collections[0].get_paths())
    assert 980 < shaded < 1000


def test_a_queue_holds_its_length_between_rows(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "_CHUNK_ROWS", 2)
    (tmp_path / "queue.csv").write_text(
        "time_s,link,from,to,priority,bytes,peak_bytes\n"
        "0.2,1,switch0,host0,3,40,90\n"
        "0.2,1,switch0,host0,0,0,5\n"
        "0.5,1,switch0,host0,3,0,40\n"
        "0.73,1,switch0,host0,3,10,20\n"
    )
    first, second = read_longest_queues(tmp_path)
    assert (first.priority, second.priority) == (3, 0)
    assert first.edges == pytest.approx([0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8])
    assert list(first.peaks) == [90, 40, 40, 40, 0, 0, 20]
    assert list(second.peaks) == [5, 0, 0, 0, 0, 0, 0]


def test_flows_of_one_size_stay_in_one_group():
    slowdowns = np.r_[np.arange(1, 1001), np.full(200, 3)]
    flows = pd.DataFrame({"bytes": [100] * 1000 + [5000] * 200, "slowdown": slowdowns})
    table = slowdown_by_size(flows)
    assert table.to_dict("index") == {
        100: {"99th percentile": 990, "95th percentile": 950, "Median": 500},
        5000: {"99th percentile": 3, "95th percentile": 3, "Median": 3},
    }
