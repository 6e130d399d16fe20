title: Three jobs on one fabric
note: >-
  Each time is the mean of the iterations that a job completes while all three run. The seeds change ECMP's
  hashes, the marks and the jitter.
scenario: three-jobs.yaml
seeds: 10
baseline: RoCE with ECMP
vary:
  fabric:
    Healthy: {}
    One link at 25%: {faults: [{link: [leaf0, spine0], at: 0s, rate: 25Gbps}]}
measures: measures.py
metrics:
  - {name: dense_iteration_s, label: Iteration time of the dense model}
  - {name: experts_iteration_s, label: Iteration time of the mixture of experts}
  - {name: servers_iteration_s, label: Iteration time with parameter servers}
quick:
  set:
    jobs.0.model.transformer: {layers: 1, hidden: 128, heads: 2, vocabulary: 1024}
    jobs.1.model.transformer: {layers: 1, hidden: 128, heads: 2, vocabulary: 1024, experts: 8}
    jobs.1.batch.tokens: 128
    jobs.2.model: {gradient: 200KB, compute: 100us}
