# Llama-3 70B on 8 DGX H100 servers, split three ways. The fabric is oversubscribed 2:1.
topology: {kind: rail, hosts: 8, nics: 8, hosts_per_leaf: 4, spines: 2, rate: 400Gbps}
hosts: {preset: dgx-h100}
fast_forward: true
record: {timeline: true}
jobs:
  - name: llama
    model: llama3-70b
    workers: 64
    parallel: {tensor: 8, pipeline: 4, sequence: true, zero: 1}
    batch: {global: 32, micro: 1, tokens: 8192}
    overlap: true
    iterations: 2
