title: Number of competing jobs
scenario: competing.yaml
set: {attributes.ns3::dml::Dcqcn::Preset: paper}
seeds: 5
vary:
  arrivals.count: [2, 4, 8]
metrics: [mean_iteration_s, mean_jct_s]
quick: {skip: true}
