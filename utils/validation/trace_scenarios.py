# SPDX-License-Identifier: GPL-2.0-only
"""Scenarios in which many jobs come and go, so that each lives through many situations."""

import random
from pathlib import Path

from scenarios import Keys

HOSTS = 8
MIX = ["resnet50", "vgg16", "inception_v3", "bert_base", "gpt2", "gnmt"]


def draw_trace(seed: int) -> Keys:
    """The hosts are given and nobody waits, so that no error can change a scheduler's choice."""
    draw = random.Random(seed)
    is_fluid = draw.random() < 0.5
    scale = 4 if is_fluid else 1
    kinds: list[Keys] = [
        {},
        {},
        {"jitter": 0.02},
        {"sync": "ps"},
        {"sync": "ps", "staleness": draw.randint(1, 3), "jitter": draw.choice([0, 0.02])},
        {"sync": "ps-async", "jitter": draw.choice([0, 0.02])},
    ]
    jobs: list[Keys] = []
    for _ in range(draw.randint(2, 8)):
        *hosts, server = draw.sample(range(HOSTS), draw.randint(3, 4))
        kind = draw.choice(kinds)
        model = {
            "gradient": round(draw.uniform(50e3, 250e3)),
            "compute": f"{draw.uniform(0.2, 1.5):.6f}ms",
        }
        jobs.append(
            {
                # Real traces repeat a few models, and equal periods are the hard case.
                "model": draw.choice(jobs)["model"] if jobs and draw.random() < 0.4 else model,
                "hosts": hosts,
                "iterations": round(scale * 10 ** draw.uniform(2, 3.7)),
                "arrival": f"{draw.uniform(0, scale):.6f}s",
                **kind,
                **({"server_hosts": [server]} if "sync" in kind else {}),
            }
        )
    return {
        "topology": {"kind": "star", "hosts": HOSTS, "rate": "10Gbps"},
        "hosts": {"gpus": 8},
        "network": {"transport": "fluid" if is_fluid else "rdma"},
        "jobs": jobs,
    }


def draw_equals(seed: int) -> Keys:
    """Equal rings on one link. Without jitter, their arrivals decide for good how they meet."""
    draw = random.Random(seed)
    count = draw.randint(3, 6)
    model = {"gradient": round(draw.uniform(50e3, 250e3)), "compute": "1ms"}
    return {
        "topology": {"kind": "dumbbell", "hosts_per_side": count, "rate": "10Gbps"},
        "network": {"transport": "fluid"},
        "jobs": [
            {
                "model": model,
                "hosts": [job, count + job],
                "iterations": round(10 ** draw.uniform(2, 4.3)),
                "arrival": f"{draw.uniform(0, 4):.6f}s",
            }
            for job in range(count)
        ],
    }


def make_philly(data: Path, transport: str, **trace: object) -> Keys:
    """On 64 hosts of 8 GPUs. Over rdma they are behind leaves that are oversubscribed 4:1."""
    leaves = {"kind": "leaf-spine", "leaves": 8, "hosts_per_leaf": 8, "spines": 2}
    file = str(data.resolve() / "traces/philly/philly.csv.gz")
    return {
        "topology": leaves if transport == "rdma" else {"kind": "star", "hosts": 64},
        "hosts": {"gpus": 8},
        "network": {"transport": transport},
        "scheduler": {"placement": "pack"},
        "trace": {"file": file, "mix": MIX, **trace},
    }
