# Cheap jobs of mixed sizes that come about three times as fast as 64 GPUs finish them, so the queue grows with their number.
topology: {kind: star, hosts: 16}
hosts: {gpus: 4}
network: {transport: fluid}
arrivals:
  count: 2000
  mean_gap: 500ms
  mix:
    - &job {model: {gradient: 10MB, compute: 10s}, workers: 1, iterations: 3, costs: {preempt: 1s, resize: 1s}, weight: 8}
    - {<<: *job, workers: 1, iterations: 11, weight: 2}
    - {<<: *job, workers: 2, iterations: 2, max_workers: 4, weight: 4}
    - {<<: *job, workers: 4, iterations: 5, weight: 3}
    - {<<: *job, workers: 4, iterations: 1, sync: ps, servers: 2, weight: 2}
    - {<<: *job, workers: 8, iterations: 2, weight: 2}
    - {<<: *job, workers: 16, iterations: 4, weight: 1}
