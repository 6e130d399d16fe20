# A day of language models, rings and parameter servers on 1,024 GPUs. To compare two schedulers:
#   dml compare examples/mixed-day.yaml --seeds 3 \
#     --vary 'scheduler={queue: fifo},{queue: srtf, placement: pack-racks, priority: crux}'
topology: {kind: rail, hosts: 128, nics: 8, hosts_per_leaf: 16, spines: 8, rate: 400Gbps}
hosts: {preset: dgx-h100}
network: {transport: fluid}
fast_forward: {tolerance: 0.03}
scheduler: {queue: srtf, placement: pack-racks, priority: crux}
arrivals:
  count: 48
  mean_gap: 30min
  mix:
    - model: llama2-70b
      workers: 256
      parallel: {tensor: 8, pipeline: 4, sequence: true, zero: 1}
      batch: {global: 128}
      iterations: 12000
    - model: mixtral-8x7b
      workers: 128
      parallel: {tensor: 2, expert: 8, zero: 1}
      batch: {global: 128}
      iterations: 12000
    - model: llama3-8b
      workers: 64
      parallel: {zero: 3}
      batch: {global: 64}
      overlap: true
      iterations: 15000
      weight: 2
    - {model: bert_large, workers: 32, iterations: 30000, weight: 3}
    - {model: vgg16, workers: 12, sync: ps, servers: 2, iterations: 20000, weight: 3}
