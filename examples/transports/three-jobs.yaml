# A dense model, a mixture of experts and a parameter-server job. Each has two GPUs in each of four racks, whose
# uplinks are oversubscribed 2:1. The models are small, so that no packet needs to be skipped.
topology: {kind: leaf-spine, leaves: 4, spines: 4, hosts_per_leaf: 8, rate: 100Gbps}
hosts: {gpus: 1, gpu: a100}
jobs:
  - name: dense
    model: {transformer: {layers: 24, hidden: 1024, heads: 16, vocabulary: 51200}}
    hosts: [0, 1, 8, 9, 16, 17, 24, 25]
    parallel: {zero: 1}
    batch: {global: 16, micro: 2, tokens: 1024}
    iterations: 5
    jitter: 0.01
  - name: experts
    model: {transformer: {layers: 4, hidden: 1024, heads: 16, vocabulary: 32000, experts: 8, top_k: 2}}
    hosts: [2, 3, 10, 11, 18, 19, 26, 27]
    parallel: {expert: 8}
    batch: {global: 32, micro: 4, tokens: 2048}
    iterations: 7
    jitter: 0.01
  - name: servers
    model: resnet50
    sync: ps
    hosts: [4, 5, 12, 13, 20, 21, 28, 29]
    server_hosts: [6, 14, 22, 30]
    iterations: 7
    jitter: 0.01
