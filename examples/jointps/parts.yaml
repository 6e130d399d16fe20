title: What each part of JointPS is worth
note: >-
  No scheduler is told the jobs' lengths. In "long queue", jobs arrive three times as fast. In "busy
  network" they do too, but each rack has four times the hosts behind the same uplinks.
scenario: cluster.yaml
set: {network.transport: rdma}
seeds: 10
schedulers:
  JointPS:
  Without joint placement:
    scheduler: {base: jointps, placement: pack}
    attributes.ns3::dml::MrtfPolicy::Pace: false
  Without prediction:
    scheduler: jointps
    attributes.ns3::dml::MrtfPolicy::Predict: false
  Without MRTF:
    scheduler: jointps
    attributes.ns3::dml::MrtfPolicy::ByArrival: true
  Without pre-emption:
    scheduler: jointps
    attributes.ns3::dml::MrtfPolicy::Preemptive: false
vary:
  workload:
    long queue: {arrivals.mean_gap: 14ms}
    busy network: {arrivals.mean_gap: 14ms, topology.hosts_per_leaf: 24}
metrics: [mean_jct_s]
quick:
  set: {arrivals.count: 2}
