title: JAFC against the baselines
note: >-
  Every scheme runs on DCQCN, with the DCQCN paper's parameters or with the HPCC paper's. The second
  are dml's default at this rate, and recover too slowly for MLTCP to interleave jobs.
scenario: competing.yaml
seeds: 10
vary:
  DCQCN's preset:
    paper: {attributes.ns3::dml::Dcqcn::Preset: paper}
    hpcc: {attributes.ns3::dml::Dcqcn::Preset: hpcc}
metrics: [mean_iteration_s, mean_jct_s]
quick:
  set: {arrivals.count: 2}
  vary: {DCQCN's preset: null}
