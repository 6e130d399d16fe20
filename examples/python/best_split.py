# SPDX-License-Identifier: GPL-2.0-only
"""Finds the fastest split of a model on an oversubscribed fabric: `python best_split.py`."""

import itertools
import warnings

import ns3dml

# Two groups of four servers, whose leaves have a quarter of the rate to the spine.
CLUSTER = {
    "topology": {"kind": "rail", "hosts": 8, "nics": 8, "hosts_per_leaf": 4, "spines": 1}
    | {"rate": "200Gbps"},
    "hosts": {"preset": "dgx-a100"},
    "fast_forward": True,
}
JOB = {"model": "llama2-70b", "workers": 64, "batch": {"global": 64}, "iterations": 1}

rows = []
for tensor, pipeline, zero in itertools.product([4, 8], [1, 4, 8], [1, 3]):
    parallel = {"tensor": tensor, "pipeline": pipeline, "zero": zero, "sequence": True}
    job = JOB | {"parallel": parallel, "overlap": True}
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        results = ns3dml.Scenario(CLUSTER | {"jobs": [job]}).run()
    if not any("memory on a GPU" in str(warning.message) for warning in caught):
        exposed = results.communication["exposed_s"].sum()
        rows.append((results.jobs["tokens_per_s"][0], tensor, pipeline, zero, exposed))

print("The splits that fit the GPUs' memory, fastest first:")
print("tensor  pipeline  zero  tokens/s  exposed")
for tokens, tensor, pipeline, zero, exposed in sorted(rows, reverse=True):
    print(f"{tensor:6}  {pipeline:8}  {zero:4}  {tokens:8,.0f}  {exposed:5.2f} s")
