# SPDX-License-Identifier: GPL-2.0-only
"""Scenarios whose cost is in their bytes, for checking the skipping of packets."""

import random

from scenarios import Keys

CONTROLS = ["none", "dcqcn", "mltcp", "hpcc", "timely", "swift", "dctcp"]
RAIL_COMPUTE_SECONDS = 4.1


def make_ring(hosts: int, gradient: float) -> Keys:
    job = {"model": {"gradient": round(gradient), "compute": 0}, "workers": hosts, "iterations": 1}
    return {"topology": {"kind": "star", "hosts": hosts}, "jobs": [job]}


def make_flows(control: str, count: int) -> Keys:
    return {
        "topology": {"kind": "star", "hosts": count + 1},
        "network": {"cc": control},
        "flows": [
            {"src": 1 + i, "dst": 0, "size": "5GB", "start": f"{70 * i}ms"} for i in range(count)
        ],
    }


def make_rails(collides: bool, nics: int = 8) -> Keys:
    """Two rings of 256 GPUs. With fewer NICs the gradient shrinks alike."""

    def place(job: int, server: int) -> int:
        return 16 * (server % 4) + 2 * (server // 4) + job if collides else 32 * job + server

    gradient = round(141e9 * nics / 8)
    rail = {"kind": "rail", "hosts": 64, "hosts_per_leaf": 16, "spines": 16}
    return {
        "topology": {**rail, "nics": nics, "rate": "400Gbps"},
        "hosts": {"gpus": 8},
        "jobs": [
            {
                "model": {"gradient": gradient, "compute": RAIL_COMPUTE_SECONDS},
                "iterations": 1,
                "hosts": [place(job, server) for server in range(32) for _ in range(8)],
            }
            for job in (0, 1)
        ],
    }


def draw_cluster(seed: int) -> Keys:
    """A few jobs with long messages, placed at random behind oversubscribed leaves."""
    draw = random.Random(seed)
    syncs: list[Keys] = [
        {},
        {},
        {"overlap": True},
        {"sync": "ps", "servers": 1},
        {"sync": "halving-doubling"},
        {"sync": "double-binary-tree"},
    ]
    jobs = [
        {
            "model": {
                "gradient": round(draw.uniform(20e6, 150e6)),
                "compute": f"{draw.uniform(10, 100):.3f}ms",
            },
            "workers": draw.choice([2, 2, 4]),
            "iterations": draw.randint(1, 3),
            "arrival": f"{draw.uniform(0, 100):.3f}ms",
            **draw.choice(syncs),
        }
        for _ in range(draw.randint(2, 3))
    ]
    leaves = {"kind": "leaf-spine", "leaves": 3, "spines": 2, "hosts_per_leaf": 4}
    return {
        "topology": {**leaves, "rate": draw.choice(["10Gbps", "25Gbps"])},
        "network": {
            "cc": draw.choice(CONTROLS),
            "routing": draw.choice(["ecmp", "ecmp", "spray", "adaptive"]),
        },
        "scheduler": {
            "placement": "random",
            "priority": draw.choice(["none", "none", "least-remaining"]),
        },
        "jobs": jobs,
    }
