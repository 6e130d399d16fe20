# SPDX-License-Identifier: GPL-2.0-only
"""Scenarios of GPU servers: those of published measurements, and those that test our speed."""

import csv
from dataclasses import dataclass
from pathlib import Path

from scenarios import Keys

Row = dict[str, str]

_MPT = {"vocabulary": 50368, "flash_attention": True}
_OTHER_MODELS: dict[str, Keys] = {
    "Llama2-13B": {"layers": 40, "hidden": 5120, "heads": 40, "vocabulary": 32000}
    | {"ffn": 13824, "gated": True},
    "MPT-13B": {"layers": 40, "hidden": 5120, "heads": 40} | _MPT,
    "MPT-70B": {"layers": 80, "hidden": 8192, "heads": 64} | _MPT,
}


@dataclass(frozen=True)
class Measurement:
    name: str
    scenario: Keys
    seconds: float
    is_fitted: bool = False


def read_rows(data: Path, stem: str) -> list[Row]:
    with (data / "measured" / f"{stem}.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def build_cluster(gpu: str, hosts: int, job: Keys, **topology: int) -> Keys:
    """By default one switch for each rail, which stands for a fabric that never blocks."""
    rate = "200Gbps" if gpu == "a100" else "400Gbps"
    return {
        "topology": {"kind": "rail", "hosts": hosts, "nics": 8, "rate": rate} | topology,
        "hosts": {"preset": f"dgx-{gpu}"},
        "fast_forward": True,
        "jobs": [{"iterations": 1} | job],
    }


def list_collectives(data: Path) -> list[Measurement]:
    measurements = []
    for row in read_rows(data, "nccl_tests"):
        hosts, each, size = (int(row[key]) for key in ("nodes", "gpus_per_node", "size_bytes"))
        kind, ranks = row["collective"].replace("_", "-"), hosts * each
        sent = size * (2 if kind == "all-reduce" else 1) * (ranks - 1) / ranks
        seconds = float(row["time_us"] or sent / float(row["busbw_GBps"]) / 1e3) / 1e6
        job = {
            "model": {"gradient": size, "compute": 0},
            "sync": "ring" if kind == "all-reduce" else kind,
            "hosts": [host for host in range(hosts) for _ in range(each)],
        }
        is_fitted = row["set"] in ("a100x8_ndv4", "a100x16_ndv4_ib") or (
            row["set"].startswith("h100") and kind == "all-gather" and size >= 2**30
        )
        scenario = build_cluster(row["set"][:4], hosts, job)
        measurements.append(
            Measurement(f"{row['set']} {kind} {size}", scenario, seconds, is_fitted)
        )
    return measurements


def _build_megatron_run(row: Row) -> Keys:
    is_sequence_parallel = row.get("sequence_parallel") == "1"
    shape = {key: int(row[key]) for key in ("layers", "hidden", "heads")} | {"vocabulary": 51200}
    job = {
        "model": {"transformer": shape},
        "workers": int(row["gpus"]),
        "parallel": {"tensor": row["tp"], "pipeline": row["pp"], "chunks": row["chunks_per_stage"]}
        | {"sequence": is_sequence_parallel, "scatter": not is_sequence_parallel},
        "batch": {"global": row["global_batch"], "micro": row["micro_batch"], "tokens": row["seq"]},
        "recompute": row["recompute"],
        "overlap": row.get("ddp_impl") == "torch",
    }
    return build_cluster("a100", int(row["gpus"]) // 8, job)


def list_megatron_runs(data: Path) -> list[Measurement]:
    """Every other model size of each paper is fitted."""
    return [
        Measurement(
            f"Korthikanti {row['model']} {row['recompute']}",
            _build_megatron_run(row),
            float(row["iteration_s"]),
            index // 2 % 2 == 0,
        )
        for index, row in enumerate(read_rows(data, "korthikanti_2022_table5"))
    ] + [
        Measurement(
            f"Narayanan {row['params_billion']}B",
            _build_megatron_run(row),
            float(row["derived_iteration_s"]),
            index % 2 == 0,
        )
        for index, row in enumerate(read_rows(data, "megatron_2021_table1"))
    ]


def _get_model(name: str) -> object:
    return {"transformer": _OTHER_MODELS[name]} if name in _OTHER_MODELS else name


def list_fsdp_runs(data: Path) -> list[Measurement]:
    measurements = []
    for row in read_rows(data, "fsdp"):
        gpus, micro = int(row["gpus"]), int(row["micro_batch"])
        sequences = gpus * micro * int(row["accumulation_steps"])
        job = {
            "model": _get_model(row["model"]),
            "workers": gpus,
            "parallel": {"zero": 3, "gradient_bytes": 4 if row["source"] == "torchtitan" else 2},
            "batch": {"global": sequences, "micro": micro, "tokens": row["seq"]},
            "recompute": row["recompute"].split("-")[0],
            "overlap": True,
        }
        scenario = build_cluster(row["gpu"][:4].lower(), gpus // 8, job)
        if row["gpu"].endswith("40GB"):
            scenario["hosts"]["gpu"] = {"memory": "40GiB", "memory_rate": "12440Gbps"}
        name = f"{row['model']} on {gpus} {row['gpu']}, micro-batch {micro}, {row['recompute']}"
        is_fitted = row["gpu"].startswith("H100") and micro == 8
        measurements.append(
            Measurement(name, scenario, float(row["derived_iteration_s"]), is_fitted)
        )
    return measurements


def list_fp8_runs(data: Path) -> list[Measurement]:
    """We have no FP8, so these run in 16 bits."""
    measurements = []
    for row in read_rows(data, "nemo_h100_fp8"):
        gpt3 = {"layers": 96, "hidden": 12288, "heads": 96, "vocabulary": 51200}
        is_gpt3 = row["model"].startswith("GPT3")
        job = {
            "model": {"transformer": gpt3 | {"flash_attention": True}} if is_gpt3 else row["model"],
            "workers": int(row["gpus"]),
            "parallel": {"tensor": row["tp"], "pipeline": row["pp"], "context": row["cp"]}
            | {"chunks": row["chunks_per_stage"], "sequence": True, "zero": 1},
            "batch": {"global": row["global_batch"], "micro": row["micro_batch"]}
            | {"tokens": row["seq"]},
            "overlap": True,
        }
        scenario = build_cluster("h100", int(row["gpus"]) // 8, job)
        name = f"{row['model']} on {row['gpus']} H100, {row['seq']} tokens"
        measurements.append(Measurement(name, scenario, float(row["derived_iteration_s"])))
    return measurements


def _build_large_run(model: object, workers: int, parallel: Keys, batch: int, **keys: int) -> Keys:
    job = {"model": model, "workers": workers, "parallel": parallel, "batch": {"global": batch}}
    return build_cluster("h100", workers // 8, job, **({"spines": 16, "hosts_per_leaf": 16} | keys))


_GPT3_SPLIT = {"tensor": 8, "pipeline": 8, "chunks": 3}
_GPT13B = {"layers": 40, "hidden": 5120, "heads": 40, "vocabulary": 51200}
LARGE_RUNS = {
    "GPT-3 175B": _build_large_run("gpt3-175b", 1024, _GPT3_SPLIT, 1536),
    "Llama-3 405B": _build_large_run(
        "llama3-405b", 16384, {"tensor": 8, "pipeline": 16, "zero": 1}, 2048
    ),
    "Mixtral 8x7B": _build_large_run(
        "mixtral-8x7b", 128, {"tensor": 2, "expert": 8}, 256, hosts_per_leaf=4
    ),
    "GPT-13B": _build_large_run(
        {"transformer": _GPT13B}, 128, {"tensor": 8, "pipeline": 2}, 1024, hosts_per_leaf=8
    ),
}

# As many hosts under a leaf as there are spines, so that flows meet as often as in the large runs.
_SMALL_GPT3 = {"layers": 24, "hidden": 6144, "heads": 48, "vocabulary": 12800}
_SMALL_LLAMA = {"layers": 16, "hidden": 8192, "heads": 64, "kv_heads": 8, "ffn": 28672}
_SMALL_MIXTRAL = {"layers": 4, "hidden": 4096, "heads": 32, "kv_heads": 8, "ffn": 14336}
_GATED = {"vocabulary": 32000, "gated": True}
SMALL_RUNS = {
    "GPT-3": _build_large_run(
        {"transformer": _SMALL_GPT3},
        128,
        _GPT3_SPLIT | {"pipeline": 4},
        32,
        spines=4,
        hosts_per_leaf=4,
    ),
    "Llama-3": _build_large_run(
        {"transformer": _SMALL_LLAMA | _GATED},
        128,
        {"tensor": 8, "pipeline": 4, "zero": 1},
        32,
        spines=4,
        hosts_per_leaf=4,
    ),
    "Mixtral": _build_large_run(
        {"transformer": _SMALL_MIXTRAL | _GATED | {"experts": 8, "top_k": 2}},
        64,
        {"tensor": 2, "expert": 8},
        128,
        hosts_per_leaf=4,
    ),
}
