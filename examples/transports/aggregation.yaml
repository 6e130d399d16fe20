title: In-network aggregation with little memory
note: The time to exchange 25 MB, by the switch's memory for sums in KB. With none, it is that of `ps`.
scenario: one-switch.yaml
seeds: 1
schedulers:
  2 workers: {jobs.0.workers: 2}
  8 workers: {jobs.0.workers: 8}
  64 workers: {jobs.0.workers: 64}
vary:
  memory in KB:
    0: {network.aggregator_memory: 0KB}
    20: {network.aggregator_memory: 20KB}
    40: {network.aggregator_memory: 40KB}
    60: {network.aggregator_memory: 60KB}
    80: {network.aggregator_memory: 80KB}
    100: {network.aggregator_memory: 100KB}
metrics: [mean_jct_s]
quick:
  set: {jobs.0.model.gradient: 200KB}
  vary: {memory in KB: null}
